// The page works out nothing of the past. The server gives a run as it was at a moment, and an export holds frames of it.
import { useLatest } from '../lib/hooks.js';
import { useStore } from '../lib/store.js';
import { useLayoutEffect, useRef } from '../third_party/preact.js';
import { get } from './api.js';
import { connection } from './connection.js';
import { past, patched, withRunLists } from './current.js';
import { exported } from './exported.js';

/** The latest of an export's moments that is not after a time. @param {Replay} replay @param {number} at @returns {Run} */
export function frameAt({ first, frames = [] }, at) {
  const start = withRunLists(/** @type {Moment} */ (first));
  return frames.filter((frame) => (frame.at ?? 0) <= at).reduce((run, frame) => ({ ...patched(run, frame), at: frame.at }), start);
}

/** @param {string} id @param {number} at @param {string} slice @returns {Promise<Run>} */
async function readMoment(id, at, slice) {
  if (exported) return frameAt(await get(['runs', id, 'replay'], { slice }), at);
  return withRunLists(await get(['runs', id, 'moment'], { at, slice }));
}

/**
 * The run as it was at a time, or as it is for a time of zero. One request is on its way at a time, and the next is for
 * wherever a drag has got to by then. Until an answer comes, the last one stays up.
 * @param {Run} run
 * @param {number} at
 * @param {string} slice
 * @returns {{shown: Run, error?: Error}}
 */
export function useMoment(run, at, slice) {
  const { epoch } = useStore(connection);
  const key = at ? JSON.stringify([run.id, at, slice, run.graph.shape, run.retrace?.state, epoch]) : '';
  const wanted = useLatest({ key, id: run.id, at, slice });
  const isAsking = useRef(false);

  const ask = async () => {
    isAsking.current = true;
    for (let asked = ''; wanted.current.key && wanted.current.key !== asked;) {
      const next = wanted.current;
      asked = next.key;
      const answer = await readMoment(next.id, next.at, next.slice).then((then) => ({ run: then }), (error) => ({ error }));
      if (wanted.current.key && wanted.current.id === next.id) past.set(answer);
    }
    isAsking.current = false;
  };
  useLayoutEffect(() => {
    if (!key) past.set({});
    else if (!isAsking.current) ask();
  }, [key]);
  useLayoutEffect(() => () => {
    wanted.current.key = '';
    past.set({});
  }, []);

  const { run: then, error } = useStore(past);
  return { shown: at && then?.id === run.id ? then : run, error: at ? error : undefined };
}
