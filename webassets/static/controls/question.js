import { plural } from '../lib/format.js';
import { useElement } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { stepName, toolLine } from '../lib/step-words.js';
import { createStore } from '../lib/store.js';
import { ApiError } from '../state/api.js';
import { useLayoutEffect, useState } from '../third_party/preact.js';
import { act, useSending } from './act.js';
import { nodeName } from './actions.js';
import { stepDraft, useDraft } from './drafts.js';
import { Failure, NoteField } from './note-field.js';

/**
 * The steps are those that the user saw when asking, so an agent that is held or restarted later is never answered unseen.
 * @typedef {{kind: 'approve' | 'refuse' | 'stop', steps: Step[], failure?: string}} Question
 */

export const question = createStore(/** @type {Question | null} */ (null));

/** @param {Question['kind']} kind @param {Step[]} steps @param {string} [failure] */
export const ask = (kind, steps, failure) => question.set({ kind, steps, failure });

const KINDS = {
  approve: { verb: 'Approve', field: 'A note to go with it (optional)', effect: 'Claude Code still asks for any permission that it would have asked for.' },
  refuse: { verb: 'Refuse', field: 'The reason (optional)', effect: 'A refused agent ends before its call.' },
  stop: { verb: 'Stop', field: '', effect: 'The agent ends at its next tool call.' },
};

/** Confirms an approval, a refusal or a stop. @param {{run: Run, asked: Question}} props */
export function QuestionDialog({ run, asked }) {
  const { kind, steps: [first] } = asked;
  const { verb, field, effect } = KINDS[kind];
  const many = asked.steps.length > 1;
  const element = useElement();
  const dialog = () => /** @type {HTMLDialogElement} */ (element.current);
  useLayoutEffect(() => {
    dialog().showModal();
    document.getElementById('answer')?.focus();
  }, []);
  const [left, setLeft] = useState(asked.steps);
  const draft = useDraft(run.id, many ? `answer ${first.node}` : stepDraft(first));
  const { busy, failure, send } = useSending(asked.failure);

  const submit = () => send(async () => {
    let conflict;
    for (const step of left) {
      try {
        await act(run.id, { kind, agent_id: step.agent_id, text: field && draft.text });
        setLeft((steps) => steps.filter((other) => other !== step));
      } catch (error) {
        // One agent that was answered elsewhere does not keep the others waiting.
        if (!(error instanceof ApiError && error.status === 409)) throw error;
        conflict = error;
      }
    }
    if (conflict) throw conflict;
    if (field) draft.spend();
    dialog()?.close();
  });

  const done = asked.steps.length - left.length;
  return html`
    <dialog ref=${element} class="sheet question" aria-labelledby="question-title" aria-describedby="question-effect"
      onCancel=${(/** @type {Event} */ event) => busy && event.preventDefault()} onClose=${() => question.get() === asked && question.set(null)}>
      <h2 id="question-title">${verb} ${many ? `${plural(asked.steps.length, 'agent')} at ${nodeName(run, first.node)}` : stepName(first)}?</h2>
      <div id="question-effect">
        ${kind !== 'approve' && html`
          <p class="well">
            <b>The script gets an empty result${many && ' for each'}.</b>
            ${' '}If the call has a <code>schema</code>, <b>it throws</b> instead, which can fail the run.
          </p>
        `}
        <p class="muted">${effect}${kind !== 'approve' && ' Resuming the run does not run it again.'}</p>
      </div>
      ${kind !== 'stop' && html`
        <ul class="question-steps" tabindex="0" aria-label="Agents and the calls that they are held at">
          ${left.map((step) => html`<li key=${step.index}><b>${stepName(step)}</b> <code class="muted">${toolLine(step)}</code></li>`)}
        </ul>
        <${NoteField} id="answer" label=${field} draft=${draft} onSubmit=${submit} />
      `}
      <${Failure} failure=${failure && (done ? `${plural(done, 'answer')} went through, but not for the agents above. ${failure}` : failure)} />
      <div class="button-row">
        <button class="button" aria-disabled=${busy} onClick=${() => busy || dialog().close()}>Cancel</button>
        <button class="button primary" aria-disabled=${busy} onClick=${submit}>${verb}${many && ` ${plural(left.length, 'agent')}`}</button>
      </div>
    </dialog>
  `;
}
