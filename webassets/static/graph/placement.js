// Places blocks across the drawing. The spine is at x = 0.
import { COLUMN_GAP } from './sizes.js';

/** @import { Block } from './blocks.js' */
/** @import { Link } from './chart.js' */

/**
 * Sets each block's x: on the spine, or else as nearly under what leads to it as its neighbours allow.
 * @param {Block[][]} rows
 * @param {Link[]} links
 * @param {boolean} narrow On a phone there is no room beside the spine, so every row is centred.
 */
export function placeAcross(rows, links, narrow) {
  const blocks = new Map(rows.flat().map((block) => [block.item.id, block]));
  const entering = Map.groupBy(links.filter(({ back }) => !back), ({ to }) => to);
  const lastOfSpine = rows.findLastIndex((row) => row.some(({ item }) => item.onSpine));

  rows.forEach((row, at) => {
    for (const block of row) {
      const before = block.item.onSpine || narrow ? [] : entering.get(block.item.id) ?? [];
      block.x = before.reduce((sum, { from }) => sum + (blocks.get(from)?.x ?? 0), 0) / (before.length || 1);
    }
    row.sort((a, b) => a.x - b.x);
    const anchor = row.findIndex(({ item }) => item.onSpine);
    if (anchor < 0 && at < lastOfSpine && !narrow) {
      // The spine passes through this row.
      pushApart(row.filter(({ x }) => x < 0), 0, 0, row.filter(({ x }) => x >= 0));
      return;
    }
    const middle = anchor < 0 ? (row.length - 1) >> 1 : anchor;
    const { x, box, right } = row[middle];
    pushApart(row.slice(0, middle), x + box.x, x + right, row.slice(middle + 1));
    const shift = narrow && row.length > 1 ? (row[0].x + row[0].box.x + row[row.length - 1].x + row[row.length - 1].right) / 2 : 0;
    for (const block of row) block.x -= Math.round(shift);
  });
}

/**
 * Moves blocks outwards until they are clear of a stretch and of each other.
 * @param {Block[]} left
 * @param {number} from
 * @param {number} to
 * @param {Block[]} right
 */
function pushApart(left, from, to, right) {
  let edge = from;
  for (const block of left.toReversed()) {
    block.x = Math.round(Math.min(block.x, edge - COLUMN_GAP - block.right));
    edge = block.x + block.box.x;
  }
  edge = to;
  for (const block of right) {
    block.x = Math.round(Math.max(block.x, edge + COLUMN_GAP - block.box.x));
    edge = block.x + block.right;
  }
}
