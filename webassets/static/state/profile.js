import { useThrottled } from '../lib/hooks.js';
import { useRunNow } from './current.js';
import { useResource } from './resource.js';

/** @typedef {import('./resource.js').Resource<Profile>} ProfileResource */

/** A live run is asked again at most this often, and a large one less often. @param {Run} run */
const usePacedRevision = (run) => useThrottled(run.revision, 1000 + run.steps.length * 2);

/** Where a run's dollars and time went. @param {Run} run @returns {ProfileResource} */
export function useProfile(run) {
  const everyMs = 10_000;
  // An agent's time runs on while it writes nothing.
  const tick = Math.floor(useRunNow(run.status === 'running', everyMs) / everyMs);
  return useResource(['runs', run.id, 'profile'], {}, `${usePacedRevision(run)} ${run.status === 'running' && tick}`);
}

/** @param {Run} run @returns {CriticalPath | undefined} */
export const useCriticalPath = (run) => useResource(['runs', run.id, 'critical-path'], {}, usePacedRevision(run)).data;

/** How a critical path is known. @param {CriticalPath} path */
export const criticalPathNote = (path) => (path.critical_path_inferred
  ? 'The critical path is inferred from the order of starts and ends, as no retrace proves what each agent waited for.'
  : 'The critical path is the chain of agents that decided when the run ended: each waited for the one before.');
