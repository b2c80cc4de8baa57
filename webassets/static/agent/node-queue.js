import { exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useDetails } from '../state/resource.js';
import { Section } from '../ui/section.js';

const MOST_LABELS = 10;

/** The agents of a node that wait for their turn, the next one first. @param {{run: Run, node: GraphNode}} props */
export function NodeQueue({ run, node }) {
  const { data } = useDetails(run, run.queued);
  // Only the present queue is known by name.
  const queue = (!run.at && data?.queue) || [];
  // Agents with no label of their own can all have the same start of a prompt for one.
  const labels = [...new Set(queue.filter((agent) => agent.node === node.id && agent.label).map(({ label }) => label))].slice(0, MOST_LABELS);
  return html`
    <${Section} title="Queued">
      <p class="note">${exact(node.queued ?? 0)} waiting for a free agent.${labels.length > 0 && ` Next: ${labels.join(', ')}`}</p>
    <//>
  `;
}
