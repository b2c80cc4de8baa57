import { clamp, duration, exact, percent } from '../lib/format.js';
import { useKeys, useLatest } from '../lib/hooks.js';
import { fieldValue, html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { spanOf } from '../lib/times.js';
import { usePresent } from '../state/current.js';
import { extrasShown } from '../state/panels.js';
import { adjust } from '../state/route.js';
import { useEffect, useState } from '../third_party/preact.js';
import { IconButton } from '../ui/icon-button.js';
import { StatusIcon } from '../ui/status-icon.js';
import { Concurrency } from './concurrency.js';
import { FailureMarks, useFailures } from './failure-marks.js';

const POSITIONS = 1000;
const FRAME_MS = 50;
/** A replay takes this long, however long the run took. */
const REPLAY_MS = 12_000;

/**
 * Chooses the moment that the page shows.
 * @param {{run: Run, at: number, slice: string, error?: Error}} props An `at` of zero is the present. `error` is why a moment cannot be shown.
 */
export function Scrubber({ run, at, slice, error }) {
  const running = run.status === 'running';
  const now = usePresent(running);
  const [playing, setPlaying] = useState(false);
  const charted = useStore(extrasShown);
  const span = spanOf(run, now);
  const length = span.to - span.from;
  const share = at ? clamp((at - span.from) / length, 0, 1) : 1;

  /** @param {number} to A share of the run; its end is the present. */
  const seek = (to) => {
    if (to >= 1) setPlaying(false);
    adjust({ at: to >= 1 ? '' : String(Math.round(span.from + Math.max(0, to) * length)) });
  };
  /** Moves by at least a millisecond, so that a very short run also gets to its end. @param {number} by */
  const nudge = (by) => seek(share + Math.sign(by) * Math.max(Math.abs(by), 1 / length));
  const toggle = () => {
    if (!playing && !at) seek(0);
    setPlaying(!playing);
  };
  const latestNudge = useLatest(nudge);
  useEffect(() => {
    const timer = playing ? setInterval(() => latestNudge.current(FRAME_MS / REPLAY_MS), FRAME_MS) : 0;
    return () => clearInterval(timer);
  }, [playing]);
  const failures = useFailures(run, slice);
  /** @param {Failure | undefined} failure */
  const show = (failure) => {
    setPlaying(false);
    if (failure) adjust({ at: String(failure.at) });
  };
  const toNextFailure = () => show(failures.find((failure) => at > 0 && (failure.at ?? 0) > at) ?? failures[0]);
  const toPreviousFailure = () => show(failures.findLast((failure) => (failure.at ?? 0) < at) ?? failures.at(-1));
  useKeys({ p: toggle, ',': () => nudge(-0.02), '.': () => nudge(0.02), '>': toNextFailure, '<': toPreviousFailure, r: () => seek(1) });

  const position = duration(share * length);
  return html`
    ${error && html`<p class="scrubber-error" role="alert">That moment cannot be shown, so this is the present. ${error.message}</p>`}
    <div class="scrubber" data-replaying=${at ? '' : undefined}>
      <${IconButton} icon=${playing ? 'pause' : 'play'} label=${playing ? 'Pause the replay' : 'Replay'} shortcut="P" onClick=${toggle} />
      <span class="scrubber-track">
        ${charted && html`<${Concurrency} steps=${run.steps} span=${span} now=${now} />`}
        <i class="scrubber-future" style=${{ left: percent(share) }}></i>
        <${FailureMarks} failures=${failures} span=${span} />
        <input type="range" aria-label="Moment shown in the graph" aria-valuetext=${position} max=${POSITIONS} value=${Math.round(share * POSITIONS)}
          onInput=${(/** @type {Event} */ event) => seek(Number(fieldValue(event)) / POSITIONS)} />
      </span>
      ${failures.length > 0 && html`
        <button class="button quiet" data-next-failure aria-label=${`Next failure, of ${exact(failures.length)}`}
          title="Next failure (>)" onClick=${toNextFailure}>
          <${StatusIcon} status="fail" label="" />${exact(failures.length)}
        </button>
      `}
      <span class="scrubber-time"><b>${position}</b><span> / ${duration(length)}</span></span>
      <button class="button" disabled=${!at} title="Return to the present (R)" onClick=${() => seek(1)}>${running ? 'Live' : 'End'}</button>
    </div>
  `;
}
