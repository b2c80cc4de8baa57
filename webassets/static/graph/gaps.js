// What lies in the gap between two rows: captions, and the level stretches of routes, each on a track.
// Gap n is above row n, so there is one more than there are rows.
import { captionWidth } from './sizes.js';

/** @import { Routed, Stretch } from './routing.js' */

/**
 * A caption is `early`, just under the row above, or else just over the row below.
 * @typedef {Stretch & {route: Routed, early: boolean}} Caption
 * @typedef {{tracks: Stretch[][], trackOf: Map<string, number>, captions: Caption[], uprights: number[]}} Gap
 */

const LEAST_CAPTION = 44;
const CAPTION_OFFSET = 4;
/** How far from the spine a caption can reach on a phone. */
const NARROW_REACH = 170;

/** Routes that start at one block share a track, and so do those that end at one. @param {Routed} route @param {'from' | 'to'} end */
export const trackKey = (route, end) => `${end} ${route.link.back} ${route[end].item.id}`;

/** Where a route leaves its start, and where it reaches its end. @param {Routed} route */
const startX = (route) => (route.start === 'track' ? route.from.x : route.x);
/** @param {Routed} route */
const endX = (route) => (route.end === 'track' ? route.to.x : route.x);

/** @param {Routed[]} routes @param {number} rowCount @param {boolean} narrow @returns {Gap[]} */
export function gapsOf(routes, rowCount, narrow) {
  /** @type {Gap[]} */
  const gaps = Array.from({ length: rowCount + 1 }, () => ({ tracks: [], trackOf: new Map(), captions: [], uprights: [] }));
  addTracks(gaps, routes.filter(({ start }) => start === 'track'), 'from');
  addTracks(gaps, routes.filter(({ end }) => end === 'track'), 'to');
  for (const route of routes) {
    const { from, to, link } = route;
    for (const gap of link.back ? gaps.slice(to.row + 1, from.row + 1) : gaps.slice(from.row + 1, to.row + 1)) gap.uprights.push(route.x);
    gaps[from.row + 1].uprights.push(startX(route));
    gaps[to.row].uprights.push(endX(route));
  }
  addCaptions(gaps, routes, narrow);
  return gaps;
}

/** @param {Gap[]} gaps @param {Routed[]} routes @param {'from' | 'to'} end */
function addTracks(gaps, routes, end) {
  for (const [key, sharing] of Map.groupBy(routes, (route) => trackKey(route, end))) {
    const block = sharing[0][end];
    const { tracks, trackOf } = gaps[end === 'from' ? block.row + 1 : block.row];
    const xs = [block.x, ...sharing.map(({ x }) => x)];
    const stretch = { left: Math.min(...xs), right: Math.max(...xs) };
    // The first track under all that it would run into.
    const track = tracks.findLastIndex((taken) => taken.some(({ left, right }) => left <= stretch.right + 8 && right >= stretch.left - 8)) + 1;
    (tracks[track] ??= []).push(stretch);
    trackOf.set(key, track);
  }
}

/**
 * Puts each caption beside a stretch of line that is its route's alone, as far as there is one.
 * @param {Gap[]} gaps
 * @param {Routed[]} routes
 * @param {boolean} narrow A phone has no room for captions outside the outermost lines.
 */
function addCaptions(gaps, routes, narrow) {
  const starts = Map.groupBy(routes, (route) => `${startX(route)} ${route.from.item.id}`);
  const ends = Map.groupBy(routes, (route) => `${endX(route)} ${route.to.item.id}`);
  for (const route of routes) {
    const width = captionWidth(route.link);
    if (!width || route.beside) continue;
    const { from, to, x, link } = route;
    const ownsEnd = route.end === 'straight' && ends.get(`${x} ${to.item.id}`)?.length === 1;
    const ownsStart = starts.get(`${startX(route)} ${from.item.id}`)?.length === 1;
    let place = { gap: from.row + 1, x, early: route.end === 'track' && from.row + 1 === to.row };
    if (link.back) place = { gap: from.row, x, early: false };
    else if (ownsEnd && from.row + 1 === to.row) place = { gap: to.row, x, early: false };
    else if (ownsStart && gaps[place.gap].tracks.length) place = { ...place, x: startX(route), early: true };

    const { captions, uprights } = gaps[place.gap];
    const stretch = roomBeside(place.x, width, [
      ...captions.filter(({ early }) => early === place.early),
      ...(narrow ? [{ left: -Infinity, right: Math.min(-NARROW_REACH, place.x - 1) }, { left: Math.max(NARROW_REACH, place.x + 1), right: Infinity }] : []),
      ...uprights.filter((other) => other !== place.x).map((other) => ({ left: other, right: other })),
    ]);
    if (stretch) captions.push({ ...stretch, route, early: place.early });
  }
}

/**
 * The room for a caption beside a line. It is towards the spine if it fits there, which keeps the drawing narrow.
 * @param {number} x
 * @param {number} width
 * @param {Stretch[]} taken
 */
function roomBeside(x, width, taken) {
  const [best] = (x > 0 ? [-1, 1] : [1, -1]).map((side) => {
    const distances = taken.filter(({ left, right }) => (side > 0 ? right > x : left < x)).map(({ left, right }) => (side > 0 ? left - x : x - right));
    return { side, room: distances.reduce((least, distance) => Math.min(least, distance - 2 * CAPTION_OFFSET), width) };
  }).sort((a, b) => b.room - a.room);
  if (best.room < Math.min(width, LEAST_CAPTION)) return undefined;
  const left = best.side > 0 ? x + CAPTION_OFFSET : x - CAPTION_OFFSET - best.room;
  return { left, right: left + best.room };
}
