import { useEffect, useRef, useState } from '../third_party/preact.js';

/** Most rehearsals end well within this time. */
const HOLD_MS = 700;

/**
 * The run to show. A save empties a preview's steps and findings until its next rehearsal ends. So that the page does not
 * blink, nor an open prompt lose its place, the last ones stay up for a moment. A graph of another shape never waits.
 * @param {Run} run
 * @returns {Run}
 */
export function useSteadyRehearsal(run) {
  const pending = run.rehearsal?.state === 'pending';
  const last = useRef(/** @type {Run | null} */ (null));
  const [, renderAgain] = useState({});
  useEffect(() => {
    if (!pending) return undefined;
    const timer = setTimeout(() => {
      last.current = null;
      renderAgain({});
    }, HOLD_MS);
    return () => clearTimeout(timer);
  }, [pending]);

  if (!pending) last.current = run.rehearsal ? run : null;
  if (!pending || !last.current) return run;
  const { steps, rehearsal, revision, graph } = last.current;
  return { ...run, steps, rehearsal, revision, graph: graph.shape === run.graph.shape ? graph : run.graph };
}
