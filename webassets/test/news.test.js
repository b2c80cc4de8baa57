import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NewsWatch } from '../static/state/news.js';

const running = (...concerns) => ({ id: 'a', status: 'running', status_text: 'running', concerns });
const ended = (at) => ({ id: 'a', status: 'failed', status_text: 'failed', ended_at: at });

/** The news in each of a run's rows, for a page that lost the server at a time. */
function newsIn(rows, lostAt = Infinity) {
  const watch = Object.assign(new NewsWatch(), { lostAt });
  return rows.map((row) => watch.update(row));
}

test('each wait, the first death and the end are told once', () => {
  assert.deepEqual(
    newsIn([running(), running('waits_for_user'), running('waits_for_user'), running('agent_died'), running('agent_died'), ended(5), ended(5)]),
    ['', 'Waiting for you', '', 'An agent died', '', 'Failed', ''],
  );
});

test('a usage limit asks nothing of the user, and their own stop is no death', () => {
  assert.deepEqual(newsIn([running('waits_for_limit'), running('agent_stopped')]), ['Waiting for a usage limit to reset', '']);
});

test('a run that was never seen running is news only if it ended while the server was away', () => {
  assert.deepEqual(newsIn([ended(5)]), ['']);
  assert.deepEqual(newsIn([ended(5)], 10), ['']);
  assert.deepEqual(newsIn([ended(15), ended(15)], 10), ['Failed', '']);
  assert.deepEqual(newsIn([ended(5), ended(15)], 10), ['', 'Failed']); // It was resumed.
});
