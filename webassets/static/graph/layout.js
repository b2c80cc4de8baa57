// Lays a graph out from the top down. The server has put its nodes in rows; this gives them sizes and places, and draws the lines.
import { blocksOf } from './blocks.js';
import { chartOf, exitsWords } from './chart.js';
import { gapsOf, trackKey } from './gaps.js';
import { withGrids } from './grids.js';
import { placeDown, TRACK_PITCH } from './levels.js';
import { corners } from './paths.js';
import { placeAcross } from './placement.js';
import { routeLinks, sideKey } from './routing.js';
import { CAPTION_HEIGHT, isJunction } from './sizes.js';

/** @import { Block, Tag } from './blocks.js' */
/** @import { Item, Link } from './chart.js' */
/** @import { Gap } from './gaps.js' */
/** @import { Level } from './levels.js' */
/** @import { Routed, Stretch } from './routing.js' */
/** @import { NodeBox, Scale } from './sizes.js' */

/**
 * Where everything goes. `items` are in reading order. `boxes` has those of the items, and for a terminal that is only a tag, its first tag's.
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {number} spine Its x.
 * @property {Scale} scale
 * @property {{item: Item, box: NodeBox, tags: Tag[]}[]} items
 * @property {Map<string, NodeBox>} boxes
 * @property {{fold: Fold, box: Box, indent: number}[]} bands `indent` is how far right of the band's edge its title begins.
 * @property {{link: Link, points: Point[], arrow: boolean, caption?: Box, onLine: boolean}[]} lines
 */

/** graph.css gives a band's title this room, at the left. */
export const TITLE_WIDTH = 136;
const BAND_MARGIN = 10;
/** The room of the bracket at the right that marks an unfolded part. */
const BRACKET_WIDTH = 22;

/**
 * @param {Graph} graph
 * @param {Set<string>} closed The ids of the folds to draw as one card.
 * @param {Scale} scale
 * @param {boolean} withParts Whether unfolded parts are marked, so that they can be folded again.
 * @returns {Layout}
 */
export function layOut(graph, closed, scale, withParts) {
  const chart = withGrids(chartOf(graph, closed), scale);
  const bands = chart.bands.filter(({ fold }) => fold.group || withParts);
  const ends = new Map(graph.nodes.filter(({ terminal }) => terminal).map(({ id, label }) => [id, label]));
  const rows = blocksOf(chart.rows, scale, ({ edges }) => {
    const reached = new Set(edges.map((i) => graph.edges[i].to));
    return [...[...reached].map((id) => ends.get(id) ?? ''), reached.size > 1 ? exitsWords(reached.size) : ''];
  });
  placeAcross(rows, chart.links, scale.narrow);
  const routes = routeLinks(rows, chart.links, scale.narrow);
  const gaps = gapsOf(routes, rows.length, scale.narrow);
  const { levels, spans } = placeDown(rows, gaps, bands, scale);

  const items = rows.flat().flatMap((block) => itemsOf(block, { x: 0, y: 0 }));
  const lines = linesOf(routes, gaps, levels);
  /** @type {(Point & Partial<Box>)[]} */
  const parts = [
    ...items.flatMap(({ box, tags }) => [box, ...tags.map((tag) => tag.box)]),
    ...lines.flatMap(({ points, caption }) => (caption ? [...points, caption] : points)),
  ];
  const content = boundsOf(parts);

  // A phase is a band across the drawing, with its title at the left. A part is a bracket at the right.
  const depths = bands.reduce((most, { fold, depth }) => (fold.group ? Math.max(most, depth + 1) : most), 0);
  const margin = (/** @type {number} */ depth) => (scale.narrow ? 2 : BAND_MARGIN) + 4 * (depths - depth);
  /** @type {Map<string | undefined, number>} */
  const partsAround = new Map();
  for (const { fold } of bands) partsAround.set(fold.id, (partsAround.get(fold.parent) ?? 0) + (fold.group ? 0 : 1));
  const brackets = [...partsAround.values()].reduce((most, n) => Math.max(most, n), 0);
  const cardsLeft = boundsOf(items.map(({ box }) => box)).x;
  const placed = [...spans].map(([{ fold, depth }, { top, bottom }]) => {
    const right = content.x + content.width;
    const x = fold.group
      ? content.x - (scale.narrow ? margin(depth) : TITLE_WIDTH * (depths - depth))
      : right + margin(0) + BRACKET_WIDTH * (brackets - (partsAround.get(fold.id) ?? 0));
    // On a phone a title is above the cards, and begins where the widest do so that the lines beside them pass it by.
    const indent = scale.narrow && fold.group ? cardsLeft - x : 0;
    return { fold, indent, box: { x, y: top, width: fold.group ? right + margin(depth) - x : BRACKET_WIDTH, height: bottom - top } };
  });

  parts.push(...placed.map(({ box }) => box));
  const { x, y, width, height } = boundsOf(parts);
  // The first row can have a badge above it.
  const top = Math.min(y, content.y - BAND_MARGIN);
  for (const part of parts) Object.assign(part, { x: part.x - x, y: part.y - top });
  const boxes = new Map([
    ...items.flatMap(({ tags }) => tags).toReversed().map(({ link, box }) => /** @type {const} */ ([link.to, box])),
    ...items.map(({ item, box }) => /** @type {const} */ ([item.id, box])),
  ]);
  return { width: Math.max(1, width), height: Math.max(1, height + y - top), spine: -x, scale, items, boxes, bands: placed, lines };
}

