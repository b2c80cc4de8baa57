import { html } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { Icon } from '../ui/icon.js';
import { Section } from '../ui/section.js';
import { useCanControl } from './act.js';
import { ActionList } from './action-list.js';
import { actionsOnStep, isAnswerable, stopDelivery } from './actions.js';
import { AnswerButtons, HowToAnswer } from './answer-buttons.js';
import { stepDraft } from './drafts.js';
import { NoteBox, UnsentNote } from './note-box.js';
import { PendingCalls } from './pending-calls.js';
import { ask } from './question.js';

/** Whether a note or a stop can still reach a step's agent. @param {Run} run @param {Step} step */
export const isSteerable = (run, step) => isOpen(step.status) && Boolean(step.agent_id) && !stopDelivery(run, step);

/** An agent at a gate is refused instead. @param {Step} step */
export const isStoppable = (step) => !step.held || Boolean(step.hold?.at_cap);

/** What can be done to a step's agent, and what has been. @param {{run: Run, step: Step}} props */
export function AgentControls({ run, step }) {
  const canControl = useCanControl(run);
  const hint = isAnswerable(step) ? 'It reads a note once you approve it.' : 'It reads a note at its next tool call, or before it finishes.';
  return html`
    ${stopDelivery(run, step) === 'queued' && html`
      <p class="well" role="status" data-state="stopping"><b>Stop queued.</b> The agent ends at its next tool call, unless it finishes first.</p>
    `}
    ${step.held && html`<${Section} title="Waiting to run"><${PendingCalls} step=${step} /><//>`}
    ${isAnswerable(step) && !canControl && html`<p class="muted"><${HowToAnswer} /></p>`}
    ${step.hold?.unanswered && canControl && html`
      <div class="button-row"><p>Agents that start after it wait for you.</p><${AnswerButtons} runId=${run.id} step=${step} /></div>
    `}
    ${canControl && isSteerable(run, step) ? html`
      <${NoteBox} runId=${run.id} target=${{ agent_id: step.agent_id }} label="A note to this agent" hint=${hint} draftName=${stepDraft(step)}>
        ${isAnswerable(step) && html`<${AnswerButtons} runId=${run.id} step=${step} callsShown=${true} />`}
        ${isStoppable(step) && html`
          <button class="button" data-control="stop" title="Stop (X)" onClick=${() => ask('stop', [step])}><${Icon} name="stop" />Stop…</button>
        `}
      <//>
    ` : html`<${UnsentNote} runId=${run.id} draftName=${stepDraft(step)} />`}
    <${ActionList} actions=${actionsOnStep(run, step)} />
  `;
}
