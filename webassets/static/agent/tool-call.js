import { duration } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useMemo, useState } from '../third_party/preact.js';
import { DiffStat } from '../ui/diff.js';
import { Icon } from '../ui/icon.js';
import { StatusIcon } from '../ui/status-icon.js';
import { CallChange, CallSummary, inputOf, MarkedInput, WholeInput } from './tool-input.js';
import { ToolOutput } from './tool-output.js';

/** @typedef {import('./whole-entry.js').Shown} Shown */

/** A call that took less does not say how long, so that the slow ones stand out. */
const SHORTEST_MS = 1000;

/** A tool call with its result. Its children show the agent that it started. @param {{call: Shown, result?: Shown, children?: Children}} props */
export function ToolCall({ call, result, children }) {
  const [open, setOpen] = useState(false);
  const { tool, server, at } = call.entry;
  const input = useMemo(() => inputOf(call.entry), [call.entry]);
  const failed = result?.entry.is_error;
  const took = at && result?.entry.at ? result.entry.at - at : 0;
  const patched = call.entry.diff && result?.entry.diff ? result : undefined;
  const { diff } = (patched ?? call).entry;
  // That an edit was made needs no sentence.
  const showsResult = result && (!diff || failed || open || result.isTarget);
  return html`
    <div class="tool-call" data-entry="tool_call" data-id=${call.entry.id} data-failed=${failed ? '' : undefined}
      data-target=${call.isTarget || result?.isTarget ? '' : undefined}>
      <div class="call-head">
        <button aria-expanded=${open} title="Show the whole input" onClick=${() => setOpen(!open)}>
          <${Icon} name=${open ? 'down' : 'right'} /><b class="clip">${tool}</b>
        </button>
        <${CallSummary} call=${call} description=${input?.description} />
        <span class="call-facts muted">
          ${server && html`<span class="badge" title="It ran at the API, not on this machine">server tool</span>`}
          ${diff && result && !failed && html`
            ${tool === 'Write' && html`<span>${result.entry.created ? 'new' : 'overwrites'}</span>`}
            <${DiffStat} added=${diff.added} removed=${diff.removed} />
          `}
          ${diff && failed && 'not applied'}
          ${took >= SHORTEST_MS && html`<span>${duration(took)}</span>`}
          ${failed && html`<${StatusIcon} status="error" />`}
        </span>
      </div>
      ${open && html`<${WholeInput} call=${call} input=${input} />`}
      ${call.mark && html`<${MarkedInput} call=${call} input=${input} diff=${diff} />`}
      ${diff && (diff.hunks.length > 0 || diff.cut) && html`<div class="tool-change"><${CallChange} call=${call} patched=${patched} /></div>`}
      ${children}
      ${showsResult && html`
        <div class="tool-part" data-entry="tool_result" data-id=${result.entry.id}><${ToolOutput} result=${result} tool=${tool} /></div>
      `}
    </div>
  `;
}
