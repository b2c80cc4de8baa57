import { useMemo, useRef, useState } from '../third_party/preact.js';
import { READABLE, scaleToFit } from './camera.js';
import { foldables, foldsAround, foldToFit, urgency } from './folding.js';
import { layOut } from './layout.js';

/** @import { Folding, Room } from './folding.js' */

/**
 * @typedef {object} Scene
 * @property {Graph} graph
 * @property {Room} room
 * @property {string} selected
 * @property {Rehearsal} [rehearsal]
 * @property {boolean} held The user has a node open or has moved the view, so the folds stay as they are.
 * @property {boolean} pointed The pointer or the focus is in the graph, so the folds change only with the room's width.
 */

/** @param {Scene} scene */
function urgentNodes({ graph, rehearsal }) {
  return new Map(graph.nodes.map((node) => /** @type {const} */ ([node.id, urgency(node, rehearsal)])).filter(([, need]) => need));
}

/** @param {Folding} folding @param {string[]} ids @param {boolean} closed @returns {Folding} */
function withFolds(folding, ids, closed) {
  if (ids.every((id) => folding.closed.has(id) === closed)) return folding;
  const changed = new Set(ids);
  return { ...folding, closed: new Set(closed ? [...folding.closed, ...ids] : [...folding.closed].filter((id) => !changed.has(id))) };
}

/**
 * A graph's layout, and ways to fold it. It is folded to fit, and again when the room changes or something in a closed fold
 * comes to need a look; but never while the user reads, or after they have folded it themselves.
 * @param {Scene} scene
 */
export function useFolding(scene) {
  const { graph, room, selected, held, pointed } = scene;
  const [, render] = useState({});
  /** `urgent` and `room` are what the folding was made for, and `size` is that of its drawing. */
  const { current: kept } = useRef({
    folding: /** @type {Folding | undefined} */ (undefined), byUser: false, shape: '', room, urgent: new Map(), selected: '', known: new Set(),
    size: room,
  });

  const urgent = useMemo(() => urgentNodes(scene), [graph.nodes, scene.rehearsal]);
  const isHidden = (/** @type {string} */ id) => foldsAround(graph, id).some((fold) => kept.folding?.closed.has(fold.id));
  const hasNews = () => Boolean(kept.folding?.closed.size) && [...urgent].some(([id, need]) => need > (kept.urgent.get(id) ?? 0) && isHidden(id));
  // A strip that appears above the graph changes its height. That is no reason to move what can still be read whole.
  const isOutdated = () => kept.room.width !== room.width || (!pointed && (hasNews() || (kept.room.height !== room.height
    && (kept.folding?.crowded && room.height > kept.room.height || scaleToFit(kept.size, room) < READABLE))));
  const isFree = !held && !kept.byUser;
  const isNewShape = kept.shape !== graph.shape;
  if (room.width && (!kept.folding || isNewShape || (isFree && isOutdated()))) {
    const [before, fitted] = [kept.folding, foldToFit(graph, room, selected ? new Map([...urgent, [selected, Infinity]]) : urgent)];
    // A graph that grows while the user reads keeps the folds that it had.
    const closed = foldables(graph).map(({ id }) => id).filter((id) => (kept.known.has(id) ? before : fitted)?.closed.has(id));
    Object.assign(kept, {
      folding: before && !isFree ? { ...fitted, scale: before.scale, closed: new Set(closed) } : fitted,
      shape: graph.shape, room, urgent, selected: '', known: new Set(graph.folds?.map(({ id }) => id)),
    });
  }
  if (kept.folding && kept.selected !== selected) {
    kept.selected = selected;
    if (selected) kept.folding = withFolds(kept.folding, foldsAround(graph, selected).map(({ id }) => id), false);
  }

  const { folding } = kept;
  const layout = useMemo(
    () => folding && layOut(graph, folding.closed, folding.scale, folding.crowded),
    [graph.shape, folding && JSON.stringify([folding.scale, folding.crowded, [...folding.closed].sort()])],
  );
  kept.size = layout ?? room;
  /** @param {string[]} ids @param {boolean} closed */
  const set = (ids, closed) => {
    Object.assign(kept, { folding: kept.folding && withFolds(kept.folding, ids, closed), byUser: true });
    render({});
  };
  const all = useMemo(() => foldables(graph).map(({ id }) => id), [graph.shape]);
  const isFolded = Boolean(layout?.items.some(({ item }) => item.fold));
  return {
    layout,
    isFolded,
    foldable: all,
    toggle: (/** @type {string} */ id) => set([id], !kept.folding?.closed.has(id)),
    /** Unfolds everything; or folds to fit, or where everything fits, folds every phase. */
    toggleAll() {
      if (isFolded) return set(all, false);
      if (!folding?.crowded) return set(foldables(graph).filter(({ group }) => group).map(({ id }) => id), true);
      Object.assign(kept, { folding: undefined, byUser: false });
      return render({});
    },
  };
}
