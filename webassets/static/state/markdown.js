import { createStore } from '../lib/store.js';
import { connection } from './connection.js';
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

/** @type {Promise<unknown> | undefined} */
let lastScript;

/** Runs the page's last script, but only if it has the hash that came with the page: another program may have the port by now. */
function addLastScript() {
  const integrity = document.documentElement.dataset.lastScript;
  return new Promise((done) => document.head.append(Object.assign(document.createElement('script'), {
    type: 'module', src: '/static/last.js', integrity, onload: done, onerror: done,
  })));
}

/** Fetches the parser, which an export has inline. Without it, Markdown shows as the text that it is. */
export async function loadMarkdown() {
  if (!markdownParser.get() && !exported && !connection.get().lostAt) await (lastScript ??= addLastScript());
}
