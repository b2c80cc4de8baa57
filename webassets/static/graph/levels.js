// Places everything down the drawing: rows, the gaps between them, and where bands begin and end.
import { CAPTION_HEIGHT, isJunction } from './sizes.js';

/** @import { Block } from './blocks.js' */
/** @import { Band } from './chart.js' */
/** @import { Gap } from './gaps.js' */
/** @import { Scale } from './sizes.js' */

/** The y of what is in a gap. @typedef {{early: number, track: number, late: number}} Level */

export const TRACK_PITCH = 8;
/** Between two bands, and between a band and one inside it. */
const BAND_GAP = 4;
/** On a phone a band has its title at the top. */
const TITLE_HEIGHT = 18;
/** A badge stands on the upper edge of its card. */
const BADGE_ROOM = 6;

/**
 * Sets each block's y.
 * @param {Block[][]} rows
 * @param {Gap[]} gaps
 * @param {Band[]} bands Each before those in it.
 * @param {Scale} scale
 */
export function placeDown(rows, gaps, bands, { padding, narrow }) {
  /** A row of forks and joins needs little air. @param {Block[] | undefined} row */
  const paddingOf = (row) => (row?.every(({ item }) => isJunction(item)) ? 4 : padding);
  const [opening, closing] = [Map.groupBy(bands, ({ from }) => from), Map.groupBy(bands.toReversed(), ({ to }) => to)];
  const spans = new Map(bands.map((band) => [band, { top: 0, bottom: 0 }]));
  let y = 0;
  /** @param {Band[] | undefined} some @param {'top' | 'bottom'} edge @param {number} roomOfEach */
  const mark = (some = [], edge, roomOfEach) => some.forEach((band, i) => {
    const isInner = band.fold.group && some.slice(0, i).some(({ fold }) => fold.group);
    y += isInner ? BAND_GAP : 0;
    Object.assign(spans.get(band) ?? {}, { [edge]: y });
    y += band.fold.group ? roomOfEach : 0;
  });

  const levels = gaps.map(({ captions, tracks }, at) => {
    const level = { early: y + 1, track: 0, late: 0 };
    y += paddingOf(rows[at - 1]) + (captions.some(({ early }) => early) ? CAPTION_HEIGHT - 4 : 0);
    mark(closing.get(at), 'bottom', 0);
    y += BAND_GAP;
    mark(opening.get(at), 'top', narrow ? TITLE_HEIGHT : 0);
    level.track = y + TRACK_PITCH / 2;
    y += tracks.length * TRACK_PITCH + (tracks.length ? 3 : 0);
    const row = rows[at] ?? [];
    level.late = y;
    y += captions.some(({ early }) => !early) ? CAPTION_HEIGHT - paddingOf(rows[at]) + padding - 5 : 0;
    y += paddingOf(rows[at]) + (row.some(({ item }) => item.badge || item.node?.gate) ? BADGE_ROOM : 0);

    y += row.reduce((most, { above }) => Math.max(most, above), 0);
    for (const block of row) block.y = y;
    y += row.reduce((most, { below }) => Math.max(most, below), 0);
    return level;
  });
  return { levels, spans };
}
