import { shortCost } from '../lib/dollars.js';
import { clamp, dotted, duration, percent } from '../lib/format.js';
import { html } from '../lib/html.js';
import { attemptsWords, attemptWords, stepName, stepNote } from '../lib/step-words.js';
import { attemptsOf, elapsed, endOf, queueTime, stepTime } from '../lib/times.js';
import { shortTokens } from '../lib/tokens.js';
import { toStep } from '../state/route.js';
import { Link } from '../ui/link.js';
import { StatusIcon } from '../ui/status-icon.js';

/** Places a stretch of time on a track. What lies outside the span is hidden. @param {number} from @param {number} to @param {Span} span */
export function barStyle(from, to, span) {
  if (to < span.from || from > span.to) return { display: 'none' };
  const [left, right] = [from, to].map((at) => clamp((at - span.from) / (span.to - span.from), 0, 1));
  return { left: percent(left), width: percent(right - left) };
}

/**
 * One step: its time in the queue, then a bar for each attempt. Its children lie over the bars.
 * @param {{step: Step, span: Span, now: number, selected: boolean, critical: boolean, children?: Children}} props
 */
export function TimelineRow({ step, span, now, selected, critical, children }) {
  const queued = queueTime(step);
  return html`
    <${Link} class="row timeline-row" to=${toStep(step.index)} aria-current=${selected} data-step=${step.index} data-critical=${critical ? '' : undefined}>
      <span class="cell-label" title=${dotted(stepName(step), stepNote(step))}>
        <${StatusIcon} status=${step.status} />
        <span class="clip">${stepName(step)}</span>
        ${step.cached && html`<span class="badge">cached</span>`}
        ${step.attempts > 1 && html`<span class="badge">${step.stalls ? `${step.stalls} stalled` : attemptsWords(step)}</span>`}
        ${critical && html`<span class="hidden-text">on the critical path</span>`}
      </span>
      <span class="track">
        ${queued && step.queued_at && html`
          <i class="queue-bar" title=${`Queued for ${duration(queued)}`} style=${barStyle(step.queued_at, step.queued_at + queued, span)}></i>
        `}
        ${attemptsOf(step).map((attempt) => attempt.started_at && html`
          <i class="bar" data-look=${attempt.stalled ? 'retry' : attempt.status} data-faint=${attempt !== step || step.cached ? '' : undefined}
            title=${dotted(attemptWords(attempt), duration(elapsed(attempt, now)), attempt.cause, critical && 'on the critical path')}
            style=${barStyle(attempt.started_at, endOf(attempt, now) ?? attempt.started_at, span)}></i>
        `)}
        ${children}
      </span>
      <span class="cell-duration">${duration(stepTime(step, now))}</span>
      <span class="cell-tokens muted">${shortTokens(step)}</span>
      <span class="cell-cost">${shortCost(step)}</span>
    <//>
  `;
}
