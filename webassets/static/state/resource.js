import { useThrottled } from '../lib/hooks.js';
import { useStore } from '../lib/store.js';
import { useLayoutEffect, useState } from '../third_party/preact.js';
import { get } from './api.js';
import { connection } from './connection.js';

/**
 * @template T
 * @typedef {{data?: T, error?: Error}} Resource
 */

/**
 * Reads one response, and again when `version` changes or the server comes back. What was read stays up meanwhile.
 * @param {string[] | null} segments Null reads nothing.
 * @param {Query} query
 * @param {unknown} version
 * @returns {Resource<any>}
 */
export function useResource(segments, query, version) {
  const key = JSON.stringify([segments, query]);
  const { epoch } = useStore(connection);
  const [state, setState] = useState(/** @type {Resource<unknown> & {key: string}} */ ({ key: '' }));
  useLayoutEffect(() => {
    if (!segments) return undefined;
    let wanted = true;
    get(segments, query).then(
      (data) => wanted && setState({ key, data }),
      (error) => wanted && setState((old) => ({ key, error, data: old.key === key ? old.data : undefined })),
    );
    return () => {
      wanted = false;
    };
  }, [key, version, epoch]);
  return state.key === key ? state : {};
}

/**
 * A run's script, arguments, result, logs and queue.
 * @param {Run} run
 * @param {number} [count] The length of the logs or the queue, for a component that shows those while they change.
 * @returns {Resource<Details>}
 */
export function useDetails(run, count) {
  const settled = useThrottled(count, 1000);
  // A previewed file can be saved with no change to its status or shape.
  const version = run.status === 'preview' ? run.revision : `${run.status} ${run.graph.shape} ${settled}`;
  return useResource(['runs', run.id, 'details'], {}, version);
}
