import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from './browser.js';
import { linesOf } from '../static/runs/grouping.js';
import { navigate } from '../static/state/route.js';
import { changeRuns, loadMoreRuns, loadRuns, runList } from '../static/state/runs.js';

/** Answers the list's requests from rows that are in the server's order. */
function serve(rows) {
  globalThis.fetch = async (address) => {
    const query = new URL(address, location).searchParams;
    const start = Number(query.get('cursor'));
    const end = start + Number(query.get('limit'));
    return Response.json({ runs: rows.slice(start, end), next: end < rows.length ? String(end) : null });
  };
}

const row = (id, fields) => ({ id, name: id, status: 'completed', project: '/shop', session_id: 's', started_at: 1, counts: {}, ...fields });
const lines = () => linesOf(runList.get(), new Set());
const shownIds = () => lines().flatMap((line) => line.run?.id ?? []);

test('a later page only adds lines at the end, and every run gets one', async () => {
  for (let seed = 1; seed <= 20; seed++) {
    const random = seeded(seed);
    const [running, projects] = [random(3) ? random(3) : 120, 1 + random(4)];
    const rows = Array.from({ length: 130 + random(300) }, (_, i) => row(`wf_${1000 + i}`, {
      status: i < running ? 'running' : 'completed',
      project: `/p${random(projects)}`,
      session_id: `s${random(9)}`,
      started_at: 1000 - Math.floor(i / 3),
    }));
    serve(rows);
    await loadRuns({ keep: false });
    changeRuns({ runs: [rows.at(-1)] }); // The stream tells of a run whose page is not loaded.
    while (runList.get().next) {
      const before = lines().map(({ key }) => key);
      await loadMoreRuns();
      assert.deepEqual(lines().slice(0, before.length).map(({ key }) => key), before, `seed ${seed}`);
    }
    assert.deepEqual(shownIds().sort(), rows.map(({ id }) => id), `seed ${seed}`);
    assert.equal(new Set(lines().map(({ key }) => key)).size, lines().length);
  }
});

test('one project has one heading, however many pages it fills', async () => {
  serve(Array.from({ length: 150 }, (_, i) => row(`wf_${i}`, { started_at: 1000 - i })));
  await loadRuns({ keep: false });
  await loadMoreRuns();
  assert.deepEqual(lines().filter(({ kind }) => kind === 'group').map(({ title, count }) => [title, count]), [['shop', 150]]);
});

test('a row that changes while its page is on the way is not overwritten by the page', async () => {
  serve([row('a', { status: 'running', revision: 1 })]);
  const loading = loadRuns({ keep: false });
  changeRuns({ runs: [row('a', { revision: 2 })] });
  await loading;
  assert.equal(runList.get().runs.get('a').status, 'completed');
});

test('only the server decides what a search finds', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  serve([row('found')]);
  navigate({ search: 'words that are in no row' });
  await loadRuns({ keep: false });
  changeRuns({ runs: [row('found', { revision: 2 }), row('other', { cause: 'words that are in no row' })] });
  assert.deepEqual(shownIds(), ['found']);
});
