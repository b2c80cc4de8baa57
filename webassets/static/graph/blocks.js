// A block is an item with all that is attached to it: its tags, or the cells of a grid. Its parts are placed about the
// middle of the item's own box, so a block can be moved as one.
import { clamp } from '../lib/format.js';
import { CELL, itemSize, TAG_HEIGHT, tagWidth } from './sizes.js';

/** @import { Item, Link } from './chart.js' */
/** @import { NodeBox, Scale } from './sizes.js' */

/**
 * `x` and `y` are the middle of the box in the drawing. `right`, `above` and `below` say how far the block reaches from there.
 * @typedef {object} Block
 * @property {Item} item
 * @property {number} row
 * @property {number} x
 * @property {number} y
 * @property {NodeBox} box
 * @property {number} right
 * @property {number} above
 * @property {number} below
 * @property {Tag[]} tags
 * @property {Block[]} cells
 */

/** A `terse` tag has no room for its condition. @typedef {{link: Link, box: Box, terse: boolean, under: boolean}} Tag */

const TAG_GAP = 12;
const TAG_PITCH = TAG_HEIGHT + 2;
const GRID = { padding: 8, gap: 6, badgeGap: 12, mostColumns: 3 };

/** @param {{width: number, height: number}} size */
const centred = (size) => ({ ...size, x: -size.width / 2, y: -size.height / 2 });

/**
 * Tags stand to the right of a box, or on a phone under it, clear of the line that leaves it.
 * @param {Item} item
 * @param {NodeBox} box
 * @param {{terse: boolean, under: boolean, endsOf: (link: Link) => string[]}} how
 * @returns {Omit<Block, 'row'>}
 */
function withTags(item, box, { terse, under, endsOf }) {
  const tags = item.exits.map((link, i) => {
    const width = endsOf(link).reduce((most, end) => Math.max(most, tagWidth(end, terse ? '' : link.label)), 0);
    const place = under
      ? { x: TAG_GAP + 8, y: box.height / 2 + 3 + i * TAG_PITCH, width: Math.min(width, Math.max(120, box.width / 2 - TAG_GAP - 8)) }
      : { x: box.width / 2 + TAG_GAP, y: (i - item.exits.length / 2) * TAG_PITCH + 1, width };
    return { link, terse, under, box: { ...place, height: TAG_HEIGHT } };
  });
  const boxes = [box, ...tags.map((tag) => tag.box)];
  return {
    item, x: 0, y: 0, box, tags, cells: [],
    right: Math.max(...boxes.map(({ x, width }) => x + width)),
    above: Math.max(...boxes.map(({ y }) => -y)),
    below: Math.max(...boxes.map(({ y, height }) => y + height)),
  };
}

/** @param {Item} item @param {Omit<Block, 'row'>[]} cells @param {number} room @returns {Omit<Block, 'row'>} */
function asGrid(item, cells, room) {
  const most = (/** @type {(cell: Omit<Block, 'row'>) => number} */ measure) => cells.reduce((n, cell) => Math.max(n, measure(cell)), 0);
  const gap = cells.some((cell) => cell.item.badge || cell.item.node?.gate) ? GRID.badgeGap : GRID.gap;
  const above = most((cell) => cell.above) + gap;
  const pitch = { x: CELL.width / 2 + most((cell) => cell.right) + GRID.gap, y: above + most((cell) => cell.below) };
  const lines = Math.ceil(cells.length / clamp(Math.floor(room / pitch.x), 1, GRID.mostColumns));
  const columns = Math.ceil(cells.length / lines);
  const box = centred({ width: columns * pitch.x - GRID.gap + 2 * GRID.padding, height: lines * pitch.y - GRID.gap + 2 * GRID.padding });
  return {
    item, x: 0, y: 0, box, tags: [], right: box.width / 2, above: box.height / 2, below: box.height / 2,
    cells: cells.map((cell, i) => ({
      ...cell,
      row: 0,
      x: box.x + GRID.padding + (i % columns) * pitch.x + CELL.width / 2,
      y: box.y + GRID.padding - GRID.gap + Math.floor(i / columns) * pitch.y + above,
    })),
  };
}

/**
 * @param {Item[][]} rows
 * @param {Scale} scale
 * @param {(link: Link) => string[]} endsOf The texts that a tag can come to have.
 * @returns {Block[][]}
 */
export function blocksOf(rows, scale, endsOf) {
  const under = scale.narrow;
  return rows.map((items, row) => items.map((item) => {
    const cells = item.cells?.map((cell) => withTags(cell, centred(CELL), { terse: true, under, endsOf }));
    const block = cells
      ? asGrid(item, cells, scale.width / items.length)
      : withTags(item, centred(itemSize(item, items, scale)), { terse: under || scale.slim || items.length > 1, under, endsOf });
    return { ...block, row };
  }));
}
