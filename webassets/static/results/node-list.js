import { plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { toResults } from '../state/result-links.js';
import { FoundLinks } from '../ui/found-links.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';
import { StatusCounts } from '../ui/status-counts.js';
import { StatusIcon } from '../ui/status-icon.js';
import { tabledNodes } from './nodes.js';

/** Each node that agents ran at, with its tally and the way to its table. @param {{run: Run}} props */
export function ResultNodes({ run }) {
  const nodes = tabledNodes(run);
  return !nodes.length ? null : html`
    <${Section} title="What the agents returned">
      <ul class="result-nodes">
        ${nodes.map(({ id, label, steps, node }) => html`
          <li key=${id} data-node=${id}>
            <${Link} class="cell-label" to=${toResults(id)} title=${label}>
              <${StatusIcon} status=${node?.status ?? 'pending'} /><b class="clip">${label}</b>
              <span class="muted">${plural(steps.length, 'agent')}</span>
            <//>
            ${node && html`<${FoundLinks} node=${node} />`}
            ${Object.keys(node?.counts ?? {}).length > 1 && html`<${StatusCounts} counts=${node?.counts} />`}
          </li>
        `)}
      </ul>
    <//>
  `;
}
