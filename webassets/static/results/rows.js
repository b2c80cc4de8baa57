// The filters and orders of a table of results.
import { cellText, isContainer } from '../lib/cells.js';
import { WORST_FIRST } from '../lib/status.js';

/** @import { Choice } from '../state/result-links.js' */

/** The orders that are not a column's. No column has such a name, as the server quotes a field that starts with a bracket. */
export const BY_AGENT = '(agent)';
export const BY_STATUS = '(status)';
export const BY_ROUND = '(round)';

/** A tally counts a word whatever its case. @param {unknown} a @param {unknown} b */
export const isSameWord = (a, b) => (typeof a === 'string' && typeof b === 'string' ? a.toLowerCase() === b.toLowerCase() : a === b);

/** Which choice of its column's tally a cell is counted under. @param {unknown} cell @param {ResultColumn} column @returns {Choice[1]} */
function choiceOf(cell, column) {
  if (cell === null || cell === '') return null;
  return (!isContainer(cell) && column.tally?.values.find(({ value }) => isSameWord(value, String(cell)))?.value) || true;
}

/**
 * The rows that have one of the chosen values in each column that has any chosen, and that hold a text.
 * A row that is in no tally has none of its values.
 * @param {ResultTable} table
 * @param {Choice[]} choices
 * @param {string} text
 */
export function filterRows({ columns, rows }, choices, text) {
  const tests = [...Map.groupBy(choices, ([name]) => name)].map(([name, ofColumn]) => {
    const place = columns.findIndex((column) => column.name === name);
    return (/** @type {ResultRow} */ row) => place >= 0 && !row.uncounted
      && ofColumn.some(([, value]) => isSameWord(value, choiceOf(row.cells[place], columns[place])));
  });
  const words = text.trim().toLowerCase();
  /** @param {ResultRow} row */
  const holds = (row) => [row.agent, row.status, row.uncounted, row.cause, ...row.cells].some((cell) => cellText(cell).toLowerCase().includes(words));
  return rows.filter((row) => tests.every((test) => test(row)) && (!words || holds(row)));
}

/** @param {ResultColumn[]} columns @param {string} name @returns {((row: ResultRow) => number | string) | undefined} */
function keyOf(columns, name) {
  if (name === BY_AGENT) return (row) => row.agent;
  if (name === BY_STATUS) return (row) => WORST_FIRST.indexOf(row.status);
  if (name === BY_ROUND) return (row) => row.round;
  const place = columns.findIndex((column) => column.name === name);
  if (place < 0) return undefined;
  // Words go in the order of their tally, which has the worst severity first.
  const words = columns[place].tally?.values.map(({ value }) => value) ?? [];
  return ({ cells: { [place]: cell } }) => {
    if (typeof cell === 'number') return cell;
    const rank = words.findIndex((word) => isSameWord(word, cellText(cell)));
    return rank < 0 ? cellText(cell) : rank;
  };
}

/**
 * Sorts rows by a column, with the empty cells last. An order that starts with "!" is reversed.
 * @param {ResultColumn[]} columns
 * @param {ResultRow[]} rows
 * @param {string} order
 */
export function sortRows(columns, rows, order) {
  const key = order && keyOf(columns, order.replace(/^!/, ''));
  if (!key) return rows;
  const sign = order.startsWith('!') ? -1 : 1;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  /** @param {number | string} value */
  const kind = (value) => (value === '' ? 2 : Number(typeof value === 'string'));
  return rows
    .map((row) => ({ row, value: key(row) }))
    .sort(({ value: a }, { value: b }) => kind(a) - kind(b) || sign * (typeof a === 'number' ? a - Number(b) : compare(a, String(b))))
    .map(({ row }) => row);
}
