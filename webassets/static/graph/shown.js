import { useThrottled } from '../lib/hooks.js';
import { withGraphLists } from '../state/current.js';
import { useResource } from '../state/resource.js';
import { useMemo } from '../third_party/preact.js';
import { stepsByNode } from './nodes.js';

/** A graph with nothing of a run on it. @param {Graph} graph @returns {Graph} */
const blank = (graph) => ({
  ...graph,
  nodes: graph.nodes.map((node) => ({
    ...node, status: 'pending', round: undefined, counts: undefined, tally: undefined, found: undefined, queued: undefined, tokens: undefined, cost_usd: null,
  })),
  edges: graph.edges.map((edge) => ({ ...edge, taken: false })),
});

/**
 * The graph and each node's steps for the chosen slice. A past moment comes with the graph of its slice. For the present
 * that is asked for, and the stream's graph is shown with no statuses until it comes.
 * @param {Run} run
 * @param {Route} place
 */
export function useShownGraph(run, { slice }) {
  const at = run.at ?? 0;
  const asked = Boolean(slice) && !at;
  const version = useThrottled(asked ? run.graph : null, 300);
  /** @type {import('../state/resource.js').Resource<Graph>} */
  const { data, error } = useResource(asked ? ['runs', run.id, 'graph'] : null, { slice }, version);

  const graph = useMemo(() => {
    if (!asked) return run.graph;
    return data ? withGraphLists(data) : blank(run.graph);
  }, [run.graph, asked, data]);
  const steps = useMemo(() => stepsByNode(run.steps, slice), [run.steps, slice]);
  return { graph, steps, at, error };
}
