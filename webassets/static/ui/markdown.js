import { html, memo } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { loadMarkdown, markdownParser } from '../state/markdown.js';
import { useLayoutEffect } from '../third_party/preact.js';
import { LongText, plainText } from './long-text.js';
import { hasMarkup, markdownElements, showsMark } from './markdown-elements.js';
import { findMark } from './marked-text.js';

const LIKE_JSON = /^\s*(\[\s*)?[[{]\s*"/;

const Drawn = memo((/** @type {{text: string, mark?: string}} */ { text, mark }) => {
  const parse = useStore(markdownParser);
  useLayoutEffect(() => void loadMarkdown(), []);
  const tokens = parse && !LIKE_JSON.test(text) ? parse(text) : [];
  // Text with no markup is left alone, which keeps its indents.
  if (!hasMarkup(tokens) || (findMark(text, mark) >= 0 && !showsMark(tokens, mark))) return plainText(text, mark);
  return html`<div class="text markdown">${markdownElements(tokens, mark)}</div>`;
});

/** Text drawn as Markdown, folded when it is long. It takes the props of LongText. @param {Parameters<typeof LongText>[0]} props */
export function Markdown(props) {
  return html`<${LongText} ...${props} draw=${(/** @type {string} */ text) => html`<${Drawn} text=${text} mark=${props.mark} />`} />`;
}
