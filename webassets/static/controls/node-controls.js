import { plural } from '../lib/format.js';
import { useElement, useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { Icon } from '../ui/icon.js';
import { act, useCanControl, useSending } from './act.js';
import { ActionList } from './action-list.js';
import { isAnswerable } from './actions.js';
import { AnswerAllButtons } from './answer-buttons.js';
import { nodeDraft } from './drafts.js';
import { NoteBox, UnsentNote } from './note-box.js';
import { Failure } from './note-field.js';

/** What can be done to a node's agents, and what has been. It is of the present, even in a replay. @param {{run: Run, nodeId: string}} props */
export function NodeControls({ run, nodeId }) {
  const canControl = useCanControl(run);
  const node = run.graph.nodes.find(({ id }) => id === nodeId);
  if (!node) return null;
  const hint = node.status === 'pending' || isOpen(node.status)
    ? 'Every agent of this node reads it, running or still to come.'
    : 'No agent is at work here. A note reaches only those that start later.';
  return html`
    ${canControl && html`<${Gate} run=${run} node=${node} />`}
    ${canControl
      ? html`<${NoteBox} runId=${run.id} target=${{ node: nodeId }} label="A note to this node's agents" hint=${hint} draftName=${nodeDraft(nodeId)} />`
      : html`<${UnsentNote} runId=${run.id} draftName=${nodeDraft(nodeId)} />`}
    <${ActionList} actions=${run.actions.filter((action) => action.node === nodeId)} />
  `;
}

/** @param {{run: Run, node: GraphNode}} props */
function Gate({ run, node }) {
  const button = useElement();
  const { busy, failure, send } = useSending();
  const toggle = () => send(() => act(run.id, { kind: node.gate ? 'ungate' : 'gate', node: node.id }));
  // A stray key may set a gate, but never takes one off.
  useKeys({ g: () => (node.gate ? button.current.focus() : toggle()) });
  const held = run.steps.filter((step) => step.node === node.id && step.held && isAnswerable(step));
  const passed = run.steps.filter((step) => step.node === node.id && step.hold?.passed);
  return html`
    <div class="well gate">
      <div class="button-row">
        <${Icon} name=${node.gate ? 'lock' : 'unlock'} />
        <p role="status">
          ${node.gate ? html`<b>Gated.</b> Each agent waits for you before its first tool call.` : 'A gate holds each agent here until you approve it.'}
        </p>
        <button ref=${button} class="button" data-control="gate" aria-disabled=${busy} onClick=${toggle}>${node.gate ? 'Remove gate' : 'Set gate'}</button>
      </div>
      <${Failure} failure=${failure} />
      ${passed.length > 0 && html`<p><b>${plural(passed.length, 'agent')} finished unheld.</b> A gate can hold an agent only at a tool call.</p>`}
      ${held.length > 0 && html`
        <div class="button-row">
          <p><b>${plural(held.length, 'agent')} held.</b> <span class="muted">Removing the gate releases nobody.</span></p>
          <${AnswerAllButtons} node=${node.id} steps=${held} />
        </div>
      `}
    </div>
  `;
}
