import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { CopyButton } from '../ui/copy-button.js';
import { LongText } from '../ui/long-text.js';
import { Section } from '../ui/section.js';
import { useSending } from './act.js';
import { useDraft } from './drafts.js';
import { Failure, NoteField } from './note-field.js';
import { sendNote } from './sent-notes.js';

/**
 * Writes and sends a note. Its children are the other things that can be done to the same agent or node.
 * @param {{runId: string, target: {agent_id: string} | {node: string}, label: string, hint: string, draftName: string, children?: Children}} props
 */
export function NoteBox({ runId, target, label, hint, draftName, children }) {
  const draft = useDraft(runId, draftName);
  const { busy, failure, send } = useSending();
  useKeys({ m: () => document.getElementById('note')?.focus() });
  const empty = !draft.text.trim();
  const submit = () => empty || send(() => sendNote(runId, target, draftName));
  return html`
    <div class="note-box">
      <${NoteField} id="note" label=${label} draft=${draft} onSubmit=${submit} />
      <${Failure} failure=${!empty && failure} />
      <div class="button-row">
        <button class="button" title="Send the note (Ctrl+Enter)" aria-disabled=${empty || busy} onClick=${submit}>Send note</button>
        ${children}
      </div>
      <p class="muted">${hint}</p>
    </div>
  `;
}

/** A draft whose agent or run ended before it was sent. @param {{runId: string, draftName: string}} props */
export function UnsentNote({ runId, draftName }) {
  const draft = useDraft(runId, draftName);
  const actions = html`
    <span class="toolbar"><${CopyButton} text=${draft.text} what="the note" />
    <button class="text-button" onClick=${() => draft.write('')}>Discard</button></span>
  `;
  return draft.text.trim() && html`
    <${Section} title="Note not sent" actions=${actions}><div class="well"><${LongText} text=${draft.text} lines=${6} /></div><//>
  `;
}
