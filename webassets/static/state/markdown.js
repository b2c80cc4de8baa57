import { createStore } from '../lib/store.js';
import { exported } from './exported.js';

/**
 * What the page reads of markdown-it's tokens.
 * @typedef {object} MarkdownToken
 * @property {string} type
 * @property {string} tag
 * @property {number} nesting 1 opens an element, and -1 closes it.
 * @property {string} content
 * @property {string} markup
 * @property {boolean} hidden
 * @property {MarkdownToken[] | null} children
 * @property {(name: string) => string | number | null} attrGet
 */

/** Null until the page's last script has run. */
export const markdownParser = createStore(/** @type {((text: string) => MarkdownToken[]) | null} */ (null));

const LAST_SCRIPT = '/static/last.js';

/** Fetches the parser, which an export has inline. Without it, Markdown shows as the text that it is. */
export async function loadMarkdown() {
  if (!markdownParser.get() && !exported) await import(LAST_SCRIPT).catch(() => {});
}
