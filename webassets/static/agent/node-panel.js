import { NodeControls } from '../controls/node-controls.js';
import { fanOutWords, hasSteps, nodeWords, roundWords } from '../graph/nodes.js';
import { useShownGraph } from '../graph/shown.js';
import { costWords, whyCostAtLeast } from '../lib/dollars.js';
import { dotted } from '../lib/format.js';
import { html } from '../lib/html.js';
import { tokensWithUnit } from '../lib/tokens.js';
import { FindingList } from '../rehearsal/finding-list.js';
import { findingsAt, rangeWords } from '../rehearsal/words.js';
import { toResults } from '../state/result-links.js';
import { FoundLinks } from '../ui/found-links.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';
import { StatusCounts } from '../ui/status-counts.js';
import { StatusPill } from '../ui/status-pill.js';
import { DrawerHead } from './drawer-head.js';
import { NodeQueue } from './node-queue.js';
import { NodeSource } from './node-source.js';
import { NodeSteps } from './node-steps.js';
import { Redo } from './redo.js';

/**
 * A node as the graph shows it, with its lines in the script and its steps by round.
 * @param {{run: Run, nodeId: string, place: Route}} props
 */
export function NodePanel({ run, nodeId, place }) {
  const { graph, steps, at } = useShownGraph(run, place);
  const node = graph.nodes.find(({ id }) => id === nodeId);
  if (!node) return null;
  const phase = graph.groups.find(({ id }) => id === node.group);
  const own = steps.get(nodeId) ?? [];
  const use = dotted(node.tokens && costWords(node), tokensWithUnit(node));
  const usedBy = use && own.some((step) => step.superseded || step.round !== node.round) ? ' over all rounds' : '';
  const fanOut = node.fan_out && fanOutWords(node);
  const listsSteps = hasSteps(node) && (run.status !== 'preview' || node.status === 'rehearsed');
  const range = run.rehearsal?.nodes?.[nodeId];
  return html`
    <${DrawerHead} status=${node.status} title=${node.label || node.kind}>
      ${run.status !== 'preview' && html`<${StatusPill} status=${node.status}>${nodeWords(node)}<//>`}
      <${StatusCounts} counts=${node.counts} />
      <span class="muted" title=${whyCostAtLeast(node)}>
        ${dotted(range && rangeWords(range), phase?.label, phase?.detail, node.gate && 'gated', roundWords(node), fanOut, use + usedBy)}
      </span>
    <//>
    <div class="node-panel">
      <${FindingList} findings=${findingsAt(run.rehearsal, nodeId)} />
      ${hasSteps(node) && html`<${NodeControls} run=${run} nodeId=${nodeId} />`}
      ${own.length > 0 && html`<${Redo} run=${run} from=${`node:${nodeId}`} />`}
      ${run.status !== 'preview' && own.length > 0 && html`
        <${Section} title="Results" actions=${html`<${Link} to=${toResults(nodeId)}>Show as a table<//>`}><${FoundLinks} node=${node} /><//>
      `}
      ${!!node.queued && html`<${NodeQueue} run=${run} node=${node} />`}
      <${NodeSource} run=${run} node=${node} />
      ${listsSteps && html`<${NodeSteps} node=${node} steps=${own} at=${at} />`}
    </div>
  `;
}
