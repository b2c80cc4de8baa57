// A replay decides no status. The server lists each node's and step's changes and each edge's first use, and this looks a moment up.
import { isOpen } from '../lib/status.js';

/** The changes up to a moment. @param {Change[] | undefined} history @param {number} at */
const changesUntil = (history, at) => history?.filter((change) => (change.at ?? 0) <= at) ?? [];

/** A graph with history, as it was at a moment. @param {Graph} graph @param {number} at @returns {Graph} */
export function graphAt(graph, at) {
  const nodes = graph.nodes.map((node) => {
    // A node's history starts where it stopped being pending. Its other facts are known only for the present.
    const { status = 'pending', round } = changesUntil(node.history, at).at(-1) ?? {};
    return {
      ...node, status, round, counts: undefined, tally: undefined, found: undefined, queued: undefined, may_have_run: undefined,
      tokens: undefined, cost_usd: null, cost_at_least: false,
    };
  });
  return { ...graph, nodes, edges: graph.edges.map((edge) => ({ ...edge, taken: edge.taken && (edge.taken_at ?? 0) <= at })) };
}

/** How long a step had been open by a moment. @param {Change[]} changes @param {number} at */
const timeOpen = (changes, at) => changes.reduce(
  (sum, change, i) => sum + (isOpen(change.status) ? (changes[i + 1]?.at ?? at) - (change.at ?? 0) : 0),
  0,
);

/**
 * The steps that had started by a moment, as they were then.
 * @param {Step[]} steps
 * @param {Graph['step_history']} histories
 * @param {number} at
 * @returns {Step[]}
 */
export function stepsAt(steps, histories, at) {
  return steps.flatMap((step) => {
    const history = histories?.[step.index];
    const changes = changesUntil(history, at);
    const status = changes.at(-1)?.status;
    if (!status) return [];
    if (changes.length === history?.length && status === step.status && !isOpen(status)) return [step];
    // A history does not show the pause in an agent that a resume continued, so the step's whole time is the bound.
    const most = isOpen(step.status) ? Infinity : step.duration_ms ?? Infinity;
    return [{
      ...step, status, verdict: '', found: undefined, grave: false, cause: undefined, by_user: false,
      duration_ms: Math.min(most, timeOpen(changes, at)), active_at: at,
    }];
  });
}
