import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { useStore } from '../lib/store.js';
import { connection } from '../state/connection.js';
import { exported } from '../state/exported.js';
import { act, failureWords, useSending } from './act.js';
import { stepDraft, useDraft } from './drafts.js';
import { ask } from './question.js';

/**
 * Answers for one agent. Approving takes its note along, and acts at once only where the user can see all its calls.
 * @param {{runId: string, step: Step, callsShown?: boolean}} props
 */
export function AnswerButtons({ runId, step, callsShown = false }) {
  const draft = useDraft(runId, stepDraft(step));
  const { busy, send } = useSending();
  /** @param {MouseEvent} event */
  const approve = (event) => {
    // The second half of a double click would land on the next agent's row, which has moved up.
    if (event.detail > 1) return;
    const line = /** @type {HTMLElement} */ (event.currentTarget).closest('li')?.querySelector('.attention-reason');
    if (!callsShown || (line && line.scrollWidth > line.clientWidth)) {
      ask('approve', [step]);
      return;
    }
    // These buttons may be gone by the time that a failure is known, so the dialog tells of it.
    send(() => act(runId, { kind: 'approve', agent_id: step.agent_id, text: draft.text })
      .then(() => draft.removeSent(), (error) => ask('approve', [step], { failure: failureWords(error) })));
  };
  const whose = html`<span class="hidden-text"> ${stepName(step)}</span>`;
  const verb = step.held ? `Approve${draft.text.trim() && ' with note'}` : 'Go on';
  return html`
    <button class="button primary" data-answer="approve" title=${draft.text} aria-disabled=${busy} onClick=${approve}>
      ${verb}${!callsShown && '…'}${whose}
    </button>
    <button class="button" data-answer="refuse" onClick=${() => ask('refuse', [step])}>Refuse…${whose}</button>
  `;
}

/** Answers for the agents that one node holds. @param {{node: string, steps: Step[]}} props */
export function AnswerAllButtons({ node, steps }) {
  const all = steps.length > 1 ? ' all…' : '…';
  return html`
    <button class="button primary" data-answer="approve-all" onClick=${() => ask('approve', steps, { node })}>Approve${all}</button>
    <button class="button" data-answer="refuse-all" onClick=${() => ask('refuse', steps, { node })}>Refuse${all}</button>
  `;
}

/** Where a gate is answered, for a tab that cannot do it. */
export function HowToAnswer() {
  const { hello } = useStore(connection);
  if (exported) return 'It was held when this copy was made.';
  if (!hello) return 'Connecting…';
  if (hello.read_only) return html`This link can only read. To answer, run <code>cwviz-serve open</code> on the run's machine.`;
  return html`
    Controls are off while the server listens on a network. To answer, run <code>cwviz-serve stop</code> on the run's machine, then
    ${' '}<code>cwviz-serve open</code> with no host set.
  `;
}
