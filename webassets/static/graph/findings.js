import { html } from '../lib/html.js';
import { toLine } from '../state/route.js';
import { Link } from '../ui/link.js';

/** The findings about a run's graph, less those that the rehearsal's banner or the attention list has. @param {Run} run */
export const graphFindings = ({ findings = [], rehearsal }) => findings.filter(
  ({ code, line = 0, file }) => !file && !rehearsal?.findings?.some((listed) => listed.code === code && listed.line === line),
);

/** What could not be known of a script, or is wrong in a graph file. @param {{findings?: Finding[]}} props */
export function Findings({ findings }) {
  if (!findings?.length) return null;
  return html`
    <ul class="findings">
      ${[...Map.groupBy(findings, ({ message }) => message)].map(([message, alike]) => html`
        <li>
          <span>${message}</span>
          <span class="muted">
            <code>${alike[0].code}</code>${alike.map(({ line }) => !!line && html` · <${Link} to=${toLine(line)}>line\u00a0${line}<//>`)}
          </span>
        </li>
      `)}
    </ul>
  `;
}
