// Dates and numbers are written by hand: the first Intl formatter costs tens of milliseconds before the first paint.

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** @param {number} n */
const two = (n) => String(n).padStart(2, '0');

/** 1234567 gives "1,234,567". @param {number} n */
export const exact = (n) => String(n).replace(/\B(?=(\d{3})+$)/g, ',');

/** 1234567 gives "1.2M". @param {number} n @param {(n: number) => number} round */
export function compact(n, round = Math.round) {
  for (const [size, unit] of /** @type {const} */ ([[1e9, 'B'], [1e6, 'M'], [1e3, 'k']])) {
    const parts = n < size * 100 ? 10 : 1;
    // What would round to 1000k reads as 1M.
    if (n >= 1000 && round((n * 1000) / size) >= 1000) return round((n * parts) / size) / parts + unit;
  }
  return String(n);
}

/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${exact(n)} ${noun}${n === 1 ? '' : 's'}`;

/** @param {number | null} ms */
export function duration(ms) {
  if (ms === null) return '';
  if (ms < 1000) return `${Math.max(0, Math.round(ms))}ms`;
  if (ms < 10_000) return `${Math.floor(ms / 100) / 10}s`;
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (!minutes) return `${seconds}s`;
  if (!hours) return `${minutes}m ${two(seconds % 60)}s`;
  return hours < 48 ? `${hours}h ${two(minutes % 60)}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

/** The local time of day. @param {Millis} at */
export function timeOfDay(at) {
  if (!at) return '';
  const date = new Date(at);
  return `${two(date.getHours())}:${two(date.getMinutes())}:${two(date.getSeconds())}`;
}

/** The local time to the minute, with the day unless it is today. @param {Millis} at */
export function moment(at) {
  if (!at) return '';
  const date = new Date(at);
  const today = new Date();
  const time = timeOfDay(at).slice(0, 5);
  if (date.toDateString() === today.toDateString()) return time;
  const year = date.getFullYear() === today.getFullYear() ? '' : ` ${date.getFullYear()}`;
  return `${date.getDate()} ${MONTHS[date.getMonth()]}${year}, ${time}`;
}

/** The last part of a path, from any system. @param {string} path */
export const baseName = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** Joins the parts that are there. @param {...(string | false | 0 | null | undefined)} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(' · ');

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${(share * 100).toFixed(3)}%`;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
