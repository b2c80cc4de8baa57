import { html } from '../lib/html.js';
import { useMemo, useState } from '../third_party/preact.js';
import { CopyButton } from './copy-button.js';
import { IconButton } from './icon-button.js';
import { JsonTree } from './json-tree.js';
import { LongText } from './long-text.js';
import { Markdown } from './markdown.js';
import { markedFields } from './marked-fields.js';
import { Section } from './section.js';

/**
 * A prompt, a result or arguments: text as Markdown, or on request as it was written, and anything else as an outline.
 * @param {{title: string, value: unknown, cut?: boolean, lines?: number, mark?: string}} props
 */
export function ValueSection({ title, value, cut, lines, mark }) {
  const [asWritten, setAsWritten] = useState(false);
  const isText = typeof value === 'string' && value !== '';
  const text = useMemo(() => (typeof value === 'string' ? value : JSON.stringify(value, null, 2)), [value]);
  const found = useMemo(() => !isText && markedFields(value, mark), [value, mark]);
  const what = title.toLowerCase();
  const actions = html`
    <span class="toolbar">
      ${isText && html`
        <${IconButton} icon="code" label=${`Show the ${what} as it was written`} pressed=${asWritten} onClick=${() => setAsWritten(!asWritten)} />
      `}
      <${CopyButton} what=${what} text=${text} />
    </span>
  `;
  return html`
    <${Section} title=${title} actions=${actions}>
      ${found && html`<div class="well">${found}</div>`}
      <div class="well">
        ${isText ? html`<${asWritten ? LongText : Markdown} text=${value} lines=${lines} mark=${mark} />` : html`<${JsonTree} value=${value} />`}
      </div>
      ${cut && html`<p class="note">This is only the start: the whole is too large to show.</p>`}
    <//>
  `;
}
