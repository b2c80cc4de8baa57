import { shortCost, whyCostAtLeast } from '../lib/dollars.js';
import { duration, timeOfDay } from '../lib/format.js';
import { html, memo } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { stepName, stepNote, stepWords } from '../lib/step-words.js';
import { stepTime } from '../lib/times.js';
import { shortTokens } from '../lib/tokens.js';
import { useRunNow } from '../state/current.js';
import { navigate, toStep } from '../state/route.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { StatusIcon } from '../ui/status-icon.js';
import { VirtualList } from '../ui/virtual-list.js';
import { StepFilters } from './filters.js';
import { NoSteps } from './no-steps.js';
import { selectSteps } from './selection.js';

const ROW_HEIGHT = 36;
const COLUMNS = [
  ['label', 'Step'], ['status', 'Status'], ['phase', 'Phase'], ['', 'Started'], ['duration', 'Duration'], ['tokens', 'Tokens'], ['cost', 'Cost'],
];

const Row = memo((/** @type {{step: Step, selected: boolean, now: number}} */ { step, selected, now }) => html`
  <${Link} class="row step-row" to=${toStep(step.index)} aria-current=${selected} data-step=${step.index} data-look=${step.status}>
    <span class="cell-label">
      <${StatusIcon} status=${step.status} />
      <span class="clip" title=${stepName(step)}>${stepName(step)}</span>
      <span class="clip muted step-note" data-grave=${step.grave} title=${stepNote(step)}>${stepNote(step)}</span>
    </span>
    <span class="cell-status clip">${stepWords(step)}</span>
    <span class="cell-phase clip muted">${step.phase}</span>
    <span class="cell-start muted">${timeOfDay(step.started_at)}</span>
    <span class="cell-duration">${duration(stepTime(step, now))}</span>
    <span class="cell-tokens">${shortTokens(step)}</span>
    <span class="cell-cost" title=${whyCostAtLeast(step)}>${shortCost(step)}</span>
  <//>
`);

/** @param {{run: Run, place: Route}} props */
export function StepTable({ run, place }) {
  const now = useRunNow(run.status === 'running');
  const steps = selectSteps(run, place, now);
  /** @param {Step} step */
  const row = (step) => html`<${Row} step=${step} selected=${String(step.index) === place.step} now=${isOpen(step.status) ? now : 0} />`;
  return html`
    <${StepFilters} run=${run} place=${place} shown=${steps.length} />
    <div class="step-row column-heads">
      ${COLUMNS.map(([sort, label]) => {
        const chosen = place.sort.replace('-', '') === sort;
        return html`
          <button class=${`cell-${sort || 'start'}`} aria-pressed=${chosen} title=${`Sort by ${label.toLowerCase()}`}
            onClick=${() => navigate({ sort: sort && place.sort === sort ? `-${sort}` : sort })}>
            ${label}${chosen && html`<${Icon} name=${place.sort.startsWith('-') ? 'up' : 'down'} />`}
          </button>
        `;
      })}
    </div>
    ${steps.length ? html`
      <${VirtualList} label="Steps" items=${steps} row=${row} heightOf=${() => ROW_HEIGHT} keyOf=${(/** @type {Step} */ step) => step.index}
        reveal=${place.step ? Number(place.step) : undefined} />
    ` : html`<${NoSteps} run=${run} place=${place} />`}
  `;
}
