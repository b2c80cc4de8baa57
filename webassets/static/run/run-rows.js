// The rows of the attention list that are about the run as a whole.
import { OverlapRow } from '../files/overlap-row.js';
import { duration, moment, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { hasConcern, runLook, runWords } from '../lib/status.js';
import { useNow } from '../state/connection.js';
import { exported } from '../state/exported.js';
import { toSteps } from '../state/route.js';
import { AttentionRow } from '../ui/attention-row.js';
import { Link } from '../ui/link.js';
import { graphFileRows } from './graph-file-row.js';
import { ExpiryRow } from './keep.js';

/** Concerns that no step's row tells of, so that a row must give the run's own cause. @type {Concern[]} */
const OF_THE_WHOLE_RUN = ['failing_result', 'inconclusive_result', 'job_threw', 'logs_full'];

/** @param {{since: number}} props */
function UnseenRow({ since }) {
  const now = useNow(true);
  return html`
    <${AttentionRow} kind="unseen" look="interrupted" icon="offline" title="Out of sight"
      reason=${`Its Claude Code cannot be seen from here. The last sign of life was at ${moment(since)}, ${duration(now - since)} ago.`} />
  `;
}

/** @param {Run} run @returns {Children[]} */
export function runRows(run) {
  const resumable = run.status === 'failed' || run.status === 'stopped' || run.status === 'interrupted';
  const toResult = html`<${Link} class="chip" to=${{ view: 'result' }}>${resumable && run.source === 'claude' ? 'Details and resume' : 'See the result'}<//>`;
  return [
    run.unseen_since && html`<${UnseenRow} since=${run.unseen_since} />`,
    run.waiting && html`
      <${AttentionRow} kind="run-waiting" look="waiting" title="Waiting for you" reason=${run.waiting}>
        <span class="muted">Answer it in Claude Code</span>
      <//>
    `,
    (resumable || OF_THE_WHOLE_RUN.some((concern) => hasConcern(run, concern))) && html`
      <${AttentionRow} kind="ended" look=${runLook(run)} title="Run" reason=${run.cause || runWords(run).toLowerCase()}>
        ${run.status !== 'running' && toResult}
      <//>
    `,
    ...graphFileRows(run),
    hasConcern(run, 'unknown_verdict') && html`
      <${AttentionRow} kind="unknown-verdict" look="done" icon="info" title="Unknown verdict"
        reason=${`“${run.verdict}” counts as neither a pass nor a failure. List it under verdicts in the workflow's .viz.yaml to say which.`}>
        ${toResult}
      <//>
    `,
    hasConcern(run, 'agent_unfinished') && html`
      <${AttentionRow} kind="interrupted" look="interrupted" title=${`${plural(run.counts.interrupted ?? 0, 'agent')} did not finish`}
        reason="Still at work when the run ended">
        <${Link} class="chip" to=${toSteps({ status: 'interrupted' })}>See all<//>
      <//>
    `,
    run.overlaps && html`<${OverlapRow} overlaps=${run.overlaps} />`,
    run.expires_at && !exported && html`<${ExpiryRow} key=${run.id} run=${run} at=${run.expires_at} />`,
  ].filter(Boolean);
}
