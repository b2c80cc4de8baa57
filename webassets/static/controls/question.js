import { plural } from '../lib/format.js';
import { useElement } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { createStore } from '../lib/store.js';
import { ApiError } from '../state/api.js';
import { useLayoutEffect, useState } from '../third_party/preact.js';
import { act, useSending } from './act.js';
import { nodeName } from './actions.js';
import { draftOf, nodeDraft, stepDraft, useDraft } from './drafts.js';
import { Failure, NoteField } from './note-field.js';
import { PendingCalls } from './pending-calls.js';

/**
 * The steps are those that the user saw when asking, so an agent that is held or restarted later is never answered unseen.
 * `node` is set when the question is for the agents of a node, and `failure` when a first try has failed.
 * @typedef {{kind: 'approve' | 'refuse' | 'stop', steps: Step[], node?: string, failure?: string}} Question
 */

export const question = createStore(/** @type {Question | null} */ (null));

/** @param {Question['kind']} kind @param {Step[]} steps @param {{node?: string, failure?: string}} [more] */
export const ask = (kind, steps, more) => question.set({ kind, steps, ...more });

const WORDS = {
  approve: {
    verb: 'Approve',
    field: 'A note to go with it (optional)',
    effect: 'An approved agent makes these calls and goes on to its end. Claude Code still asks for any permission that it would have asked for.',
  },
  refuse: { verb: 'Refuse', field: 'The reason (optional)', effect: 'A refused agent ends before its call.' },
  stop: { verb: 'Stop', field: '', effect: 'The agent ends at its next tool call.' },
};

/** For an agent that passed its gate unheld, the answer is about the agents that follow it. */
const WORDS_AFTER_PASS = {
  approve: { verb: 'Go on after', field: '', effect: 'The script already has its answer. The agents that were held because of it go on.' },
  refuse: { verb: 'Refuse what follows', field: WORDS.refuse.field, effect: 'Every agent that starts after it ends at its first tool call.' },
  stop: WORDS.stop,
};

/**
 * An approval shares its text with the note box of the agent or node, so that a note typed there goes along.
 * A refusal has a draft of its own, so that its reason can never be sent with an approval.
 * @param {Question} asked
 */
function draftNameOf({ kind, steps, node }) {
  const note = node === undefined ? stepDraft(steps[0]) : nodeDraft(node);
  return kind === 'approve' ? note : `refusal of ${note}`;
}

/** Confirms an approval, a refusal or a stop. @param {{run: Run, asked: Question}} props */
export function QuestionDialog({ run, asked }) {
  const { kind, node, steps: [first] } = asked;
  const passed = Boolean(first.hold?.passed);
  const { verb, field, effect } = (passed ? WORDS_AFTER_PASS : WORDS)[kind];
  const many = asked.steps.length > 1;
  const element = useElement();
  const dialog = () => /** @type {HTMLDialogElement} */ (element.current);
  useLayoutEffect(() => {
    dialog().showModal();
    document.getElementById('answer')?.focus();
  }, []);
  const [left, setLeft] = useState(asked.steps);
  const draft = useDraft(run.id, draftNameOf(asked));
  const { busy, failure, send } = useSending(asked.failure);
  /** The note typed for one agent, which goes along when its whole node is approved. @param {Step} step */
  const ownNote = (step) => (kind === 'approve' && node !== undefined ? draftOf(run.id, stepDraft(step)) : undefined);
  /** An agent's later calls can come in while the dialog is open. @param {Step} step */
  const latest = (step) => run.steps.find((now) => now.held && now.agent_id === step.agent_id) ?? step;

  const submit = () => send(async () => {
    let conflict;
    for (const step of left) {
      const own = ownNote(step);
      const text = [field && draft.text, own?.text].filter((part) => part?.trim()).join('\n\n');
      try {
        await act(run.id, { kind, agent_id: step.agent_id, text });
        own?.removeSent();
        setLeft((steps) => steps.filter((other) => other !== step));
      } catch (error) {
        // One agent that was answered elsewhere does not keep the others waiting.
        if (!(error instanceof ApiError && error.status === 409)) throw error;
        conflict = error;
      }
    }
    if (conflict) throw conflict;
    if (field) draft.removeSent();
    dialog()?.close();
  });

  const done = asked.steps.length - left.length;
  const whom = many ? `${plural(asked.steps.length, 'agent')}${node ? ` at ${nodeName(run, node)}` : ''}` : stepName(first);
  return html`
    <dialog ref=${element} class="sheet question" data-kind=${kind} aria-labelledby="question-title" aria-describedby="question-effect"
      onCancel=${(/** @type {Event} */ event) => busy && event.preventDefault()} onClose=${() => question.get() === asked && question.set(null)}>
      <h2 id="question-title">${verb} ${whom}?</h2>
      <div id="question-effect">
        ${kind !== 'approve' && html`
          <p class="well">
            <b>The script gets an empty result${(many || passed) && ' for each'}.</b>
            ${' '}If the call has a <code>schema</code>, <b>it throws</b> instead, which can fail the run.
          </p>
        `}
        <p class="muted">${effect}${kind !== 'approve' && ' Resuming the run does not run it again.'}</p>
      </div>
      ${kind !== 'stop' && html`
        <ul class="question-steps" tabindex="0" aria-label="Agents and the calls that they are held at">
          ${left.map((step) => html`<${QuestionStep} key=${step.index} step=${latest(step)} note=${ownNote(step)?.text} />`)}
        </ul>
      `}
      ${field && html`<${NoteField} id="answer" label=${field} draft=${draft} onSubmit=${submit} />`}
      <${Failure} failure=${failure && (done ? `${plural(done, 'answer')} went through, but not for the agents above. ${failure}` : failure)} />
      <div class="button-row">
        <button class="button" aria-disabled=${busy} onClick=${() => busy || dialog().close()}>Cancel</button>
        <button class="button primary" aria-disabled=${busy} onClick=${submit}>
          ${verb} ${many ? plural(left.length, 'agent') : passed && 'it'}
        </button>
      </div>
    </dialog>
  `;
}

/** @param {{step: Step, note?: string}} props */
function QuestionStep({ step, note }) {
  const calls = step.hold?.calls?.length ?? 0;
  return html`
    <li>
      <p class="question-step-name">
        <b>${stepName(step)}</b> <span class="muted">${step.held ? `waits for ${step.cause}` : step.cause}${calls > 1 && ` · ${calls} calls`}</span>
      </p>
      ${step.held && html`<${PendingCalls} step=${step} />`}
      ${note?.trim() && html`<p class="own-note"><span class="muted">Your note to it:</span> ${note}</p>`}
    </li>
  `;
}
