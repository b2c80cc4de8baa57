import { html } from '../lib/html.js';
import { LongText } from './long-text.js';
import { findMark } from './marked-text.js';

const MOST_FIELDS = 50;

/** Each plain value in JSON, as text, after its path. @param {unknown} value @returns {[string, string][]} */
function fieldsOf(value, path = '') {
  if (typeof value !== 'object' || value === null) return [[path, String(value)]];
  return Object.entries(value).flatMap(([name, inner]) => fieldsOf(inner, path ? `${path}.${name}` : name));
}

/** The values within JSON that have the mark, or nothing if none has. @param {unknown} value @param {string} [mark] */
export function markedFields(value, mark) {
  const found = mark ? fieldsOf(value).filter(([, text]) => findMark(text, mark) >= 0).slice(0, MOST_FIELDS) : [];
  return found.length > 0 && found.map(([path, text]) => html`
    <div class="json-row" key=${path}><span class="json-key">${path}</span><${LongText} text=${text} mark=${mark} /></div>
  `);
}
