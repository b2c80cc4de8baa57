// In a graph that runs downwards, a loop reads best as a line up its side.
import { cornered } from './placement.js';
import { captionSize } from './sizes.js';

const CLEARANCE = 14;

/** @param {Box} box @param {number} from @param {number} to */
const reaches = (box, from, to) => box.y <= to && box.y + box.height >= from;

/** A box's left edge for side -1, and its right edge for side 1. @param {Box} box @param {number} side */
const flank = (box, side) => box.x + (side > 0 ? box.width : 0);

/** The boxes of all nodes, captions and stretches of edge. @param {Layout} layout @returns {Box[]} */
function obstaclesIn(layout) {
  const ofEdges = [...layout.edges.values()].flatMap(({ points, label }) => [
    ...(label ? [label] : []),
    ...points.slice(1).map((b, i) => {
      const a = points[i];
      return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
    }),
  ]);
  return [...layout.nodes.values(), ...ofEdges];
}

/** The way round one side, or undefined if a node or a caption stands in it. @param {Layout} layout @param {Edge} edge @param {number} side */
function routeBeside(layout, edge, side) {
  const [source, target] = [edge.from, edge.to].map((id) => /** @type {Box} */ (layout.nodes.get(id)));
  // A loop leaves below the middle of a card and arrives above it, so that the two are told apart on one card.
  const offset = (/** @type {Box} */ box) => (box.height > 40 ? 13 : 0);
  const start = { x: flank(source, side), y: source.y + source.height / 2 + (source === target ? offset(source) : 0) };
  const end = { x: flank(target, side), y: target.y + target.height / 2 - offset(target) };
  const solid = [...layout.nodes.values(), ...[...layout.edges.values()].flatMap(({ label }) => label ?? [])];
  const isBlocked = (/** @type {Point} */ { x, y }) => solid.some((box) => reaches(box, y, y) && (flank(box, side) - x) * side > 1);
  if (start.y <= end.y || isBlocked(start) || isBlocked(end)) return undefined;

  const caption = captionSize(edge) ?? { width: 0, height: 0 };
  const outermost = obstaclesIn(layout)
    .filter((box) => reaches(box, end.y, start.y))
    .reduce((most, box) => Math.max(most, flank(box, side) * side), -Infinity);
  const x = side * (outermost + CLEARANCE + caption.width / 2);
  return {
    points: [start, { x, y: start.y }, { x, y: end.y }, end],
    label: cornered({ x, y: (start.y + end.y) / 2, ...caption }),
    detour: Math.abs(x - start.x) + Math.abs(x - end.x),
  };
}

/**
 * Adds loops to a layout, the shortest first and each round its nearer side. Returns those that had no free side.
 * @param {Layout} layout
 * @param {Edge[]} loops
 */
export function addLoops(layout, loops) {
  const rise = (/** @type {Edge} */ edge) => (layout.nodes.get(edge.from)?.y ?? 0) - (layout.nodes.get(edge.to)?.y ?? 0);
  const blocked = [];
  for (const edge of loops.toSorted((a, b) => rise(a) - rise(b))) {
    const [route] = [-1, 1].flatMap((side) => routeBeside(layout, edge, side) ?? []).sort((a, b) => a.detour - b.detour);
    if (route) layout.edges.set(edge.id, route);
    else blocked.push(edge);
  }
  return blocked;
}
