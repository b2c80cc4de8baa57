// A run's cap: the button that sets it, and its row in the attention list.
import { dollars, shortCost } from '../lib/dollars.js';
import { plural } from '../lib/format.js';
import { fieldValue, html } from '../lib/html.js';
import { toSteps } from '../state/route.js';
import { useState } from '../third_party/preact.js';
import { AttentionRow } from '../ui/attention-row.js';
import { Link } from '../ui/link.js';
import { Popover } from '../ui/popover.js';
import { act, useCanControl, useSending } from './act.js';
import { capWords } from './actions.js';
import { HowToAnswer } from './answer-buttons.js';
import { Failure } from './note-field.js';

/** Whether the cap has, or is about to have, agents waiting or ending. @param {Run} run */
export const isAtCap = ({ cap, status }) => status === 'running' && Boolean(cap?.reached || cap?.uncounted || cap?.stopped);

/** Twice the cap, or twice what was spent if the run has overshot that far. @param {Run} run */
const higherCap = (run) => Math.ceil(2 * Math.max(run.cap?.usd ?? 0, run.cost_usd ?? 0));

/**
 * A field for dollars, and the button that makes them the cap.
 * @param {{run: Run, first: number | '', verb: string, above?: number, busy: boolean, onSubmit: (usd: number) => void}} props
 */
function CapForm({ run, first, verb, above = 0, busy, onSubmit }) {
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const value = typed ?? String(first);
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    const field = /** @type {HTMLInputElement} */ (/** @type {HTMLFormElement} */ (event.currentTarget).elements[0]);
    field.setCustomValidity(Number(value) > above ? '' : `Give more than ${dollars(above)}.`);
    if (field.reportValidity()) onSubmit(Number(value));
  };
  return html`
    <form class="cap-form" novalidate onSubmit=${submit}>
      <label class="search">
        <span aria-hidden="true">$</span>
        <input type="number" step="any" required aria-label=${`Cap of ${run.name || run.id}, in dollars`} value=${value}
          onInput=${(/** @type {Event} */ event) => setTyped(fieldValue(event))} />
      </label>
      <button class="button primary" data-control="cap" aria-disabled=${busy}>${verb}</button>
    </form>
  `;
}

/** The cap beside the run's cost, as a button where it can be changed. @param {{run: Run}} props */
export function CapButton({ run }) {
  const canControl = useCanControl(run);
  const { busy, failure, send } = useSending();
  const { cap } = run;
  const words = cap?.usd ? `${capWords(cap.usd)} cap` : '';
  if (!canControl) return words && html`<span class="muted">${words}</span>`;
  /** @param {ActionRequest} action */
  const change = (action) => send(() => act(run.id, action).then(() => document.getElementById('cap-panel')?.hidePopover()));
  return html`
    <${Popover} id="cap" buttonClass="cap-button muted" button=${words || 'Set a cap'}>
      <div class="cap-panel">
        <p>Once this run has cost this much, each agent is held at its next tool call until you raise the cap or stop them all.</p>
        ${cap?.for_all_runs && html`<p class="muted">This is your cap for all runs. A change here is for this run only.</p>`}
        <div class="button-row">
          <${CapForm} run=${run} first=${cap?.usd || ''} verb="Set cap" busy=${busy} onSubmit=${(/** @type {number} */ usd) => change({ kind: 'cap', usd })} />
          ${cap && html`<button class="button" data-control="uncap" aria-disabled=${busy} onClick=${() => change({ kind: 'uncap' })}>Remove</button>`}
        </div>
        <${Failure} failure=${failure} />
      </div>
    <//>
  `;
}

/** @param {{run: Run}} props */
function StopAll({ run }) {
  const { busy, failure, send } = useSending();
  return html`
    <${Popover} id="stop-all" button="Stop all…">
      <div class="cap-panel">
        <p>Every agent ends at its next tool call, also those that start later.</p>
        <p class="well">
          <b>The script gets an empty result for each,</b> or throws if the call has a <code>schema</code>. Resuming the run does not run them again.
        </p>
        <p class="muted">To resume it later, stop the workflow in Claude Code instead.</p>
        <div class="button-row">
          <button class="button primary" data-control="stop-all" aria-disabled=${busy} onClick=${() => send(() => act(run.id, { kind: 'stop_all' }))}>
            Stop all agents
          </button>
        </div>
        <${Failure} failure=${failure} />
      </div>
    <//>
  `;
}

/** The one row for all agents that the cap holds. @param {{run: Run, cap: Cap}} props */
export function CapRow({ run, cap }) {
  const canControl = useCanControl(run);
  const { busy, failure, send } = useSending();
  if (cap.stopped) {
    return html`
      <${AttentionRow} kind="cap" look="interrupted" icon="stop" title="Stopping all"
        reason="Each agent ends at its next tool call. To end the script at once, stop the workflow in Claude Code." />
    `;
  }
  const held = run.steps.filter((step) => step.hold?.at_cap).length;
  const why = cap.uncounted ? `The cost cannot be counted: ${cap.uncounted}` : [shortCost(run), capWords(cap.usd)].filter(Boolean).join(' of ');
  /** @param {number} usd */
  const raise = (usd) => send(() => act(run.id, { kind: 'cap', usd }));
  return html`
    <${AttentionRow} kind="cap" look="waiting" title=${cap.uncounted ? 'Held by the cap' : 'Cap reached'} reason=${html`
      ${why} · ${held ? html`<${Link} to=${toSteps({ status: 'waiting' })}>${plural(held, 'agent')} held<//>` : 'agents are held at their next tool call'}
    `}>
      ${canControl && (cap.uncounted ? html`
        <button class="button primary" data-control="uncap" aria-disabled=${busy} onClick=${() => send(() => act(run.id, { kind: 'uncap' }))}>
          Go on with no cap
        </button>
      ` : html`
        <${CapForm} key=${cap.usd} run=${run} first=${higherCap(run)} above=${Math.max(cap.usd, run.cost_usd ?? 0)} verb="Raise cap"
          busy=${busy} onSubmit=${raise} />
      `)}
      ${canControl && html`<${StopAll} run=${run} />`}
    <//>
    ${(failure || !canControl) && html`
      <li class="how-to-answer" data-look="waiting">${canControl ? html`<${Failure} failure=${failure} />` : html`<p><${HowToAnswer} /></p>`}</li>
    `}
  `;
}
