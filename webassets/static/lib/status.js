// Words and orders for statuses. The server decides every status; nothing here does.

/** Step statuses, the one that most needs a look first. @type {Status[]} */
export const WORST_FIRST = ['waiting', 'error', 'fail', 'interrupted', 'running', 'done', 'pass', 'rehearsed'];

/** @type {Record<Status, string>} */
export const STATUS_WORDS = {
  running: 'Running',
  waiting: 'Waiting',
  retry: 'Retrying',
  pass: 'Passed',
  fail: 'Failed',
  done: 'Done',
  error: 'Error',
  interrupted: 'Interrupted',
  pending: 'Pending',
  skipped: 'Skipped',
  completed: 'Completed',
  failed: 'Failed',
  stopped: 'Stopped',
  preview: 'Preview',
  rehearsed: 'Rehearsed',
};

/** @param {string} status */
export const isOpen = (status) => status === 'running' || status === 'waiting' || status === 'retry';

/** @param {Counts | null | undefined} counts */
export const countAll = (counts) => Object.values(counts ?? {}).reduce((sum, n) => sum + n, 0);

/** @param {Counts | null | undefined} counts */
export const countOpen = (counts) => (counts?.running ?? 0) + (counts?.waiting ?? 0);

/** The status whose colour and icon a run takes. One that cannot be seen does not look as if it were at work. @param {Summary | Run} run */
export function runLook(run) {
  if (run.status === 'preview') return 'rehearsal' in run ? 'rehearsed' : 'preview';
  return run.unseen_since ? 'pending' : run.outcome;
}

/** @param {Summary} run @param {Concern} concern */
export const hasConcern = (run, concern) => Boolean(run.concerns?.includes(concern));

/** How a run stands, in the server's words, with the verdict where that is what failed. @param {Summary} run */
export function runWords(run) {
  if (run.outcome === 'fail' && run.verdict && hasConcern(run, 'failing_result')) return `Completed: ${run.verdict}`;
  return run.status_text ? run.status_text[0].toUpperCase() + run.status_text.slice(1) : STATUS_WORDS[run.status] ?? 'Unreadable';
}
