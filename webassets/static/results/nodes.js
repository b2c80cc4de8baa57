import { stepsByNode } from '../graph/nodes.js';
import { UNMAPPED } from '../state/result-links.js';

/**
 * The nodes that have a table of results, in the graph's order. The steps of no node come last.
 * @param {Run} run
 * @returns {{id: string, label: string, steps: Step[], node?: GraphNode}[]}
 */
export function tabledNodes(run) {
  if (run.status === 'preview') return [];
  const steps = stepsByNode(run.steps, '');
  return [
    ...run.graph.nodes.map((node) => ({ id: node.id, label: node.label, steps: steps.get(node.id) ?? [], node })),
    { id: UNMAPPED, label: 'Unmapped steps', steps: steps.get('') ?? [] },
  ].filter((entry) => entry.steps.length);
}
