import { replaceById, replaceByIndex } from '../lib/lists.js';
import { createStore } from '../lib/store.js';
import { useNow } from './connection.js';

/**
 * The open run. It is absent while it loads; `gone` says that the server does not have it. A run that is `fetched` did
 * not come from the stream, so the stream's patches do not fit it.
 */
export const current = createStore(/** @type {{run?: Run, gone?: boolean, fetched?: boolean}} */ ({}));

/** The open run as it was at the moment that the scrubber is at. It is empty for the present. */
export const past = createStore(/** @type {{run?: Run, error?: Error}} */ ({}));

/** Like useNow, but for the open run: its time stands still from the last sign of life while it cannot be seen. @type {typeof useNow} */
export function usePresent(ticking, ms) {
  const unseenSince = current.get().run?.unseen_since;
  const now = useNow(ticking && !unseenSince, ms);
  return unseenSince ?? now;
}

/** The time that the page shows the open run at: the scrubber's, or else the present. @type {typeof useNow} */
export function useRunNow(ticking, ms) {
  const at = past.get().run?.at;
  const now = usePresent(ticking && !at, ms);
  return at ?? now;
}

/** Fills in the empty lists that Go writes as null. @param {Head} head */
const withLists = (head) => ({ ...head, phases: head.phases ?? [], models: head.models ?? [], counts: head.counts ?? {} });

/** The same for a graph. @param {Graph} graph @returns {Graph} */
export const withGraphLists = (graph) => ({ ...graph, groups: graph.groups ?? [], nodes: graph.nodes ?? [], edges: graph.edges ?? [] });

/** The same for a whole run. @param {RunResponse} run @returns {Run} */
export const withRunLists = (run) => ({ ...withLists(run), graph: withGraphLists(run.graph), steps: run.steps ?? [], actions: run.actions ?? [] });

/** @param {RunResponse} run @param {{fetched?: boolean}} [origin] */
export function showRun(run, origin) {
  current.set({ ...origin, run: withRunLists(run) });
}

/**
 * A run with a patch applied. What that does not touch stays the same object, which is how components know not to render it again.
 * @param {Run} run
 * @param {Patch} patch
 * @returns {Run}
 */
export function patched(run, patch) {
  const graph = {
    ...run.graph,
    nodes: replaceById(run.graph.nodes, patch.nodes),
    edges: replaceById(run.graph.edges, patch.edges),
    slices: patch.slices ? [...(run.graph.slices ?? []), ...patch.slices] : run.graph.slices,
  };
  return { ...withLists(patch.head), graph, steps: replaceByIndex(run.steps, patch.steps), actions: replaceByIndex(run.actions, patch.actions) };
}

/** @param {Patch} patch */
export function patchRun(patch) {
  const { run, fetched } = current.get();
  if (!fetched && run?.id === patch.head.id) current.set({ run: patched(run, patch) });
}
