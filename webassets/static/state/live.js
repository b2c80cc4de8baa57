// Connects this tab to the live stream, and hands each event to the state that it changes.
import { beforeFrame, delay } from '../lib/frames.js';
import { connection, serverNow } from './connection.js';
import { current, patchRun, showRun } from './current.js';
import { onLaunch } from './launches.js';
import { notifyOf, notifyOfMissed, watchRuns } from './notifications.js';
import { route } from './route.js';
import { changeRuns, isFiltered, listRuns, loadRuns, runList } from './runs.js';
import { shareToken, token, tryOtherToken } from './session.js';

const WORKER = '/static/stream-worker.js';
const WORKER_RETRY_MS = 1000;
const LIST_MS = 150;

/** @param {Hello} hello @param {boolean} lead */
async function onHello(hello, lead) {
  const old = connection.get();
  const unbroken = old.state === 'live' && old.hello?.instance === hello.instance;
  const epoch = old.epoch + (unbroken || old.state === 'connecting' ? 0 : 1);
  connection.set({ state: 'live', epoch, hello, skew: Number(hello.now) - Date.now() });
  shareToken(hello.read_only);
  await Promise.all([loadRuns({ keep: unbroken }), old.hello && old.lostAt && catchUp(old.lostAt, lead)]);
  // A filtered list may hide running runs, whose ends are notified all the same.
  watchRuns(isFiltered() && !unbroken ? await listRuns({ status: 'running' }) : runList.get().runs.values());
}

/** Does what the events would have done that were missed while the server was away. @param {number} lostAt @param {boolean} lead */
async function catchUp(lostAt, lead) {
  const [launched] = await notifyOfMissed(lostAt, lead);
  if (launched) onLaunch(launched.id, lead);
}

/** @param {'offline' | 'unauthorized'} state */
function onLost(state) {
  if (connection.get().state !== state) connection.set({ ...connection.get(), state, lostAt: serverNow() });
}

/** @type {Record<string, ((data: any, lead: boolean) => void) | undefined>} */
const handlers = {
  hello: onHello,
  offline: () => onLost('offline'),
  unauthorized: () => tryOtherToken() || onLost('unauthorized'),
  token: token.set,
  runs(/** @type {Changes} */ changes, lead) {
    changeRuns(changes);
    notifyOf(changes.runs ?? [], lead);
  },
  run: (run) => run.id === route.get().run && showRun(run),
  patch: patchRun,
  gone: ({ id }) => id === route.get().run && current.set({ gone: true }),
  launch: ({ id }, lead) => onLaunch(id, lead),
};

/** A busy run changes faster than anyone reads. These events are gathered, each kind until its wait is over. */
const BATCHES = new Map([
  ['patch', { wait: beforeFrame, messages: /** @type {StreamMessage[]} */ ([]) }],
  ['runs', { wait: () => delay(LIST_MS), messages: [] }],
]);

/** @param {StreamMessage} message */
const apply = ({ event, data, lead }) => handlers[event]?.(JSON.parse(data), lead);

/**
 * A hidden tab applies each event at once: its timers may be held back for a minute, and its title must stay true.
 * @param {MessageEvent<StreamMessage>} event
 */
function onMessage({ data: message }) {
  const batch = document.hidden ? undefined : BATCHES.get(message.event);
  if (!batch) {
    for (const { messages } of BATCHES.values()) messages.splice(0).forEach(apply);
    apply(message);
    return;
  }
  batch.messages.push(message);
  if (batch.messages.length === 1) batch.wait().then(() => batch.messages.splice(0).forEach(apply));
}

export function goLive() {
  /** @type {MessagePort | Worker} */
  let port;
  let usedAt = document.hidden ? 0 : Date.now();
  const tell = () => {
    if (token.get()) port.postMessage({ token: token.get(), run: route.get().run, usedAt });
    else onLost('unauthorized');
  };
  const startWorker = () => {
    const worker = 'SharedWorker' in window ? new SharedWorker(WORKER) : new Worker(WORKER);
    port = 'port' in worker ? worker.port : worker;
    port.onmessage = onMessage;
    // The server can go away between the page's script and the worker's.
    worker.onerror = () => {
      onLost('offline');
      setTimeout(startWorker, WORKER_RETRY_MS);
    };
    tell();
  };
  const onUse = () => {
    if (!document.hidden) usedAt = Date.now();
    tell();
  };

  let followed = route.get().run;
  route.subscribe(({ run }) => {
    if (run === followed) return;
    followed = run;
    tell();
  });
  token.subscribe(tell);
  addEventListener('focus', onUse);
  document.addEventListener('visibilitychange', () => document.hidden || onUse());
  addEventListener('pageshow', (event) => event.persisted && onUse());
  addEventListener('pagehide', () => port.postMessage(null));
  startWorker();
}
