import { replaceById, replaceByIndex } from '../lib/lists.js';
import { createStore } from '../lib/store.js';
import { useNow } from './connection.js';

/**
 * The open run. It is absent while it loads; `gone` says that the server does not have it. A run that is `fetched` did
 * not come from the stream, so the stream's patches do not fit it.
 */
export const current = createStore(/** @type {{run?: Run, gone?: boolean, fetched?: boolean}} */ ({}));

/** Like useNow, but for the open run: its time stands still from the last sign of life while it cannot be seen. @type {typeof useNow} */
export function useRunNow(ticking, ms) {
  const unseenSince = current.get().run?.unseen_since;
  const now = useNow(ticking && !unseenSince, ms);
  return unseenSince ?? now;
}

/** Fills in the empty lists that Go writes as null. @param {Head} head */
const withLists = (head) => ({ ...head, phases: head.phases ?? [], models: head.models ?? [], counts: head.counts ?? {} });

/** The same for a graph. @param {Graph} graph @returns {Graph} */
export const withGraphLists = (graph) => ({ ...graph, groups: graph.groups ?? [], nodes: graph.nodes ?? [], edges: graph.edges ?? [] });

/** @param {RunResponse} run @param {{fetched?: boolean}} [origin] */
export function showRun(run, origin) {
  const steps = run.steps ?? [];
  current.set({ ...origin, run: { ...withLists(run), graph: withGraphLists(run.graph), steps, actions: run.actions ?? [] } });
}

/**
 * Applies a patch. What it does not touch stays the same object, which is how components know not to render it again.
 * @param {Patch} patch
 */
export function patchRun(patch) {
  const { run, fetched } = current.get();
  if (fetched || run?.id !== patch.head.id) return;
  const steps = replaceByIndex(run.steps, patch.steps);
  const actions = replaceByIndex(run.actions, patch.actions);
  const graph = {
    ...run.graph,
    nodes: replaceById(run.graph.nodes, patch.nodes),
    edges: replaceById(run.graph.edges, patch.edges),
    slices: patch.slices ? [...(run.graph.slices ?? []), ...patch.slices] : run.graph.slices,
  };
  current.set({ run: { ...withLists(patch.head), graph, steps, actions } });
}
