import { useThrottled } from '../lib/hooks.js';
import { withGraphLists } from '../state/current.js';
import { useResource } from '../state/resource.js';
import { useMemo } from '../third_party/preact.js';
import { stepsByNode } from './nodes.js';
import { graphAt, stepsAt } from './replay.js';

/**
 * The graph and each node's steps for the chosen slice and moment. The present of the whole run comes from the stream;
 * anything else is asked for, and the stream's graph is shown with no statuses until it comes.
 * @param {Run} run
 * @param {Route} place
 */
export function useShownGraph(run, { slice, at: moment }) {
  const at = Number(moment) || 0;
  const asked = Boolean(slice || at);
  const version = useThrottled(asked ? run.graph : null, 300);
  /** @type {import('../state/resource.js').Resource<Graph>} */
  const { data, error } = useResource(asked ? ['runs', run.id, 'graph'] : null, { slice }, version);

  const graph = useMemo(() => {
    if (!asked) return run.graph;
    if (!data) return graphAt({ ...run.graph, edges: run.graph.edges.map((edge) => ({ ...edge, taken: false })) }, 0);
    return at ? graphAt(withGraphLists(data), at) : withGraphLists(data);
  }, [run.graph, asked, data, at]);
  const steps = useMemo(() => stepsByNode(at ? stepsAt(run.steps, data?.step_history, at) : run.steps, slice), [run.steps, data, at, slice]);
  return { graph, steps, at, error };
}
