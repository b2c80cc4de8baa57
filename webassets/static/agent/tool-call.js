import { duration } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useState } from '../third_party/preact.js';
import { DiffView } from '../ui/diff.js';
import { Icon } from '../ui/icon.js';
import { JsonTree } from '../ui/json-tree.js';
import { StatusIcon } from '../ui/status-icon.js';
import { EntryText } from './entry-text.js';

/** A call's input as an outline, or as text when it was cut and so is no longer JSON. @param {{call: Entry, segments: string[]}} props */
function Input({ call, segments }) {
  try {
    return html`<${JsonTree} value=${JSON.parse(call.text)} />`;
  } catch {
    return html`<${EntryText} entry=${call} lines=${12} segments=${segments} />`;
  }
}

/** A tool call with its result. @param {{call: Entry, result?: Entry, segments: string[]}} props */
export function ToolCall({ call, result, segments }) {
  const [open, setOpen] = useState(false);
  return html`
    <div class="tool-call" data-entry="tool_call" data-failed=${result?.is_error ? '' : undefined}>
      <button class="entry-head" aria-expanded=${open} title="Show the whole input" onClick=${() => setOpen(!open)}>
        <${Icon} name=${open ? 'down' : 'right'} /><b>${call.tool}</b><code class="clip">${call.input}</code>
        <span class="muted end">${result?.at && call.at ? duration(result.at - call.at) : ''}</span>
        ${result?.is_error && html`<${StatusIcon} status="error" />`}
      </button>
      ${open && html`<div class="tool-part"><${Input} call=${call} segments=${segments} /></div>`}
      ${call.diff && html`<${DiffView} diff=${call.diff} />`}
      ${result && html`
        <div class="tool-part" data-entry="tool_result">
          ${result.text ? html`<${EntryText} entry=${result} lines=${4} segments=${segments} />` : html`<span class="muted">No output</span>`}
        </div>
      `}
    </div>
  `;
}
