import { farFromChanges, hunkRows } from '../lib/diff-rows.js';
import { exact, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useMemo, useState } from '../third_party/preact.js';
import { CodeLines } from './code-lines.js';

/** Lines added and removed. @param {{added: number, removed: number}} props */
export function DiffStat({ added, removed }) {
  return html`
    <span class="diff-stat" role="img" aria-label=${`${plural(added, 'line')} added, ${exact(removed)} removed`}>
      ${added > 0 && html`<span data-sign="+">+${exact(added)}</span>`}
      ${removed > 0 && html`<span data-sign="-">−${exact(removed)}</span>`}
    </span>
  `;
}

/**
 * What one call does to a file.
 * @param {object} props
 * @param {Diff} props.diff
 * @param {number} [props.lines] How many lines show while it is folded.
 * @param {string} [props.mark] A text to mark and to unfold to.
 * @param {() => unknown} [props.onMore] Fetches the whole of a diff that is cut.
 */
export function DiffView({ diff, lines = 14, mark, onMore }) {
  const [allContext, setAllContext] = useState(false);
  const rows = useMemo(() => diff.hunks.flatMap((hunk, i) => {
    const own = hunkRows(hunk);
    for (const [from, to] of allContext || mark ? [] : farFromChanges(own).reverse()) {
      own.splice(from, to - from, { text: plural(to - from, 'unchanged line'), onOpen: () => setAllContext(true) });
    }
    return i ? [{ gap: true, text: '⋯' }, ...own] : own;
  }), [diff, allContext, mark]);
  return html`
    <div class="diff">
      <${CodeLines} rows=${rows} lines=${lines} mark=${mark} cut=${diff.cut} onMore=${onMore} />
      ${diff.old_unknown && html`<p class="diff-note">The transcript does not hold what this replaces.</p>`}
      ${diff.everywhere && html`<p class="diff-note">At every match in the file. The transcript does not say how many.</p>`}
    </div>
  `;
}
