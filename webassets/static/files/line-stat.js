import { html } from '../lib/html.js';
import { DiffStat } from '../ui/diff.js';

/** @typedef {{added: number | null, removed: number | null, at_least?: boolean}} Lines */

/** The lines of some edited files. @param {Lines[]} all @returns {Lines} */
export const sumOf = (all) => ({
  added: all.reduce((sum, { added }) => sum + (added ?? 0), 0),
  removed: all.some(({ removed }) => removed === null) ? null : all.reduce((sum, { removed }) => sum + (removed ?? 0), 0),
  at_least: all.some(({ at_least: atLeast }) => atLeast),
});

/** Lines added and removed, as far as they are known. @param {{counts: Lines}} props */
export function LineStat({ counts: { added, removed, at_least: atLeast } }) {
  if (added === null) return null;
  return html`
    <span class="line-stat">
      ${atLeast && html`<span class="muted">at least</span>`}
      <${DiffStat} added=${added} removed=${removed ?? 0} />
      ${removed === null && html`<span class="diff-stat" title="The transcript does not hold what was replaced"><span data-sign="-">−?</span></span>`}
    </span>
  `;
}