/** A block's item, and its cells, where they are in the drawing. @param {Block} block @param {Point} origin @returns {Layout['items']} */
function itemsOf({ item, x, y, box, tags, cells }, origin) {
  const middle = { x: origin.x + x, y: origin.y + y };
  const moved = (/** @type {NodeBox} */ part) => ({ ...part, x: part.x + middle.x, y: part.y + middle.y });
  return [{ item, box: moved(box), tags: tags.map((tag) => ({ ...tag, box: moved(tag.box) })) }, ...cells.flatMap((cell) => itemsOf(cell, middle))];
}

/** @param {Routed[]} routes @param {Gap[]} gaps @param {Level[]} levels @returns {Layout['lines']} */
function linesOf(routes, gaps, levels) {
  /** The lines at one side of a block, from the top: those that arrive, a loop that leaves, and any other that leaves. */
  const portOf = (/** @type {Routed} */ route, /** @type {'from' | 'to'} */ end) => (end === 'to' ? 0 : 2 - Number(route.link.back));
  /** @type {Map<string, Set<number>>} */
  const ports = new Map();
  for (const route of routes) {
    for (const end of /** @type {const} */ (['from', 'to'])) {
      const key = sideKey(route[end], route.x);
      if (route[end === 'from' ? 'start' : 'end'] === 'side') ports.set(key, (ports.get(key) ?? new Set()).add(portOf(route, end)));
    }
  }
  /** @param {Stretch} stretch @param {number} y */
  const captionBox = (stretch, y) => ({ x: stretch.left, y, width: stretch.right - stretch.left, height: CAPTION_HEIGHT });
  const captions = new Map(gaps.flatMap((gap, at) => gap.captions.map(
    (caption) => /** @type {const} */ ([caption.route, captionBox(caption, levels[at][caption.early ? 'early' : 'late'])]),
  )));

  /** The points from a route's start, or its end, to its lane. @param {Routed} route @param {'from' | 'to'} end */
  function toLane(route, end) {
    const { x, [end]: block } = route;
    const [way, down, gap] = end === 'from' ? [route.start, 1, block.row + 1] : [route.end, -1, block.row];
    const edge = block.y + (down * block.box.height) / 2;
    if (way === 'straight') return [{ x, y: edge }];
    if (way === 'track') {
      const y = levels[gap].track + TRACK_PITCH * (gaps[gap].trackOf.get(trackKey(route, end)) ?? 0);
      return [{ x: block.x, y: edge }, { x: block.x, y }, { x, y }];
    }
    const used = [...(ports.get(sideKey(block, x)) ?? [])].sort();
    const spread = used.length < 2 || isJunction(block.item) ? 0 : Math.min(9, block.box.height / 4);
    const y = block.y + (spread && spread * ((2 * used.indexOf(portOf(route, end))) / (used.length - 1) - 1));
    return [{ x: block.x + (Math.sign(x - block.x) * block.box.width) / 2, y }, { x, y }];
  }

  return routes.map((route) => {
    const points = corners([...toLane(route, 'from'), ...toLane(route, 'to').reverse()]);
    const caption = route.beside ? captionBox(route.beside, points[0].y - CAPTION_HEIGHT / 2) : captions.get(route);
    // The dot of a fork or a join is too small for an arrow.
    return { link: route.link, points, caption, onLine: Boolean(route.beside), arrow: !isJunction(route.to.item) };
  });
}

/** @param {(Point & Partial<Box>)[]} parts @returns {Box} */
function boundsOf(parts) {
  let { x = 0, y = 0 } = parts[0] ?? {};
  let [right, bottom] = [x, y];
  for (const part of parts) {
    x = Math.min(x, part.x);
    y = Math.min(y, part.y);
    right = Math.max(right, part.x + (part.width ?? 0));
    bottom = Math.max(bottom, part.y + (part.height ?? 0));
  }
  return { x, y, width: right - x, height: bottom - y };
}
