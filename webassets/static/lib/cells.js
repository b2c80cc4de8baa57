// The values of results as the cells of a table.

/** @param {unknown} value @returns {value is object} */
export const isContainer = (value) => typeof value === 'object' && value !== null;

/** A string as it is, a list of plain values with one on each line, and anything else as JSON. @param {unknown} value */
export function cellText(value) {
  if (!isContainer(value)) return String(value ?? '');
  return Array.isArray(value) && !value.some(isContainer) ? value.join('\n') : JSON.stringify(value);
}

/** How much room a column's texts want: 'word', 'name' or 'prose'. The style sheets give each a width. @param {string[]} texts */
export function cellWidth(texts) {
  if (texts.every((text) => text.length <= 20)) return 'word';
  return texts.every((text) => text.length <= 64) ? 'name' : 'prose';
}

/**
 * The columns of a list of like objects, or null for any other value. Objects are alike if they fill half of their table.
 * @param {unknown} value
 */
export function columnsOfList(value) {
  const mostColumns = 12;
  if (!Array.isArray(value) || value.length < 2 || !value.every((item) => isContainer(item) && !Array.isArray(item))) return null;
  const keys = value.flatMap((item) => Object.keys(item));
  const columns = [...new Set(keys)];
  return columns.length > 0 && columns.length <= mostColumns && 2 * keys.length >= columns.length * value.length ? columns : null;
}
