import { dollars, whichPrices } from '../lib/dollars.js';
import { exact, plural } from '../lib/format.js';
import { useThrottled } from '../lib/hooks.js';
import { fieldValue, html } from '../lib/html.js';
import { exported } from '../state/exported.js';
import { redoPreview } from '../state/redo.js';
import { useResource } from '../state/resource.js';
import { useLayoutEffect, useRef, useState } from '../third_party/preact.js';
import { CopyButton } from '../ui/copy-button.js';
import { Facts } from '../ui/facts.js';
import { Icon } from '../ui/icon.js';
import { StepLinks } from './step-links.js';

const MOST_FILES = 8;
/** The note travels in an address. */
const MOST_CHARACTERS = 1000;

/**
 * Shows what a rewind from a step or a node would do, and gives its command. The page starts nothing.
 * @param {{run: Run, from: string}} props `from` is as for --from.
 */
export function Redo({ run, from }) {
  const [open, setOpen] = useState(false);
  if (exported || run.source !== 'claude' || run.status === 'running' || run.at) return null;
  return html`
    <div class="redo">
      <button class="button" aria-expanded=${open} onClick=${() => setOpen(!open)}><${Icon} name="loop" />Redo from here</button>
      ${open && html`<${RedoPlan} run=${run} from=${from} />`}
    </div>
  `;
}

/** @param {RewindPlan} plan */
function estimateWords({ cost_usd: usd, cost_at_least: atLeast }) {
  if (typeof usd !== 'number') return 'Not known';
  return `About ${dollars(usd)}${atLeast ? ', and more for work that this run did not finish or has no price for' : ''}`;
}

/** @param {{run: Run, from: string}} props */
function RedoPlan({ run, from }) {
  const [failed, setFailed] = useState(false);
  const [typed, setTyped] = useState('');
  const note = useThrottled(typed, 400);
  const isTooLong = typed.length > MOST_CHARACTERS;
  const query = { from, failed: failed ? 'true' : '', note };
  /** @type {import('../state/resource.js').Resource<RewindPlan>} */
  const { data, error } = useResource(note.length > MOST_CHARACTERS ? null : ['runs', run.id, 'rewind'], query, run.status);
  // The last plan stays up while the next is on its way, but its command cannot be copied.
  const last = useRef(data);
  last.current = data ?? last.current;
  const plan = error ? undefined : last.current;
  const isCurrent = Boolean(data) && note === typed;
  useLayoutEffect(() => {
    const stepsAt = (/** @type {number[]} */ indexes) => indexes.flatMap((index) => run.steps[index] ?? []);
    redoPreview.set(plan ? { redone: stepsAt(plan.redone), reused: stepsAt(plan.reused) } : null);
    return () => redoPreview.set(null);
  }, [plan]);

  if (error) return html`<p class="note" role="alert">${error.message.replace(/^./, (first) => first.toUpperCase())}.</p>`;
  if (!plan) return html`<p class="note delayed">Working out what would run again…</p>`;
  const steps = (/** @type {number[]} */ indexes) => (indexes.length
    ? html`${plural(indexes.length, 'step')}: <${StepLinks} run=${run} indexes=${indexes} />`
    : 'No step');
  const hasDeaths = run.steps.some((step) => step.status === 'error' && !step.superseded);
  return html`
    <div class="well redo-plan">
      <${Facts} rows=${[
        ['Runs again', steps(plan.redone)],
        ['Reused', steps(plan.reused)],
        ['Cost', html`<span title=${whichPrices(run)}>${estimateWords(plan)}</span>`],
        ['Not rolled back', plan.files.length > 0 && html`
          ${plan.files.slice(0, MOST_FILES).map((file) => html`<code>${file}</code>`)}
          ${plan.files.length > MOST_FILES && `and ${exact(plan.files.length - MOST_FILES)} more`}
        `],
      ]} />
      ${plan.warnings?.map((warning) => html`<p class="muted">${warning}</p>`)}
      ${hasDeaths && html`<label><input type="checkbox" checked=${failed} onChange=${() => setFailed(!failed)} /> Also redo the steps that died</label>`}
      <textarea class="note-field" rows="2" dir="auto" aria-label="A correction for the agents that run again" aria-invalid=${isTooLong} value=${typed}
        placeholder=${plan.note && !typed ? plan.note : 'A correction for the agents that run again'}
        onInput=${(/** @type {Event} */ event) => setTyped(fieldValue(event))}></textarea>
      ${isTooLong && html`<p class="muted">Give a note of over ${exact(MOST_CHARACTERS)} characters in the terminal, with --note.</p>`}
      <p class="muted">Run this in a terminal. It asks before it starts, and leaves this run as it is.</p>
      <div class="redo-command" aria-busy=${!isCurrent}>
        <code>${plan.command}</code>
        ${isCurrent && html`<${CopyButton} what="the command" text=${plan.command} />`}
      </div>
    </div>
  `;
}
