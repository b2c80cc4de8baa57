import { readEvents } from './events.js';
import { canRenew, renewToken } from './renewal.js';

/** The most runs that one stream may follow. */
const MAX_RUNS = 32;
const RETRY_FIRST_MS = 100;
const RETRY_LAST_MS = 1000;

/** @typedef {{postMessage(message: StreamMessage): void, onmessage: ((event: MessageEvent) => void) | null}} Port */

/** @type {Map<string, Stream>} */
const streams = new Map();

/** The tabs that lost the server, until one of them is picked to tell the user what happened meanwhile. @type {Set<Port>} */
const cutOff = new Set();

/** The stream of the tabs that use a token. @param {string} token */
export function streamFor(token) {
  const stream = streams.get(token) ?? new Stream(token);
  streams.set(token, stream);
  return stream;
}

/** The stream that a tab is on, if any. @param {Port} port */
export const streamOf = (port) => [...streams.values()].find((stream) => stream.tabs.has(port));

class Stream {
  /** @type {Map<Port, TabMessage>} */
  tabs = new Map();
  /** The connection whose events are passed on. @type {AbortController | undefined} */
  active;
  /** The connection that takes over at its first event, so that the server never sees a moment with no page. @type {AbortController | undefined} */
  coming;
  /**
   * Outlasts the token, and so is never stored: any page that is later served from this port could read the browser's storage.
   * @type {RenewalKey | undefined}
   */
  renewal;
  retryMs = RETRY_FIRST_MS;
  retryTimer = 0;

  /** @param {string} token */
  constructor(token) {
    this.token = token;
  }

  /** The tabs, the one used last first. */
  byUse() {
    return [...this.tabs].sort(([, a], [, b]) => b.usedAt - a.usedAt);
  }

  /** Connects anew. The server then sends every followed run whole, which a tab that just asked for one needs. */
  async connect() {
    clearTimeout(this.retryTimer);
    this.coming?.abort();
    this.coming = undefined;
    if (!this.tabs.size) {
      this.dropActive();
      return;
    }
    const connection = new AbortController();
    this.coming = connection;
    // With no connection open, any program may have taken the port. The token is not sent until the server has proved itself.
    const token = this.renewal && !this.active ? await renewToken(this.renewal) : this.token;
    if (connection.signal.aborted) return;
    if (token && token !== this.token) {
      this.moveTabs(streamFor(token));
      return;
    }
    const end = token ? await this.read(connection) : 'offline';
    const replaced = connection.signal.aborted || (this.coming && this.coming !== connection);
    if (!replaced) this.onEnd(end);
  }

  /** Passes on a connection's events until it ends, and says how it ended. @param {AbortController} connection */
  async read(connection) {
    const runs = [...new Set(this.byUse().map(([, tab]) => tab.run).filter(Boolean))].slice(0, MAX_RUNS);
    const query = new URLSearchParams([['renewable', String(canRenew)], ...runs.map((run) => ['run', run])]);
    try {
      const response = await fetch(`/api/live?${query}`, {
        headers: { Authorization: `Bearer ${this.token}` },
        cache: 'no-store',
        signal: connection.signal,
      });
      if (response.status === 401) return 'unauthorized';
      if (response.ok && response.body) await readEvents(response.body, (event, data) => this.receive(connection, event, data));
    } catch {
      // A broken stream and one that ended are the same to the tabs.
    }
    return 'offline';
  }

  /** @param {'offline' | 'unauthorized'} end */
  onEnd(end) {
    if (this.active) this.tabs.forEach((_, port) => cutOff.add(port));
    this.dropActive();
    this.send(end, 'null');
    if (end === 'unauthorized') return;
    this.retryTimer = setTimeout(() => this.connect(), this.retryMs);
    this.retryMs = Math.min(this.retryMs * 2, RETRY_LAST_MS);
  }

  dropActive() {
    this.active?.abort();
    this.active = undefined;
  }

  /** Hands all tabs to the stream of a new token. @param {Stream} next */
  moveTabs(next) {
    this.send('token', JSON.stringify(next.token));
    this.tabs.forEach((tab, port) => next.tabs.set(port, tab));
    this.tabs.clear();
    next.renewal ??= this.renewal;
    next.connect();
  }

  /** @param {AbortController} connection @param {string} event @param {string} data */
  receive(connection, event, data) {
    if (connection === this.coming) {
      this.dropActive();
      this.active = connection;
      this.coming = undefined;
      this.retryMs = RETRY_FIRST_MS;
    }
    if (connection !== this.active) return;
    if (event === 'key') this.renewal = JSON.parse(data);
    else this.send(event, data);
  }

  /**
   * Passes an event to the tabs that it concerns. The data stays text, which is quicker to hand over than objects.
   * @param {string} event
   * @param {string} data
   */
  send(event, data) {
    const tabs = this.byUse();
    const run = tabs.length > 1 ? runOf(event, data) : undefined;
    // After a greeting the lead tells what happened while the server was away, which a tab opened since cannot know.
    const [lead] = tabs.find(([port]) => event !== 'hello' || cutOff.has(port)) ?? [];
    if (event === 'hello' && lead) cutOff.clear();
    for (const [port, tab] of tabs) {
      if (run === undefined || run === tab.run) port.postMessage({ event, data, lead: port === lead });
    }
  }
}

/** The run that an event is about, or undefined for an event for all tabs. @param {string} event @param {string} data */
function runOf(event, data) {
  if (event === 'patch') return JSON.parse(data).head.id;
  return event === 'run' || event === 'gone' ? JSON.parse(data).id : undefined;
}
