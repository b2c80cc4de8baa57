import assert from 'node:assert/strict';
import { test } from 'node:test';
import './browser.js';
import { runWords } from '../static/lib/status.js';
import { elapsed, stepTime } from '../static/lib/times.js';
import { rateWords, shortTokens, sumTokens, tokensWithUnit } from '../static/lib/tokens.js';
import { callsByLine } from '../static/run/margin.js';
import { groupsOf } from '../static/run/step-groups.js';
import { current, patchRun, showRun } from '../static/state/current.js';
import { frameAt } from '../static/state/past.js';

const used = (output, atLeast) => ({ tokens: { input: 0, output, cache_read: 0, cache_write: 0 }, tokens_at_least: atLeast });

test('a lower bound is marked, and unknown use is never zero', () => {
  assert.deepEqual([{ tokens: null }, used(0), used(1200), used(1200, true), used(0, true)].map(shortTokens), ['', '0', '1.2k', '≥1.2k', 'unknown']);
  assert.deepEqual([used(3460), used(3460, true), used(999_600), used(999_600, true)].map(shortTokens), ['3.5k', '≥3.4k', '1M', '≥999k']);
  assert.equal(tokensWithUnit(used(0, true)), 'tokens unknown');
  assert.equal(shortTokens(sumTokens([used(5), used(0, true)])), '≥5');
  assert.equal(rateWords({ ...used(5, true), status: 'running', tokens_per_minute: 0 }), '');
});

test("a step's time is the server's, and grows only while the step is at work", () => {
  const step = { started_at: 9000, ended_at: 9324, active_at: 9300, duration_ms: 8400 };
  assert.equal(stepTime({ ...step, status: 'pass' }, 10_000), 8400);
  assert.equal(stepTime({ ...step, status: 'running' }, 10_000), 9100);
  assert.equal(stepTime({ ...step, status: 'waiting', waits_until: 99_000 }, 10_000), 8400);
  assert.equal(stepTime({ status: 'error' }, 10_000), null);
  assert.equal(elapsed({ status: 'running', started_at: 1000, unseen_since: 3000 }, 10_000), 2000);
});

test("a run's words come from its fields, not from its cause", () => {
  const run = { status: 'completed', outcome: 'fail', status_text: 'completed with failures', verdict: 'BLOCKED', cause: 'ended BLOCKED' };
  assert.equal(runWords(run), 'Completed with failures');
  assert.equal(runWords({ ...run, cause: '', concerns: ['failing_result'] }), 'Completed: BLOCKED');
});

test('steps that need a look are grouped by what the user can do', () => {
  const groups = groupsOf([
    { attention: 'error', cause: 'overloaded' },
    { attention: 'error', cause: 'overloaded' },
    { attention: 'error', cause: 'stopped', by_user: true },
    { attention: 'waiting', waits_until: 1 },
    { attention: 'waiting', held: true },
    {},
  ]);
  assert.deepEqual(groups.map(({ title }) => title), ['1 at a usage limit', '2 agents died', '1 stopped by you']);
});

test('an export shows its latest frame up to a moment', () => {
  const first = { id: 'a', at: 10, steps: [{ index: 0, status: 'running' }], graph: {} };
  const frames = [[20, 'error'], [30, 'running']].map(([at, status]) => ({ at, head: { id: 'a' }, steps: [{ index: 0, status }] }));
  const shown = [5, 25, 30].map((at) => frameAt({ first, frames }, at)).map(({ at, steps }) => [at, steps[0].status]);
  assert.deepEqual(shown, [[10, 'running'], [20, 'error'], [30, 'running']]);
});

test("the margin shows a line's failure among its other calls, and takes no line from a graph file", () => {
  const nodes = ['fail', 'running', 'pass'].map((status) => ({ id: status, kind: 'agent', line: 4, status }));
  const steps = [{ index: 0, line: 7, status: 'fail', superseded: true }, { index: 1, label: 'test', line: 7, status: 'pass' }];
  const margin = (origin) => [...callsByLine({ graph: { nodes }, steps, ...origin })].map(([line, calls]) => [line, calls[0].status]);
  assert.deepEqual(margin({ graph_source: 'script' }), [[4, 'fail']]);
  assert.deepEqual(margin({ graph_source: 'script', graph_file: 'old.viz.yaml' }), [[7, 'pass']]);
  assert.deepEqual(margin({ graph_source: 'config' }), [[7, 'pass']]);
});

test('a patch changes what it names, and keeps the other objects', () => {
  const steps = [{ index: 0 }, { index: 1, status: 'running' }];
  showRun({ id: 'a', steps, graph: { nodes: [{ id: 'n', status: 'running' }] } });
  patchRun({ head: { id: 'other' }, steps: [{ index: 0, status: 'fail' }] });
  patchRun({ head: { id: 'a' }, steps: [{ index: 1, status: 'pass' }, { index: 2 }], nodes: [{ id: 'n', status: 'pass' }] });
  const { run } = current.get();
  assert.equal(run.steps[0], steps[0]);
  assert.deepEqual([run.steps.length, run.steps[1].status, run.graph.nodes[0].status], [3, 'pass', 'pass']);
});
