import { html } from '../lib/html.js';

/** Matches a text literally, ignoring case and how white space was written. @param {string} mark */
const patternOf = (mark) => new RegExp(`(${mark.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+')})`, 'iu');

/** Where a text first has the mark, or -1. @param {string} text @param {string} [mark] */
export const findMark = (text, mark) => (mark?.trim() ? text.search(patternOf(mark)) : -1);

/** A text with each match of `mark` marked. @param {string} text @param {string} [mark] @returns {Children} */
export function marked(text, mark) {
  if (!mark?.trim()) return text;
  return text.split(patternOf(mark)).map((part, i) => (i % 2 ? html`<mark>${part}</mark>` : part));
}
