// The room that each part of a graph takes. graph.css fills these boxes, in these fonts.
import { clamp } from '../lib/format.js';

/** @import { Item, Link } from './chart.js' */

/**
 * How much room a drawing may take. A `tight` one has smaller cards, and a `slim` one saves width too. A `narrow` one is for
 * a phone, and has nothing beside its cards. `width` is the most that a row should have, and `padding` the air above and below it.
 * @typedef {{tight: boolean, slim: boolean, narrow: boolean, width: number, padding: number}} Scale
 */

/**
 * A card is `full`, or `short` without its squares, or one `line`, or a `brief` line with only the main facts.
 * @typedef {'full' | 'short' | 'line' | 'brief'} CardForm
 * @typedef {Box & {form?: CardForm}} NodeBox
 */

/** @type {OffscreenCanvasRenderingContext2D | null} */
let ruler = null;
let family = '';
/** Many layouts are tried for one graph, and all have the same texts. @type {Map<string, number>} */
const measured = new Map();
const MOST_MEASURED = 5000;

/** @param {string} text @param {string} font A weight and a size. */
function textWidth(text, font) {
  const key = `${font} ${text}`;
  let width = measured.get(key);
  if (width === undefined) {
    ruler ??= /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
    family ||= getComputedStyle(document.body).fontFamily;
    ruler.font = `${font} ${family}`;
    width = Math.ceil(ruler.measureText(text.slice(0, 200)).width) + 2;
    if (measured.size >= MOST_MEASURED) measured.clear();
    measured.set(key, width);
  }
  return width;
}

export const JUNCTION = 8;
export const COLUMN_GAP = 28;
export const CAPTION_HEIGHT = 16;
export const TAG_HEIGHT = 20;
const LINE_HEIGHT = 30;
const WIDTHS = { card: 330, slimCard: 280, line: 540, slimLine: 420 };
/** A card of a grid. @type {{width: number, height: number, form: CardForm}} */
export const CELL = { width: 300, height: LINE_HEIGHT, form: 'brief' };

/** @param {Item} item */
export const isJunction = ({ node }) => node?.kind === 'fork' || node?.kind === 'join';

/**
 * @param {Item} item
 * @param {Item[]} row
 * @param {Scale} scale
 * @returns {{width: number, height: number, form?: CardForm}}
 */
export function itemSize(item, row, scale) {
  const { node } = item;
  const share = Math.floor((scale.width + COLUMN_GAP) / row.length - COLUMN_GAP);
  const most = clamp(share, 80, 240);
  if (isJunction(item)) return { width: JUNCTION, height: JUNCTION };
  if (node?.kind === 'terminal') return { width: Math.min(most, textWidth(node.label, '600 12px') + 48), height: 28 };
  if (node?.kind === 'branch') return { width: node.label ? Math.min(most, textWidth(node.label, '400 11.5px') + 38) : 22, height: 22 };

  const alone = row.length === 1 && (item.onSpine || scale.narrow);
  if (!node || (scale.tight && alone)) {
    if (scale.narrow) return { width: scale.slim ? WIDTHS.slimCard : WIDTHS.card, height: LINE_HEIGHT, form: 'brief' };
    return { width: scale.slim ? WIDTHS.slimLine : WIDTHS.line, height: LINE_HEIGHT, form: 'line' };
  }
  const wanted = row.reduce((widest, each) => Math.max(widest, textWidth(each.node?.label ?? '', '600 13px')), 0) + 110;
  if (scale.tight || (scale.narrow && !alone)) {
    return { width: clamp(Math.min(wanted, share), scale.narrow ? 160 : 220, scale.slim ? 220 : WIDTHS.card), height: 46, form: 'short' };
  }
  const width = alone ? WIDTHS.card : clamp(wanted, 260, WIDTHS.card);
  return { width, height: node.fan_out ? 88 : 52, form: 'full' };
}

/** The room that a card has for the squares of its agents. @param {NodeBox} box */
export const squaresRoom = (box) => (box.form === 'full' ? { width: box.width - 26 } : { width: 112, height: 20 });

/** A link's caption. A loop always has one, so that it reads as a loop. @param {Link} link */
export const linkCaption = (link) => link.label || (link.back ? 'again' : '');

/** @param {Link} link */
export function captionWidth(link) {
  const caption = linkCaption(link);
  return caption ? Math.min(190, textWidth(caption, '400 11px') + (link.back ? 25 : 10)) : 0;
}

/** The width of an exit's tag, which has its condition too where that is given. @param {string} end @param {string} condition */
export function tagWidth(end, condition) {
  return Math.min(170, textWidth(end, '500 11px')) + 36 + (condition ? Math.min(130, textWidth(condition, '400 11px')) + 5 : 0);
}
