// The filters and orders that the timeline, the table and the J and K keys share.
import { STATUS_WORDS, WORST_FIRST } from '../lib/status.js';
import { isUnmapped, NO_PHASE, stepName } from '../lib/step-words.js';
import { stepTime } from '../lib/times.js';
import { totalTokens } from '../lib/tokens.js';

/** @type {Record<string, {label: string, test: (step: Step) => unknown}>} */
export const STEP_KINDS = {
  ...Object.fromEntries(WORST_FIRST.filter((status) => status !== 'rehearsed').map((status) => [
    status,
    { label: STATUS_WORDS[status], test: (/** @type {Step} */ step) => step.status === status && !step.replaced },
  ])),
  repeating: { label: 'Repeating', test: (step) => step.repeating },
  quiet: { label: 'Quiet', test: (step) => step.attention === 'quiet' },
  restarted: { label: 'Restarted', test: (step) => step.attempts > 1 },
  cached: { label: 'Cached', test: (step) => step.cached },
  unmapped: { label: 'Unmapped', test: isUnmapped },
  replaced: { label: 'Replaced', test: (step) => step.replaced },
};

/** Each order gives a step's key; lower keys come first. @type {Record<string, (step: Step, run: Run, now: number) => number | string>} */
const ORDERS = {
  label: (step) => stepName(step).toLowerCase(),
  status: (step) => WORST_FIRST.indexOf(step.status),
  phase: (step, run) => run.phases.findIndex((phase) => phase.title === step.phase),
  duration: (step, _, now) => -(stepTime(step, now) ?? -1),
  tokens: (step) => -totalTokens(step.tokens),
  cost: (step) => -(step.cost_usd ?? -1),
};

/**
 * The steps that pass the filters, in the chosen order. A `sort` that starts with "-" is reversed.
 * @param {Run} run
 * @param {Route} place
 * @param {number} now
 */
export function selectSteps(run, place, now) {
  const words = place.label.trim().toLowerCase();
  const kind = Object.hasOwn(STEP_KINDS, place.status) ? STEP_KINDS[place.status] : undefined;
  const steps = run.steps.filter((step) => (!kind || kind.test(step))
    && (!place.phase || (step.phase || NO_PHASE) === place.phase)
    && (!place.slice || step.slice === place.slice)
    && (!place.longer || (stepTime(step, now) ?? 0) >= Number(place.longer) * 1000)
    && (!place.heavier || totalTokens(step.tokens) >= Number(place.heavier))
    && (!words || `${stepName(step)} ${step.verdict} ${step.cause ?? ''}`.toLowerCase().includes(words)));

  const order = place.sort.replace('-', '');
  if (!Object.hasOwn(ORDERS, order)) return steps;
  const sign = place.sort.startsWith('-') ? -1 : 1;
  return steps
    .map((step) => ({ step, key: ORDERS[order](step, run, now) }))
    .sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)))
    .map(({ step }) => step);
}

/** Steps by phase, in the run's order of phases. @param {Run} run @param {Step[]} steps */
export function byPhase(run, steps) {
  const titles = run.phases.map((phase) => phase.title);
  return [...Map.groupBy(steps, (step) => step.phase)].sort(([a], [b]) => titles.indexOf(a) - titles.indexOf(b));
}

/** The steps in the order that the current view shows them. @param {Run} run @param {Route} place @param {number} now */
export function listedSteps(run, place, now) {
  if (place.node) return run.steps.filter((step) => step.node === place.node);
  if (place.view === 'timeline') return byPhase(run, selectSteps(run, place, now)).flatMap(([, steps]) => steps);
  return place.view === 'steps' ? selectSteps(run, place, now) : run.steps;
}
