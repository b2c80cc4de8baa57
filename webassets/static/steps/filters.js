import { compact, duration, exact } from '../lib/format.js';
import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { NO_PHASE, phaseName } from '../lib/step-words.js';
import { adjust, navigate, NO_STEP_FILTERS } from '../state/route.js';
import { Link } from '../ui/link.js';
import { SearchField } from '../ui/search-field.js';
import { Select } from '../ui/select.js';
import { STEP_KINDS } from './selection.js';

const STATUSES = [['', 'Status'], ...Object.entries(STEP_KINDS).map(([value, { label }]) => [value, label])];
const DURATIONS = [['', 'Duration'], ...[1, 10, 60, 300, 1800].map((s) => [String(s), `${duration(s * 1000).replace(' 00s', '')} or more`])];
const TOKENS = [['', 'Tokens'], ...[1e3, 1e4, 1e5, 1e6].map((n) => [String(n), `${compact(n)} or more`])];
const SORTS = [
  ['', 'By start'], ['status', 'Worst first'], ['phase', 'By phase'], ['duration', 'Longest first'], ['tokens', 'Most tokens'], ['label', 'By label'],
];

/** Clears every filter on steps and keeps their order. @param {Route} place */
export const unfiltered = (place) => ({ ...NO_STEP_FILTERS, slice: '', sort: place.sort });

/** @param {{run: Run, place: Route, shown: number, sortable?: boolean}} props */
export function StepFilters({ run, place, shown, sortable }) {
  useKeys({ s: () => document.getElementById('step-search')?.focus() });
  /** @param {keyof Route} field @param {string} label @param {string[][]} options */
  const menu = (field, label, options) => html`
    <${Select} label=${label} value=${place[field]} options=${options} onChange=${(/** @type {string} */ value) => navigate({ [field]: value })} />
  `;
  const slices = run.graph.slices ?? [];
  return html`
    <div class="view-bar">
      <${SearchField} id="step-search" label="Filter steps" value=${place.label} onInput=${(/** @type {string} */ label) => adjust({ label })} />
      ${!run.rehearsal && menu('status', 'Step status', STATUSES)}
      ${menu('phase', 'Phase', [['', 'Phase'], ...run.phases.map(({ title }) => [title || NO_PHASE, phaseName(title)])])}
      ${(slices.length > 1 || place.slice) && menu('slice', 'Slice', [['', 'Slice'], ...slices.map((slice) => [slice, slice])])}
      ${!run.rehearsal && menu('longer', 'Least duration', DURATIONS)}
      ${!run.rehearsal && menu('heavier', 'Least tokens', TOKENS)}
      ${sortable && menu('sort', 'Order', SORTS)}
      ${shown < run.steps.length && html`
        <span class="muted end" role="status">${exact(shown)} of ${exact(run.steps.length)} · <${Link} to=${unfiltered(place)}>Clear<//></span>
      `}
    </div>
  `;
}
