import { plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Folds } from './folds.js';
import { LongText } from './long-text.js';
import { findMark, marked } from './marked-text.js';

/** @typedef {import('../lib/diff-rows.js').CodeLine} CodeLine */

/** Laying out more lines than this at once stalls the page. */
const PIECE = 1000;
/** A longer line, as in a minified file, is folded by itself. */
const LONGEST_LINE = 2000;
const DEEPEST_HANG = 14;

/** @param {CodeLine} line @param {string} [mark] */
function textOf({ text, changed }, mark) {
  if (text.length > LONGEST_LINE) return html`<${LongText} class="code" text=${text} lines=${3} mark=${mark} />`;
  // What wraps is indented further than its line, so that the code keeps its shape.
  const indent = text.slice(0, Math.max(0, text.search(/\S/))).replaceAll('\t', '    ').length;
  const style = { '--hang': `${Math.min(indent, DEEPEST_HANG) + 2}ch` };
  if (!changed || findMark(text, mark) >= 0) return html`<code style=${style}>${marked(text, mark)}</code>`;
  const [from, to] = changed;
  return html`<code style=${style}>${text.slice(0, from)}<span class="changed">${text.slice(from, to)}</span>${text.slice(to)}</code>`;
}

/** @param {CodeLine} line @param {number} digits @param {string} [mark] */
function row(line, digits, mark) {
  if (line.onOpen) return html`<button class="code-gap" onClick=${line.onOpen}>${line.text}</button>`;
  if (line.gap) return html`<div class="code-gap">${line.text}</div>`;
  return html`
    <div class="code-line" data-sign=${line.sign}>
      ${digits > 0 && html`<span class="code-number">${String(line.number ?? '').padStart(digits)}</span>`}
      ${line.sign && html`<span class="code-sign">${line.sign}</span>`}
      ${textOf(line, mark)}
    </div>
  `;
}

/**
 * Lines of a file or a diff, folded when they are many. They open at the first that has the mark.
 * @param {object} props
 * @param {CodeLine[]} props.rows
 * @param {number} props.lines How many show while it is folded.
 * @param {string} [props.mark]
 * @param {number} [props.cut] How many lines follow that `rows` does not have. NaN stands for some.
 * @param {() => unknown} [props.onMore] Fetches those.
 */
export function CodeLines({ rows, lines, mark, cut = 0, onMore }) {
  const hit = useMemo(() => (mark ? rows.findIndex(({ text }) => findMark(text, mark) >= 0) : -1), [rows, mark]);
  const [chosen, choose] = useState(/** @type {{from: number, to: number} | null} */ (null));
  // A button that hides less than it takes up is no gain.
  const folded = { from: 0, to: rows.length <= lines + 2 ? rows.length : lines };
  const start = hit - (hit % PIECE);
  const { from, to } = chosen ?? (hit < 0 ? folded : { from: start, to: start + PIECE });
  const shown = rows.slice(from, to);
  const digits = String(Math.max(0, ...shown.map(({ number }) => number ?? 0)) || '').length;
  const left = rows.length - from - shown.length + cut;
  const showMore = async () => {
    if (cut !== 0) await onMore?.();
    choose({ from, to: to + PIECE });
  };
  const earlier = { text: plural(from, 'earlier line'), onOpen: () => choose({ from: from - PIECE, to }) };
  const canShowMore = left !== 0 && (to < rows.length || Boolean(onMore));
  return html`
    <div class="code-lines">
      ${from > 0 && row(earlier, 0)}
      ${shown.map((line) => row(line, digits, mark))}
      ${left > 0 && !canShowMore && row({ gap: true, text: `${plural(left, 'more line')}, too many to show` }, 0)}
      <${Folds} left=${canShowMore && (left ? plural(left, 'line') : 'the rest')} onMore=${showMore}
        onFold=${shown.length > lines + 2 && (() => choose(folded))} />
    </div>
  `;
}
