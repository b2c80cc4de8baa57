import { createStore } from '../lib/store.js';
import { useEffect, useState } from '../third_party/preact.js';
import { exported } from './exported.js';

/**
 * @typedef {object} Connection
 * @property {'connecting' | 'live' | 'offline' | 'unauthorized'} state
 * @property {number} epoch Rises each time that the stream comes back, so that components fetch their data again.
 * @property {Hello} [hello]
 * @property {number} skew How far the server's clock is ahead of this one.
 * @property {number} [lostAt] When the stream broke, by the server's clock.
 */

export const connection = createStore(/** @type {Connection} */ ({ state: 'connecting', epoch: 0, skew: 0 }));

/** The server's time. It stands still while the stream is down, since the page cannot know that anything is still running. */
export function serverNow() {
  const { lostAt, skew } = connection.get();
  return lostAt ?? Date.now() + skew;
}

/** Stops the clock at the last moment that an exported run knows of. @param {Run} run */
export function stopClock(run) {
  const times = run.steps.map((step) => step.ended_at ?? step.active_at ?? step.started_at ?? 0);
  connection.set({ ...connection.get(), lostAt: times.reduce((a, b) => Math.max(a, b), run.started_at ?? 0) });
}

/**
 * The server's time, with a new render each `ms` while something is running and the tab is seen.
 * @param {boolean} ticking
 * @param {number} [ms]
 */
export function useNow(ticking, ms = 1000) {
  const [, tick] = useState({});
  useEffect(() => {
    if (!ticking || exported) return undefined;
    const timer = setInterval(() => document.hidden || tick({}), ms);
    return () => clearInterval(timer);
  }, [ticking, ms]);
  return serverNow();
}
