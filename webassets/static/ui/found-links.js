import { countWords, foundAt } from '../lib/found.js';
import { html } from '../lib/html.js';
import { toResults } from '../state/result-links.js';
import { Link } from './link.js';

/** A node's tally, in which each count leads to its rows. @param {{node: GraphNode}} props */
export function FoundLinks({ node }) {
  return html`
    <span class="tally">
      ${foundAt(node).map((count) => html`
        <${Link} class="chip" to=${toResults(node.id, count)} data-grave=${count.grave} title=${count.column}>
          <span class="clip">${countWords(count)}</span>
        <//>
      `)}
    </span>
  `;
}
