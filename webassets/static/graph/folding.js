// Chooses how much of a graph to fold, so that the rest can be read whole.
import { isOpen } from '../lib/status.js';
import { findingsAt } from '../rehearsal/words.js';
import { READABLE, scaleToFit } from './camera.js';
import { idsIn } from './chart.js';
import { layOut, TITLE_WIDTH } from './layout.js';
import { hasSteps } from './nodes.js';

/** @import { Scale } from './sizes.js' */

/**
 * `crowded` says that the whole graph does not fit.
 * @typedef {{scale: Scale, closed: Set<string>, crowded: boolean}} Folding
 * @typedef {{width: number, height: number}} Room
 */

const NARROW_BELOW = 600;
const WIDEST_ROW = 1100;
/** No row is lower than this with its gap, which rules most layouts out before they are made. */
const LEAST_ROW_HEIGHT = 24;
/** Bounds the work on a huge graph. */
const MOST_TRIES = 60;
/** A drawing that takes less than this share of the room's height says too little. */
const SPARSE = 0.33;

/** The scales to try, the roomiest first. @param {Room} room @returns {Scale[]} */
export function scalesFor(room) {
  const narrow = room.width < NARROW_BELOW;
  const width = Math.min(WIDEST_ROW, room.width / READABLE - (narrow ? 70 : TITLE_WIDTH + 80));
  const roomy = { tight: false, slim: false, narrow, width, padding: 11 };
  const tight = { ...roomy, tight: true };
  return [roomy, tight, { ...tight, padding: 6 }, { ...tight, padding: 6, slim: true }];
}

/** The folds that would hide something. A phase of one node is as small unfolded. @param {Graph} graph */
export const foldables = (graph) => (graph.folds ?? []).filter((fold) => fold.to - fold.from > 1 || idsIn(graph, fold).length > 1);

/** The folds around a node, the outermost first. @param {Graph} graph @param {string} id */
export function foldsAround(graph, id) {
  // A terminal that is only a tag is where the node is that leads to it: the one that did, if any.
  const exits = graph.edges.filter((edge) => edge.to === id && edge.form === 'exit');
  const rowOf = (/** @type {string | undefined} */ node) => graph.rows?.findIndex((ids) => ids.includes(node ?? '')) ?? -1;
  const row = rowOf(id) >= 0 ? rowOf(id) : rowOf((exits.find(({ taken }) => taken) ?? exits[0])?.from);
  return (graph.folds ?? []).filter(({ from, to }) => from <= row && row < to);
}

/**
 * How much a node needs a look: 0 for not at all, then more for a gate, a finding, a failure, work and a wait.
 * @param {GraphNode} node
 * @param {Rehearsal} [rehearsal]
 */
export function urgency(node, rehearsal) {
  if (!hasSteps(node)) return 0;
  const [finding] = findingsAt(rehearsal, node.id);
  const reasons = [
    node.gate, finding, finding?.fatal, node.status === 'interrupted', node.status === 'fail' || node.counts?.fail,
    node.status === 'error' || node.counts?.error, isOpen(node.status), node.status === 'waiting',
  ];
  return reasons.findLastIndex(Boolean) + 1;
}

/**
 * The whole graph with full cards if that can be read in the room, else with small ones, else with as many folds open as fit.
 * @param {Graph} graph
 * @param {Room} room
 * @param {Map<string, number>} urgent The nodes whose folds are opened first, with their urgency.
 * @returns {Folding}
 */
export function foldToFit(graph, room, urgent) {
  const scales = scalesFor(room);
  for (const scale of (graph.rows?.length ?? 0) * LEAST_ROW_HEIGHT * READABLE <= room.height ? scales : []) {
    const whole = { scale, closed: new Set(), crowded: false };
    // Air between small cards is not worth smaller letters.
    const least = scale === scales[1] ? 0.97 : READABLE;
    if (scaleToFit(layOut(graph, whole.closed, scale, false), room) >= least) return whole;
  }
  const [tight, slim] = scales.slice(-2);
  const first = unfoldToFit(graph, room, tight, urgent);
  if (!first.wasTooWide) return first.folding;
  const second = unfoldToFit(graph, room, slim, urgent);
  return (second.fit > first.fit || second.shown > first.shown ? second : first).folding;
}

/**
 * Closes every fold, and opens one after another while the drawing can still be read whole.
 * @param {Graph} graph
 * @param {Room} room
 * @param {Scale} scale
 * @param {Map<string, number>} urgent
 */
function unfoldToFit(graph, room, scale, urgent) {
  const folds = foldables(graph);
  const inner = Map.groupBy(folds, ({ parent }) => parent);
  /** A fold with all that is in it. @param {Fold} fold @returns {Fold[]} */
  const wholeOf = (fold) => [fold, ...(inner.get(fold.id) ?? []).flatMap(wholeOf)];
  const need = new Map(folds.map((fold) => [fold, idsIn(graph, fold).reduce((most, id) => Math.max(most, urgent.get(id) ?? 0), 0)]));
  // After the urgent ones come parts, the longest first, so that no end of the graph is favoured. Then phases, the shortest
  // first, so that most are open.
  const rank = (/** @type {Fold} */ { group, from, to }) => (group ? to - from : from - to);
  const inOrder = folds.toSorted((a, b) => (need.get(b) ?? 0) - (need.get(a) ?? 0) || rank(a) - rank(b));

  let closed = new Set(folds.map(({ id }) => id));
  let layout = layOut(graph, closed, scale, true);
  const least = Math.min(READABLE, scaleToFit(layout, room));
  const isTooWide = (/** @type {Room} */ { width }) => scaleToFit({ width, height: 1 }, room) < READABLE;
  let [tries, wasTooWide] = [0, isTooWide(layout)];
  /** Opens folds if they fit, and tells whether they did. @param {Fold[]} some */
  function open(some) {
    if (some[0].to - some[0].from > room.height / LEAST_ROW_HEIGHT / least && some.length > 1) return false;
    tries++;
    const fewer = new Set(closed);
    for (const { id } of some) fewer.delete(id);
    const tried = layOut(graph, fewer, scale, true);
    const fits = scaleToFit(tried, room) >= least;
    if (fits) [closed, layout] = [fewer, tried];
    wasTooWide ||= isTooWide(tried);
    return fits;
  }
  /** Tries each fold that is in sight, once. @param {(fold: Fold) => unknown} attempt */
  function sweep(attempt) {
    const waiting = [...inOrder];
    while (tries < MOST_TRIES) {
      const next = waiting.findIndex(({ id, parent = '' }) => closed.has(id) && !closed.has(parent));
      if (next < 0) return;
      attempt(waiting.splice(next, 1)[0]);
    }
  }

  // A phase that is cut into parts is harder to read than its one card. It is opened so only to show what is urgent, or to fill an empty room.
  sweep((fold) => (fold.group ? open(wholeOf(fold)) || (need.get(fold) && inner.has(fold.id) && open([fold])) : open([fold])));
  if (layout.height < SPARSE * room.height) sweep((fold) => open([fold]));
  const shown = layout.items.filter(({ item }) => item.node).length;
  return { folding: { scale, closed, crowded: true }, fit: least, shown, wasTooWide };
}
