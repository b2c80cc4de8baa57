// Decides which changes to the rows of the run list are worth a notification.
import { hasConcern, runWords } from '../lib/status.js';

/**
 * What is worth telling of a change to a run that was running, if anything. Only the first failure is, since a fan-out
 * can have hundreds.
 * @param {Summary | undefined} before Absent for a run that is new to the page.
 * @param {Summary} after
 */
function newsOf(before, after) {
  /** @param {Concern} concern */
  const began = (concern) => hasConcern(after, concern) && !(before && hasConcern(before, concern));
  if (after.status !== 'running') return runWords(after);
  if (began('unseen')) return runWords(after);
  if (began('waits_for_user')) return 'Waiting for you';
  if (began('waits_for_limit')) return 'Waiting for a usage limit to reset';
  if (began('agent_died')) return 'An agent died';
  if (after.counts?.fail && !before?.counts?.fail) return 'An agent reported a failure';
  return '';
}

/** Remembers the last row of each run, to tell what is new in the next. */
export class NewsWatch {
  /** @type {Map<string, Summary>} */
  rows = new Map();
  /** When the server was last lost. A run that ended since then is news, even if the page never saw it running. */
  lostAt = Infinity;

  /** Takes note of the running runs among rows that are no news. @param {Iterable<Summary>} rows */
  remember(rows) {
    for (const row of rows) {
      if (row.status === 'running' && !this.rows.has(row.id)) this.rows.set(row.id, row);
    }
  }

  /** The ids of the runs that were running when last heard of. */
  running() {
    return [...this.rows.values()].filter((row) => row.status === 'running').map((row) => row.id);
  }

  /** Takes a run's latest row, and gives the news in it, or the empty string. @param {Summary} row */
  update(row) {
    const before = this.rows.get(row.id);
    this.rows.set(row.id, row);
    if (before?.status === 'running') return newsOf(before, row);
    const endedSinceLoss = (/** @type {Summary | undefined} */ run) => (run?.ended_at ?? 0) >= this.lostAt;
    return row.status === 'running' || (endedSinceLoss(row) && !endedSinceLoss(before)) ? newsOf(undefined, row) : '';
  }
}
