import { isOpen } from './status.js';

/** Starting an agent takes a few milliseconds even when nothing is ahead of it. */
const SHORTEST_QUEUE_MS = 20;

/**
 * When a run or an attempt ended, or now while it goes on. A run that cannot be seen counts up to its last sign of life.
 * @param {Attempt | Summary} work
 * @param {number} now
 */
export const endOf = (work, now) => (isOpen(work.status) ? ('unseen_since' in work && work.unseen_since) || now : work.ended_at);

/**
 * How long a run or an attempt took, or null if a time is unknown.
 * @param {Attempt | Summary} work
 * @param {number} now
 */
export function elapsed(work, now) {
  const end = endOf(work, now);
  return work.started_at && end ? Math.max(0, end - work.started_at) : null;
}

/**
 * A step's time at work over all its attempts, or null if that is unknown. The server counts an open step up to its last
 * write, so the time since then is added, unless the step is paused by a usage limit.
 * @param {Step} step
 * @param {number} now
 */
export function stepTime(step, now) {
  const countedUntil = isOpen(step.status) && !step.waits_until && (step.active_at ?? step.started_at);
  if (!countedUntil) return step.duration_ms ?? null;
  return (step.duration_ms ?? 0) + Math.max(0, now - countedUntil);
}

/** A step's attempts, the first one first. @param {Step} step @returns {Attempt[]} */
export const attemptsOf = (step) => [...(step.earlier ?? []), step];

/** When a step's first attempt started. @param {Step} step */
export const firstStart = (step) => step.earlier?.[0]?.started_at ?? step.started_at;

/** How long a step waited for a free agent, or null if that is unknown or next to nothing. @param {Step} step */
export function queueTime(step) {
  const start = firstStart(step);
  return step.queued_at && start && start - step.queued_at >= SHORTEST_QUEUE_MS ? start - step.queued_at : null;
}

/**
 * The time that a run covers, with the steps of its earlier launches.
 * @param {Run} run
 * @param {number} now
 * @returns {Span}
 */
export function spanOf(run, now) {
  let from = run.started_at ?? Infinity;
  let to = endOf(run, now) ?? 0;
  for (const step of run.steps) {
    from = Math.min(from, firstStart(step) ?? from, step.queued_at ?? from);
    to = Math.max(to, step.ended_at ?? step.started_at ?? to);
  }
  if (from === Infinity) from = to;
  return { from, to: Math.max(to, from + 1) };
}

/**
 * The most agents that ran at once in each of `slots` equal parts of a span.
 * @param {Step[]} steps
 * @param {Span} span
 * @param {number} slots
 * @param {number} now
 */
export function concurrency(steps, span, slots, now) {
  /** @type {number[]} */
  const startTimes = [];
  /** @type {number[]} */
  const endTimes = [];
  for (const step of steps) {
    for (const attempt of attemptsOf(step)) {
      const end = endOf(attempt, now);
      if (!attempt.started_at || !end || end <= attempt.started_at) continue;
      startTimes.push(attempt.started_at);
      endTimes.push(end);
    }
  }
  const starts = Float64Array.from(startTimes).sort();
  const ends = Float64Array.from(endTimes).sort();
  let started = 0;
  let ended = 0;
  /** Moves on to a moment, and gives the most that ran on the way. @param {number} until */
  const advance = (until) => {
    let peak = started - ended;
    for (; starts[started] < until; started++) {
      while (ends[ended] <= starts[started]) ended++;
      peak = Math.max(peak, started + 1 - ended);
    }
    while (ends[ended] <= until) ended++;
    return peak;
  };
  advance(span.from);
  return Array.from({ length: slots }, (_, slot) => advance(span.from + ((span.to - span.from) * (slot + 1)) / slots));
}
