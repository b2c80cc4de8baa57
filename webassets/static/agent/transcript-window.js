import { createStore, useStore } from '../lib/store.js';
import { get } from '../state/api.js';
import { connection } from '../state/connection.js';
import { loadMarkdown } from '../state/markdown.js';
import { useEffect, useLayoutEffect, useMemo, useRef } from '../third_party/preact.js';

const POLL_MS = 1000;
const PAGE_ENTRIES = 50;
/** Pages beyond this many are dropped from the far end, so any transcript costs the same to show. */
const MOST_PAGES = 5;

/**
 * @typedef {object} WindowState
 * @property {Transcript[]} pages Neighbouring pages, the oldest first. Empty until the first has come.
 * @property {'opened' | 'start' | 'end' | 'earlier' | 'later' | 'grown' | 'missed'} change What last happened, which says where to scroll.
 * @property {Error & {status?: number}} [error]
 */

/** A sliding window on one agent's transcript. */
export class TranscriptWindow {
  store = createStore(/** @type {WindowState} */ ({ pages: [], change: 'opened' }));
  /** Reads run one after another, so that each starts from the cursors that the last one left. */
  queue = Promise.resolve();
  /** Entries wait for the parser, or they would change their heights under the reader. */
  markdown = loadMarkdown();
  polling = false;
  /** The id of an entry that was asked for and is not there. */
  missing = '';

  /** @param {string[]} segments The transcript's route. */
  constructor(segments) {
    this.segments = segments;
  }

  /** @param {Query} query @returns {Promise<Transcript>} */
  async page(query) {
    const [page] = await Promise.all([get(this.segments, { ...query, limit: PAGE_ENTRIES }), this.markdown]);
    return { ...page, entries: page.entries ?? [] };
  }

  /** @param {(pages: Transcript[]) => Promise<WindowState | null>} work Gives the next state, or null for no change. */
  update(work) {
    this.queue = this.queue.then(async () => {
      const state = this.store.get();
      try {
        this.store.set((await work(state.pages)) ?? state);
      } catch (error) {
        this.store.set({ ...state, change: 'opened', error: /** @type {Error} */ (error) });
      }
    });
    return this.queue;
  }

  /**
   * @param {WindowState['change']} change
   * @param {(pages: Transcript[]) => Query | null} queryOf Null reads nothing.
   * @param {(pages: Transcript[], page: Transcript) => Transcript[]} combine
   */
  read(change, queryOf, combine) {
    return this.update(async (pages) => {
      const query = queryOf(pages);
      return query && { pages: combine(pages, await this.page(query)), change };
    });
  }

  /** Moves to an entry, with a page on either side, unless it is in the window. @param {string} id */
  showAround(id) {
    /** @param {Transcript} page */
    const holdsIt = (page) => page.entries.some((entry) => entry.id === id);
    return this.update(async (pages) => {
      if (pages.some(holdsIt)) return null;
      const around = await Promise.all([this.page({ before: id }), this.page({ after: id })]).catch((error) => {
        if (error.status !== 400) throw error;
        return [];
      });
      if (around.some(holdsIt)) return { pages: around, change: 'opened' };
      this.missing = id;
      return { pages: [await this.page({})], change: 'missed' };
    });
  }

  /** @param {'opened' | 'end'} change */
  showNewest(change) {
    return this.read(change, () => ({}), (_, page) => [{ ...page, more: false }]);
  }

  showStart() {
    return this.read('start', () => ({ after: '0' }), (_, page) => [{ ...page, before: null }]);
  }

  showEarlier() {
    return this.read(
      'earlier',
      ([first]) => (first?.before ? { before: first.before } : null),
      (pages, page) => [{ ...page, more: true }, ...pages].slice(0, MOST_PAGES),
    );
  }

  showLater() {
    return this.read('later', afterLast, appended);
  }

  /**
   * Reads what was written since, if the window is at the end.
   * @param {() => boolean} isWatching Tells whether the user is at the end too. If not, a full window stays as it is and offers the rest.
   */
  async poll(isWatching) {
    if (this.polling) return;
    this.polling = true;
    await this.queue;
    const watching = isWatching();
    if (this.store.get().pages.length) {
      await this.read('grown', (pages) => (pages.at(-1)?.more ? null : afterLast(pages)), (pages, page) => {
        if (watching || pages.length < MOST_PAGES || !page.entries.length) return appended(pages, page);
        return pages.with(-1, { ...pages[pages.length - 1], more: true });
      });
      if (watching && this.store.get().change === 'grown' && this.store.get().pages.at(-1)?.more) await this.showNewest('end');
    } else {
      await this.showNewest('opened');
    }
    this.polling = false;
  }
}

/** @param {Transcript[]} pages */
const afterLast = (pages) => (pages.length ? { after: pages[pages.length - 1].after } : null);

/** Adds a page at the end. A short one, as from a live agent, joins the last. @param {Transcript[]} pages @param {Transcript} page */
function appended(pages, page) {
  const last = pages[pages.length - 1];
  if (page.entries.length && last.entries.length + page.entries.length > PAGE_ENTRIES) return [...pages, page].slice(-MOST_PAGES);
  return pages.with(-1, { ...page, before: last.before, entries: [...last.entries, ...page.entries] });
}

/**
 * A window on a transcript, which keeps up with a live agent.
 * @param {string[]} segments The transcript's route.
 * @param {object} options
 * @param {(opened: TranscriptWindow) => unknown} options.open Reads the first page.
 * @param {boolean} options.live
 * @param {Millis} [options.activeAt] Changes when the agent has written more.
 * @param {() => boolean} [options.isWatching] Tells whether the reader is at the end.
 */
export function useTranscript(segments, { open, live, activeAt, isWatching = () => false }) {
  const transcript = useMemo(() => new TranscriptWindow(segments), []);
  const { state } = useStore(connection);
  useLayoutEffect(() => void open(transcript), []);
  const sawLive = useRef(false);
  sawLive.current ||= live;
  useEffect(() => {
    if (state === 'offline') return undefined;
    const poll = () => transcript.poll(isWatching);
    if (sawLive.current || transcript.store.get().error) poll();
    // The last rows of a transcript can be written just after its step has ended, so one more look follows the end.
    const timer = (live ? setInterval : setTimeout)(() => sawLive.current && poll(), POLL_MS);
    return () => clearInterval(timer);
  }, [live, activeAt, state]);
  return { transcript, ...useStore(transcript.store) };
}
