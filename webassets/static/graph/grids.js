// Many calls that run at once are drawn as a grid in one frame, with one line in and one out.
import { mergeLinks } from './chart.js';
import { hasSteps } from './nodes.js';
import { COLUMN_GAP, itemSize } from './sizes.js';

/** @import { Chart, Item } from './chart.js' */
/** @import { Scale } from './sizes.js' */

/** More cards than this in a row are hard to take in, even where there is room for them. */
const MOST_IN_A_ROW = 4;

/** @param {Item[]} row @param {Scale} scale */
function isCrowded(row, scale) {
  if (row.length < 2) return false;
  if (row.length > MOST_IN_A_ROW || scale.narrow) return true;
  return row.reduce((width, item) => width + itemSize(item, row, scale).width + COLUMN_GAP, -COLUMN_GAP) > scale.width;
}

/**
 * In each crowded row, makes a grid of the cards that have the same links.
 * @param {Chart} chart
 * @param {Scale} scale
 * @returns {Chart}
 */
export function withGrids(chart, scale) {
  const [leaving, entering] = [Map.groupBy(chart.links, ({ from }) => from), Map.groupBy(chart.links, ({ to }) => to)];
  /** @param {Item} item */
  const linksOf = ({ id, node }) => JSON.stringify(node && hasSteps(node) ? [
    (entering.get(id) ?? []).map(({ from, back, label }) => [from, back, label]).sort(),
    (leaving.get(id) ?? []).map(({ to, back, label }) => [to, back, label]).sort(),
  ] : id);

  /** @type {Map<string, string>} */
  const gridOf = new Map();
  const rows = chart.rows.map((row) => (isCrowded(row, scale) ? [...Map.groupBy(row, linksOf).values()].map((cells) => {
    if (cells.length === 1) return cells[0];
    const id = `grid:${cells[0].id}`;
    for (const cell of cells) gridOf.set(cell.id, id);
    return { id, cells, onSpine: cells.some(({ onSpine }) => onSpine), exits: [] };
  }) : row));
  if (!gridOf.size) return chart;
  const links = chart.links.map((link) => ({ ...link, from: gridOf.get(link.from) ?? link.from, to: gridOf.get(link.to) ?? link.to }));
  return { ...chart, rows, links: mergeLinks(links) };
}
