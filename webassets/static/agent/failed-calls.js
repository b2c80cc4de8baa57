import { exact, plural } from '../lib/format.js';
import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useResource } from '../state/resource.js';
import { StatusIcon } from '../ui/status-icon.js';
import { entriesInSight, entryElement } from './scrolling.js';
import { compareIds } from './transcript-rows.js';

/**
 * The failed call to go to: after the last jump while that is in sight, else from what is, and round again at the end.
 * @param {string[]} failed
 * @param {string[]} inSight
 * @param {string | undefined} last
 * @param {1 | -1} direction
 */
function nextOf(failed, inSight, last, direction) {
  const ordered = direction > 0 ? failed : failed.toReversed();
  const isAtLast = last && inSight.includes(last);
  const from = isAtLast ? last : inSight.at(direction > 0 ? 0 : -1);
  return ordered.find((id) => from && compareIds(id, from) * direction >= (isAtLast ? 1 : 0)) ?? ordered[0];
}

/**
 * The button and the keys that go from one failed call to the next, in the whole transcript.
 * @param {object} props
 * @param {string[]} props.segments The transcript's route.
 * @param {unknown} props.version Changes when there may be more.
 * @param {string} [props.current] The entry of the last jump.
 * @param {{current: HTMLElement}} props.scroller
 * @param {(entry: string) => void} props.onJump
 */
export function FailedCalls({ segments, version, current, scroller, onJump }) {
  /** @type {string[]} */
  const failed = useResource(segments.with(-1, 'failed-calls'), {}, version).data?.entries ?? [];
  /** @param {1 | -1} direction */
  const jump = (direction) => {
    // A reader who has not scrolled, or whose last jump is still on its way, has no place of their own.
    const isOnItsWay = current && !entryElement(current);
    const inSight = scroller.current.scrollTop > 0 || current ? entriesInSight(scroller.current).map(({ id }) => id) : [];
    if (failed.length) onJump(nextOf(failed, isOnItsWay ? [current] : inSight, current, direction));
  };
  useKeys({ c: () => jump(1), C: () => jump(-1) });
  const place = failed.indexOf(current ?? '') + 1;
  return failed.length > 0 && html`
    <button class="text-button failed-calls" title="Go to the next failed call (C)" onClick=${() => jump(1)}>
      <${StatusIcon} status="error" label="" />
      <span aria-live="polite">${place > 0 && `${exact(place)} of `}${plural(failed.length, 'failed call')}</span>
    </button>
  `;
}
