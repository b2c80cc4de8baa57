import { request } from '../state/api.js';
import { exported } from '../state/exported.js';
import { useEffect, useRef, useState } from '../third_party/preact.js';
import { readEvents } from '../worker/events.js';
import { searchExport } from './in-export.js';

/** A search starts once typing has paused for this long. */
const PAUSE_MS = 200;

/**
 * @typedef {{q: string, run: string, project: string, order: string, limit: number}} SearchQuery
 * @typedef {Found & {text: string, state: 'searching' | 'done' | 'stopped', error?: Error}} Search `text` is what the hits are of.
 */

/** @param {SearchQuery} query @param {AbortSignal} signal @param {(found: Found) => void} onFound */
async function stream(query, signal, onFound) {
  const { body } = await request(['search'], { ...query, labels: 'true' }, { signal });
  let done = false;
  if (body) {
    await readEvents(body, (event, data) => {
      done = event === 'done';
      onFound(JSON.parse(data));
    });
  }
  if (!done) throw new Error('The server stopped answering.');
}

/**
 * Searches whenever the query changes, and cancels the search before. Its hits stay up until the next has something to say.
 * @param {SearchQuery} query
 * @returns {{search: Search, stop: () => void, repeat: () => void}}
 */
export function useSearch(query) {
  const [search, setSearch] = useState(/** @type {Search} */ ({ hits: [], more: false, runs: 0, text: '', state: 'searching' }));
  const [round, setRound] = useState(0);
  const stop = useRef(() => {});
  useEffect(() => {
    const cancel = new AbortController();
    /** @type {Search} */
    let own = { hits: [], more: false, runs: 0, text: query.q, state: 'searching' };
    /** @param {Partial<Search>} news */
    const show = (news) => {
      own = { ...own, ...news, hits: [...own.hits, ...(news.hits ?? [])] };
      if (!cancel.signal.aborted) setSearch(own);
    };
    setSearch((old) => ({ ...old, runs: 0, state: 'searching', error: undefined }));
    const timer = setTimeout(() => {
      (exported ? searchExport : stream)(query, cancel.signal, show).then(() => show({ state: 'done' }), (error) => show({ state: 'stopped', error }));
    }, PAUSE_MS);
    const end = () => {
      clearTimeout(timer);
      cancel.abort();
    };
    stop.current = () => {
      show({ state: 'stopped' });
      end();
    };
    return end;
  }, [JSON.stringify(query), round]);
  return { search, stop: () => stop.current(), repeat: () => setRound(round + 1) };
}
