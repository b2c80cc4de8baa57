import { NO_DRAWER } from './route.js';

/** Stands for a node's id in the table of the steps that are on no node. */
export const UNMAPPED = '(unmapped)';

/**
 * One choice among a tally: a column and a value. True stands for the values that are no word, and null for none.
 * @typedef {[string, string | true | null]} Choice
 */

/** @param {Choice[]} choices */
export const writeChoices = (choices) => (choices.length ? JSON.stringify(choices) : '');

/** The choices in an address, which anyone may have typed. @param {string} where @returns {Choice[]} */
export function readChoices(where) {
  try {
    return JSON.parse(where).filter((/** @type {unknown} */ choice) => Array.isArray(choice) && typeof choice[0] === 'string');
  } catch {
    return [];
  }
}

/** A node's table of results, with only the rows of one count if that is of one value. @param {string} node @param {Count} [count] */
export const toResults = (node, count) => ({
  ...NO_DRAWER, view: 'results', table: node, where: writeChoices(count?.column ? [[count.column, count.value ?? '']] : []), find: '', order: '',
});
