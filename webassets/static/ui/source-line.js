import { html } from '../lib/html.js';

/** A longer line is minified code or data, and would be slow to lay out. Copying the script gives it whole. */
const LONGEST_LINE = 2000;

/** Splits a script where JavaScript ends a line, so that numbers agree with the parser's. @param {string} script */
export const splitLines = (script) => script.trimEnd().split(/\r\n|[\n\r\u2028\u2029]/);

/**
 * Its children go in the margin, and `note` after the text.
 * @param {{number: number, text: string, marked: boolean, note?: Children, children?: Children}} props
 */
export function SourceLine({ number, text, marked, note, children }) {
  return html`
    <div class="source-line" data-line=${number} aria-current=${marked ? 'location' : undefined}>
      <span class="line-number" aria-hidden="true">${number}</span>
      ${children}
      <code>${text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text}</code>
      ${note}
    </div>
  `;
}
