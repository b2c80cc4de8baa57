import { dotted, duration } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { useRunNow } from '../state/current.js';
import { toStep, toSteps } from '../state/route.js';
import { AttentionRow } from '../ui/attention-row.js';
import { Link } from '../ui/link.js';

const MOST_LINKS = 3;

/** What a step adds to the cause that it shares with others: why its verdict failed, or its last call. @param {Step} step */
const detailOf = ({ reason, last_call: call }) => reason || (call ? `last call ${call.name}: ${call.input}` : '');

/** The detail that all steps share, or that of the first few by name. @param {Step[]} steps */
function detailsOf(steps) {
  if (new Set(steps.map(detailOf)).size === 1) return detailOf(steps[0]);
  return dotted(...steps.filter(detailOf).slice(0, MOST_LINKS).map((step) => `${stepName(step)}: ${detailOf(step)}`));
}

/** @param {{group: import('./step-groups.js').StepGroup, openStep: string}} props */
export function StepGroupRow({ group: { kind, look, title, reason, steps, filter }, openStep }) {
  const now = useRunNow(kind === 'quiet');
  return html`
    <${AttentionRow} kind=${kind} look=${look} title=${title} reason=${dotted(reason, detailsOf(steps))}>
      ${steps.slice(0, MOST_LINKS).map((step) => html`
        <${Link} key=${step.index} class="chip" to=${toStep(step.index)} title=${stepName(step)} aria-current=${String(step.index) === openStep}>
          <span class="clip">${stepName(step)}</span>
          ${kind === 'quiet' && step.active_at && html`<span class="muted">${duration(now - step.active_at)}</span>`}
          ${kind === 'repeating' && html`<span class="muted">${step.repeating?.times} times</span>`}
        <//>
      `)}
      ${steps.length > MOST_LINKS && html`<${Link} class="chip more" to=${toSteps(filter)}>See all<//>`}
    <//>
  `;
}
