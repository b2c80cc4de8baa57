import { clamp, percent } from '../lib/format.js';
import { useThrottled } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useResource } from '../state/resource.js';
import { useMemo } from '../third_party/preact.js';

/** Marks that are nearer than this share of the track are drawn as one. */
const MARKS = 200;

/** The failures in a run's past, in order. Only a run with a sign of one asks. @param {Run} run @param {string} slice @returns {Failure[]} */
export function useFailures(run, slice) {
  const signs = useMemo(() => run.steps.reduce(
    (sum, step) => sum + (step.earlier?.length ?? 0) + Number(step.status === 'error' || step.status === 'fail' || Boolean(step.cached || step.replaced)),
    0,
  ), [run.steps]);
  /** @type {import('../state/resource.js').Resource<Replay>} */
  const { data } = useResource(signs ? ['runs', run.id, 'replay'] : null, {}, useThrottled(signs, 1000));
  /** @param {Failure} failure */
  const isInSlice = ({ step = -1 }) => !slice || !run.steps[step]?.slice || run.steps[step].slice === slice;
  return useMemo(() => data?.failures.filter(isInSlice) ?? [], [data, slice]);
}

/** The keys and the button that go to a failure say what these show, so screen readers skip them. @param {{failures: Failure[], span: Span}} props */
export function FailureMarks({ failures, span }) {
  const shareOf = (/** @type {Failure} */ { at }) => clamp(((at ?? 0) - span.from) / (span.to - span.from), 0, 1);
  return [...Map.groupBy(failures, (failure) => Math.round(shareOf(failure) * MARKS))].map(([place, near]) => html`
    <i key=${place} class="scrubber-failure" data-look=${near.some(({ status }) => status === 'error') ? 'error' : 'fail'}
      style=${{ left: percent(shareOf(near[0])) }}></i>
  `);
}
