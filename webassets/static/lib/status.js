// Words and orders for statuses. The server decides every status; nothing here does.

/** Step statuses, the one that most needs a look first. @type {Status[]} */
export const WORST_FIRST = ['waiting', 'error', 'fail', 'interrupted', 'running', 'done', 'pass'];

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
};

/** @param {string} status */
export const isOpen = (status) => status === 'running' || status === 'waiting' || status === 'retry';

/** @param {Counts | null | undefined} counts */
export const countAll = (counts) => Object.values(counts ?? {}).reduce((sum, n) => sum + n, 0);

/** @param {Counts | null | undefined} counts */
export const countOpen = (counts) => (counts?.running ?? 0) + (counts?.waiting ?? 0);

/** The status whose colour and icon a run takes. @param {Summary} run */
export const runLook = (run) => (run.status === 'preview' ? 'preview' : run.outcome);

/** Whether a run's own result is a bad verdict. Any other verdict beside failed steps is not their cause. @param {Summary} run */
export const endedOnBadVerdict = (run) => Boolean(run.verdict && run.cause?.startsWith(`ended ${run.verdict}`));

/** A run's status in words, which never call a run that went wrong just "Completed". @param {Summary} run */
export function runWords(run) {
  if (run.outcome === 'waiting') return STATUS_WORDS.waiting;
  if (run.status !== 'completed') return STATUS_WORDS[run.status] ?? 'Unreadable';
  if (run.outcome === 'error') return 'Completed with errors';
  if (run.outcome === 'fail') return endedOnBadVerdict(run) ? `Completed: ${run.verdict}` : 'Completed with failures';
  return run.cause ? 'Completed with warnings' : STATUS_WORDS.completed;
}
