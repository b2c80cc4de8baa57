import { useThrottled } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useLayoutEffect, useMemo, useState } from '../third_party/preact.js';
import { Section } from '../ui/section.js';
import { FailedCalls } from './failed-calls.js';
import { entriesInSight, keepPlace } from './scrolling.js';
import { TranscriptEntries } from './transcript-entries.js';
import { usePagesSoFar } from './transcript-past.js';
import { Remark } from './transcript-remark.js';
import { useTranscript } from './transcript-window.js';

/** Someone this close to the end is watching it, and is carried along as it grows. */
const NEAR_END_PX = 40;
const RECOUNT_MS = 1000;

/**
 * @param {object} props
 * @param {string} props.runId
 * @param {string} props.agent
 * @param {boolean} props.live
 * @param {Millis} [props.activeAt] Changes when the agent has written more.
 * @param {number} [props.toolErrors] Changes when a call has failed.
 * @param {string} props.entry The entry that the address names, if any.
 * @param {string} props.mark The text to mark in it.
 * @param {{current: HTMLElement}} props.scroller The element that scrolls the transcript.
 */
export function TranscriptView({ runId, agent, live, activeAt, toolErrors, entry, mark, scroller }) {
  const addressed = useMemo(() => (entry ? { entry, mark } : undefined), [entry, mark]);
  const [jump, setJump] = useState(/** @type {{entry: string, from: unknown} | null} */ (null));
  const target = jump && jump.from === addressed ? jump : addressed;

  const isWatching = () => {
    // The drawer may have been closed while a read was on its way.
    const { scrollHeight, scrollTop, clientHeight } = scroller.current ?? {};
    return scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  };
  const { transcript, pages: read, change, error } = useTranscript(['runs', runId, 'agents', agent, 'transcript'], {
    live, activeAt, isWatching, open: (opened) => (target ? undefined : opened.showNewest('opened')),
  });
  const pages = usePagesSoFar(transcript, read);
  useLayoutEffect(() => void (target && transcript.showAround(target.entry)), [target]);

  // These are read while the page still shows the entries from before the change.
  const wasWatching = useMemo(() => change === 'grown' && isWatching(), [pages]);
  const wasInSight = useMemo(() => (change === 'earlier' || change === 'later' ? entriesInSight(scroller.current) : []), [pages]);
  useLayoutEffect(() => {
    keepPlace(scroller.current, wasInSight);
    if (change === 'start' || change === 'missed') scroller.current.querySelector('[data-section=Transcript]')?.scrollIntoView();
    if (change === 'end' || wasWatching) scroller.current.scrollTop = scroller.current.scrollHeight;
  }, [pages]);

  const entries = pages.flatMap((page) => page.entries);
  const version = useThrottled(`${live} ${toolErrors} ${live && entries.findLast((some) => some.is_error)?.id}`, RECOUNT_MS);
  const actions = pages.length > 0 && html`
    <span class="folds">
      <${FailedCalls} segments=${transcript.segments} version=${version} current=${target?.entry} scroller=${scroller}
        onJump=${(/** @type {string} */ id) => setJump({ entry: id, from: addressed })} />
      ${(pages[0].before || pages.at(-1)?.more || live || entries.length > 12) && html`
        <button class="text-button" onClick=${() => transcript.showStart()}>Start</button>
        <button class="text-button" onClick=${() => transcript.showNewest('end')}>${live ? 'Follow' : 'End'}</button>
      `}
    </span>
  `;
  return html`
    <${Section} title="Transcript" actions=${actions}>
      ${target?.entry === transcript.missing && html`<p class="note" role="status">The entry that the address names is not in this transcript.</p>`}
      <${TranscriptEntries} transcript=${transcript} pages=${pages} live=${live} target=${target} />
      <${Remark} pages=${pages} live=${live} error=${error} />
    <//>
  `;
}
