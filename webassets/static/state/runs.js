import { createStore } from '../lib/store.js';
import { get } from './api.js';
import { route } from './route.js';

const PAGE_SIZE = 100;

/** The choices of the status filter, with what each asks of the server. @type {Record<string, {label: string, query: Query}>} */
export const RUN_FILTERS = {
  running: { label: 'Running', query: { status: 'running' } },
  waiting: { label: 'Waiting', query: { outcome: 'waiting' } },
  completed: { label: 'Completed', query: { status: 'completed' } },
  failed: { label: 'Failed', query: { status: 'failed' } },
  stopped: { label: 'Stopped', query: { status: 'stopped' } },
  interrupted: { label: 'Interrupted', query: { status: 'interrupted' } },
  error: { label: 'With errors', query: { outcome: 'error' } },
  fail: { label: 'With failed verdicts', query: { outcome: 'fail' } },
};

/**
 * @typedef {object} RunList
 * @property {Map<string, Summary>} runs
 * @property {string | null} next The cursor of the next page, or null once all are loaded.
 * @property {Summary[]} pageEnds The last row of each loaded page that has another after it.
 * @property {string} filter The filter that the rows answer. Empty until the first page has come.
 * @property {Error} [error]
 */

/** The rows that have been loaded for the current filter. */
export const runList = createStore(/** @type {RunList} */ ({ runs: new Map(), next: null, pageEnds: [], filter: '' }));

/** The run list's filters, as the server takes them. */
export function filterQuery() {
  const { search, state, project } = route.get();
  return { q: search.trim(), project, ...RUN_FILTERS[state]?.query };
}

/** Whether any filter is set. */
export const isFiltered = () => Object.values(filterQuery()).some(Boolean);

/** @param {Map<string, Summary>} runs @param {Summary[]} rows */
function merged(runs, rows) {
  const result = new Map(runs);
  for (const row of rows) {
    if ((row.revision ?? 0) >= (result.get(row.id)?.revision ?? 0)) result.set(row.id, row);
  }
  return result;
}

/** The first page of a query that is not the run list's, or no rows if it cannot be read. @param {Query} query @returns {Promise<Summary[]>} */
export const listRuns = (query) => get(['runs'], { ...query, limit: PAGE_SIZE }).then((page) => page.runs ?? [], () => []);

/** @param {RunPage} page */
const endOfPage = (page) => (page.next ? page.runs.slice(-1) : []);

let latestLoad = 0;
let askedFilter = '';
/** The changes that came while the first page was on its way, and may be newer than it. @type {Summary[] | undefined} */
let changedWhileLoading;

/**
 * Loads the first page.
 * @param {{keep: boolean}} options `keep` leaves the later pages in place; otherwise they may be stale and go.
 */
export async function loadRuns({ keep }) {
  latestLoad++;
  const load = latestLoad;
  const query = filterQuery();
  const filter = JSON.stringify(query);
  askedFilter = filter;
  /** @type {Summary[]} */
  const changed = [];
  changedWhileLoading = changed;
  try {
    /** @type {RunPage} */
    const page = await get(['runs'], { ...query, limit: PAGE_SIZE });
    if (load !== latestLoad) return;
    const old = runList.get();
    const pagesLoaded = old.pageEnds.length + (old.next ? 0 : 1);
    const kept = keep && old.filter === filter && page.next && pagesLoaded > 1;
    const runs = merged(kept ? old.runs : new Map(), page.runs ?? []);
    const newer = changed.filter((row) => runs.has(row.id) || !isFiltered());
    runList.set({ runs: merged(runs, newer), next: kept ? old.next : page.next, pageEnds: kept ? old.pageEnds : endOfPage(page), filter });
  } catch (error) {
    if (load === latestLoad) runList.set({ ...runList.get(), error: /** @type {Error} */ (error) });
  } finally {
    if (load === latestLoad) changedWhileLoading = undefined;
  }
}

let loadingCursor = '';

/** Loads the page after the last one. */
export async function loadMoreRuns() {
  const { next, filter } = runList.get();
  if (!next || next === loadingCursor) return;
  loadingCursor = next;
  try {
    /** @type {RunPage} */
    const page = await get(['runs'], { ...JSON.parse(filter), limit: PAGE_SIZE, cursor: next });
    const list = runList.get();
    if (list.filter !== filter || list.next !== next) return;
    runList.set({ runs: merged(list.runs, page.runs ?? []), next: page.next, pageEnds: [...list.pageEnds, ...endOfPage(page)], filter });
  } catch (error) {
    runList.set({ ...runList.get(), error: /** @type {Error} */ (error) });
  } finally {
    loadingCursor = '';
  }
}

let pendingReload = 0;

/** @param {Changes} changes */
export function changeRuns(changes) {
  const list = runList.get();
  const rows = changes.runs ?? [];
  changedWhileLoading?.push(...rows);
  const filtered = isFiltered();
  const runs = merged(list.runs, filtered ? rows.filter((row) => list.runs.has(row.id)) : rows);
  for (const id of changes.removed ?? []) runs.delete(id);
  const wanted = Object.entries(RUN_FILTERS[route.get().state]?.query ?? {});
  for (const row of rows) {
    if (wanted.some(([field, value]) => row[/** @type {keyof Summary} */ (field)] !== value)) runs.delete(row.id);
  }
  runList.set({ ...list, runs });
  if (!filtered) return;

  // Only the server knows which other runs now match, so it is asked again.
  pendingReload ||= setTimeout(() => {
    pendingReload = 0;
    loadRuns({ keep: true });
  }, 1000);
}

route.subscribe(() => {
  if (askedFilter && askedFilter !== JSON.stringify(filterQuery())) loadRuns({ keep: false });
});
