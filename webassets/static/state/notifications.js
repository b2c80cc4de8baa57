import { plural } from '../lib/format.js';
import { hasConcern } from '../lib/status.js';
import { browserStorage } from '../lib/storage.js';
import { createStore } from '../lib/store.js';
import { NewsWatch } from './news.js';
import { navigate, toRun } from './route.js';
import { listRuns } from './runs.js';

/** Browsers offer notifications only to pages from localhost or HTTPS. */
export const canNotify = 'Notification' in window && isSecureContext;

/** @returns {'on' | 'off' | 'blocked'} */
function readSetting() {
  if (!canNotify || !browserStorage.get('notify')) return 'off';
  return Notification.permission === 'granted' ? 'on' : 'blocked';
}

export const notifications = createStore(readSetting());

addEventListener('storage', () => notifications.set(readSetting()));

export async function toggleNotifications() {
  const wanted = notifications.get() === 'off';
  if (wanted) await Notification.requestPermission();
  browserStorage.set('notify', wanted ? 'on' : '');
  notifications.set(readSetting());
}

/** More notifications than this at one time are gathered into one. */
const MOST_AT_ONCE = 4;

/** A provisional failure may turn out to have been redone. It is told as it stands if no later row has come in this time. */
const PROVISIONAL_MS = 3000;

const watch = new NewsWatch();
/** The latest provisional row of each run that has one. @type {Map<string, Summary>} */
const heldBack = new Map();

/** Takes note of the running runs among rows that are no news. @param {Iterable<Summary>} rows */
export const watchRuns = (rows) => watch.remember(rows);

/** @param {string} title @param {string} body @param {string} runId The run that a click opens. */
function raise(title, body, runId) {
  new Notification(title, { body }).onclick = () => {
    window.focus();
    navigate(toRun(runId));
  };
}

/**
 * Raises a notification for each run that began to wait, had its first failure, or ended.
 * @param {Summary[]} rows
 * @param {boolean} lead Whether this is the one tab that notifies.
 */
export function notifyOf(rows, lead) {
  const settled = [];
  for (const row of rows) {
    const isHeldBack = row.provisional && Boolean(row.concerns?.length) && !hasConcern(row, 'waits_for_user');
    if (isHeldBack && !heldBack.has(row.id)) setTimeout(() => release(row.id, lead), PROVISIONAL_MS);
    if (isHeldBack) {
      heldBack.set(row.id, row);
    } else {
      heldBack.delete(row.id);
      settled.push(row);
    }
  }
  tell(settled, lead);
}

/** @param {string} id @param {boolean} lead */
function release(id, lead) {
  const row = heldBack.get(id);
  heldBack.delete(id);
  if (row) tell([row], lead);
}

/** @param {Summary[]} rows @param {boolean} lead */
function tell(rows, lead) {
  const news = rows.flatMap((row) => {
    const words = watch.update(row);
    return words ? [{ row, title: `${row.name}: ${words}` }] : [];
  });
  if (!lead || notifications.get() !== 'on') return;
  const rest = news.length > MOST_AT_ONCE ? news.splice(MOST_AT_ONCE - 1) : [];
  for (const { row, title } of news) raise(title, row.cause ?? '', row.id);
  if (rest.length) raise(`News of ${plural(rest.length, 'more run')}`, rest.map(({ title }) => title).join('\n'), rest[0].row.id);
}

/**
 * Notifies of what happened while the server was away, whatever the run list is filtered by.
 * It gives the runs that were launched or resumed in that time and still run, the newest first.
 * @param {number} lostAt
 * @param {boolean} lead
 */
export async function notifyOfMissed(lostAt, lead) {
  watch.lostAt = lostAt;
  const known = new Map(watch.rows);
  const newest = await listRuns({});
  const older = watch.running().filter((id) => !newest.some((row) => row.id === id));
  const found = await Promise.all(older.map(async (id) => (await listRuns({ q: id })).filter((row) => row.id === id)));
  const rows = [...newest, ...found.flat()];
  // Where the stream has given a row meanwhile, that one has been told and may be newer.
  notifyOf(rows.filter((row) => watch.rows.get(row.id) === known.get(row.id)), lead);
  return rows.filter((row) => row.status === 'running' && known.get(row.id)?.status !== 'running');
}
