import { html } from '../lib/html.js';
import { h } from '../third_party/preact.js';
import { findMark, marked } from './marked-text.js';

/** @typedef {import('../state/markdown.js').MarkdownToken} MarkdownToken */

/** No other element is made from a token's own tag. */
const PLAIN_TAGS = new Set(['p', 'blockquote', 'ul', 'li', 'thead', 'tbody', 'tr', 'em', 'strong', 's']);
const SAFE_ADDRESS = /^(https?:\/\/|mailto:)/i;

/** A link that leads to the web. Any other, such as one to a file, is only named. @param {unknown} address @param {Children} children */
function link(address, children) {
  return SAFE_ADDRESS.test(String(address))
    ? html`<a href=${address} title=${address} target="_blank" rel="noopener noreferrer">${children}</a>`
    : html`<span class="dead-link" title=${address}>${children}</span>`;
}

/** @param {MarkdownToken} token The one that opened it. @param {Children[]} children @returns {Children} */
function container(token, children) {
  const { tag } = token;
  if (token.hidden) return children;
  // Agents write __init__ far more often than they make text bold that way.
  if (token.markup === '__') return ['__', children, '__'];
  if (PLAIN_TAGS.has(tag)) return h(tag, null, children);
  if (tag === 'a') return link(token.attrGet('href'), children);
  if (tag === 'ol') return html`<ol start=${token.attrGet('start') ?? 1}>${children}</ol>`;
  if (tag === 'table') return html`<div class="markdown-table" tabindex="0" role="group" aria-label="Table"><table>${children}</table></div>`;
  if (tag === 'th' || tag === 'td') return h(tag, { 'data-align': String(token.attrGet('style') ?? '').split(':')[1] }, children);
  // An agent's headings are no part of the page's outline.
  return token.type === 'heading_open' ? html`<p class="markdown-heading" data-level=${tag}>${children}</p>` : children;
}

/** @param {MarkdownToken} token @param {string} [mark] @returns {Children} */
function leaf(token, mark) {
  switch (token.type) {
    case 'inline': return markdownElements(token.children ?? [], mark);
    case 'softbreak': case 'hardbreak': return '\n';
    case 'hr': return html`<hr />`;
    case 'code_inline': return html`<code>${marked(token.content, mark)}</code>`;
    case 'fence': case 'code_block': return html`<pre><code>${marked(token.content.replace(/\n$/, ''), mark)}</code></pre>`;
    case 'image': return link(token.attrGet('src'), ['Image: ', marked(token.content || String(token.attrGet('src')), mark)]);
    default: return marked(token.content, mark);
  }
}

/** Makes elements of tokens. No text is ever read as HTML, and no element loads anything. @param {MarkdownToken[]} tokens @param {string} [mark] */
export function markdownElements(tokens, mark) {
  /** @type {Children[]} */
  let children = [];
  const open = [];
  for (const token of tokens) {
    if (token.nesting > 0) {
      open.push({ token, siblings: children });
      children = [];
    } else if (token.nesting < 0) {
      const { token: opener, siblings } = open[open.length - 1];
      siblings.push(container(opener, children));
      children = siblings;
      open.pop();
    } else {
      children.push(leaf(token, mark));
    }
  }
  return children;
}

/** @param {MarkdownToken[]} tokens */
const leaves = (tokens) => tokens.flatMap((token) => (token.type === 'inline' && token.children) || [token]);

/** Whether there is more to the tokens than paragraphs of words. @param {MarkdownToken[]} tokens */
export const hasMarkup = (tokens) => leaves(tokens).some(({ type }) => !/^(paragraph_|text|softbreak|hardbreak)/.test(type));

/** Whether the elements show the mark. One that takes in markup, or a link's address, they do not. @param {MarkdownToken[]} tokens @param {string} [mark] */
export const showsMark = (tokens, mark) => leaves(tokens).some(({ content }) => findMark(content, mark) >= 0);
