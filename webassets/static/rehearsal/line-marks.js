import { html } from '../lib/html.js';
import { toLine, toNode } from '../state/route.js';
import { Link } from '../ui/link.js';
import { FindingIcon } from './finding-list.js';
import { findingLook, findingTitle } from './words.js';

/** A finding at its own line, or at the line where it shows. @typedef {{finding: RehearsalFinding, line: number, isEffect: boolean}} LineMark */

/** The marks of each line of the script. A line's own findings come first. @param {Rehearsal | null | undefined} rehearsal */
export function marksByLine(rehearsal) {
  const findings = rehearsal?.findings ?? [];
  /** @type {LineMark[]} */
  const marks = [
    ...findings.flatMap((finding) => (finding.script ? [] : { finding, line: finding.line, isEffect: false })),
    ...findings.flatMap((finding) => (!finding.effect || finding.effect.script ? [] : { finding, line: finding.effect.line, isEffect: true })),
  ];
  return Map.groupBy(marks, ({ line }) => line);
}

/** @param {LineMark} mark */
function markWords({ finding, isEffect }) {
  if (!isEffect) return findingTitle(finding);
  return `${findingTitle(finding)}, from line ${finding.line}${finding.script ? ` of ${finding.script}` : ''}`;
}

/** The sign in the margin. It leads from an effect to its cause, and from a cause to its node. @param {{marks: LineMark[]}} props */
export function MarginMark({ marks }) {
  const [{ finding, isEffect }] = marks;
  const to = isEffect && !finding.script ? toLine(finding.line) : (finding.node && toNode(finding.node)) || toLine(marks[0].line);
  return html`
    <${Link} class="margin-mark" to=${to} data-look=${findingLook(finding)} data-effect=${isEffect ? '' : undefined}
      aria-label=${markWords(marks[0])} title=${marks.map((mark) => mark.finding.message).join('\n\n')}>
      <${FindingIcon} finding=${finding} />
    <//>
  `;
}

/** The words at the end of the line. @param {{marks: LineMark[]}} props */
export const LineNote = ({ marks }) => html`
  <span class="line-note" data-look=${findingLook(marks[0].finding)} aria-hidden="true">
    ${markWords(marks[0])}${marks.length > 1 && ` +${marks.length - 1}`}
  </span>
`;
