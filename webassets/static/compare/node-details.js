import { dotted, exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { STATUS_WORDS } from '../lib/status.js';
import { useResource } from '../state/resource.js';
import { toRun } from '../state/route.js';
import { useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { StatusIcon } from '../ui/status-icon.js';
import { Either, figureWords, FromTo } from './figures.js';
import { TextDifference } from './text-change.js';

const STEPS_AT_ONCE = 20;
const RESULT_WORDS = { same: 'same result', different: 'another result', unknown: '' };

/** @param {{step: ComparedStep | null, run: string}} props */
function Outcome({ step, run }) {
  if (!step) return html`<span class="muted">no such agent</span>`;
  return html`
    <${Link} class="outcome" to=${{ ...toRun(run), step: String(step.index) }}>
      <${StatusIcon} status=${step.status} label="" /><span class="clip">${dotted(step.verdict || STATUS_WORDS[step.status], step.found)}</span>
    <//>
  `;
}

/** @param {{comparison: Comparison, before: ComparedStep, after: ComparedStep}} props */
function StepTexts({ comparison, before, after }) {
  const path = ['runs', comparison.before.id, 'compare', comparison.after.id, 'steps', String(before.index), String(after.index)];
  /** @type {{data?: StepComparison, error?: Error}} */
  const { data, error } = useResource(path, {}, before.status + after.status);
  if (!data) return html`<${Pending} what="the differences" error=${error} />`;
  return html`
    <div class="step-texts"><${TextDifference} title="Prompt" change=${data.prompt} /><${TextDifference} title="Result" change=${data.result} /></div>
  `;
}

/** @param {{comparison: Comparison, pair: StepPair, alone: boolean}} props */
function StepPairRow({ comparison, pair: { before, after, differs, result }, alone }) {
  const [open, setOpen] = useState(alone);
  const { name, round } = /** @type {ComparedStep} */ (after ?? before);
  const title = html`<span class="clip" title=${name}>${name}</span>${round > 1 && html`<span class="badge">round ${round}</span>`}`;
  return html`
    <li data-differs=${differs ? '' : undefined}>
      <div class="step-pair">
        ${before && after
    ? html`<button class="opener" aria-expanded=${open} onClick=${() => setOpen(!open)}><${Icon} name=${open ? 'down' : 'right'} />${title}</button>`
    : html`<span class="opener">${title}</span>`}
        <${FromTo} before=${html`<${Outcome} step=${before} run=${comparison.before.id} />`}
          after=${html`<${Outcome} step=${after} run=${comparison.after.id} />`} />
        <span class="muted end">${RESULT_WORDS[result]}</span>
      </div>
      ${open && before && after && html`<${StepTexts} comparison=${comparison} before=${before} after=${after} />`}
    </li>
  `;
}

/** Those with another outcome first, then those that only one run has. @param {StepPair} pair */
const interest = (pair) => [pair.differs, !pair.before || !pair.after, pair.result !== 'same', true].indexOf(true);

/** A node's tallies and agents in both runs. @param {{comparison: Comparison, pair: NodePair}} props */
export function NodeDetails({ comparison, pair }) {
  const [shown, setShown] = useState(STEPS_AT_ONCE);
  const steps = (pair.steps ?? []).toSorted((a, b) => interest(a) - interest(b));
  /** @param {TallyPair} tally */
  const chip = ({ value, count }) => {
    const before = figureWords(pair.before ? count.before : count.after, exact);
    const after = figureWords(pair.after ? count.after : count.before, exact);
    const changed = count.change?.value ? '' : undefined;
    return html`<span key=${value} class="tally-pair" data-changed=${changed}><span>${value}</span><${Either} before=${before} after=${after} /></span>`;
  };
  return html`
    <div class="node-details">
      ${[...Map.groupBy(pair.tallies ?? [], (tally) => tally.column)].map(([column, tallies]) => html`
        <p key=${column} class="tally-pairs"><span class="json-key">${column}</span>${tallies.map(chip)}</p>
      `)}
      <ul>
        ${steps.slice(0, shown).map((one) => html`
          <${StepPairRow} key=${`${one.before?.index} ${one.after?.index}`} comparison=${comparison} pair=${one} alone=${steps.length === 1} />
        `)}
      </ul>
      ${steps.length > shown && html`<button class="text-button" onClick=${() => setShown(shown * 5)}>Show more of the ${exact(steps.length)} agents</button>`}
    </div>
  `;
}
