import assert from 'node:assert/strict';
import { test } from 'node:test';
import './browser.js';
import { columnsOfList } from '../static/lib/cells.js';
import { projectNames } from '../static/lib/projects.js';
import { filterRows, sortRows } from '../static/results/rows.js';
import { readChoices } from '../static/state/result-links.js';

const table = {
  columns: [{ name: 'severity', tally: { values: [{ value: 'high' }, { value: 'low' }] } }, { name: 'at' }],
  rows: [['low', 10], ['high', 9], [null, null], ['Hard to say.', 'x10'], ['HIGH', 'x9'], ['high', 1]].map((cells, step) => (
    { step, agent: `job:${step}`, status: 'done', cells, uncounted: step === 5 ? 'done again later' : undefined }
  )),
};
const stepsOf = (rows) => rows.map(({ step }) => step);

test('a count keeps the rows that it counted', () => {
  const kept = (choices, text = '') => stepsOf(filterRows(table, choices, text));
  assert.deepEqual(kept([['severity', 'high']]), [1, 4]);
  assert.deepEqual(kept([['severity', 'low'], ['severity', null]]), [0, 2]);
  assert.deepEqual(kept([['severity', true]]), [3]);
  assert.deepEqual(kept([['severity', 'high']], ' X9'), [4]);
  assert.deepEqual(kept([['gone', 'high']]), []);
  for (const typed of ['', '{', 'null', '7', '[1, null]']) assert.deepEqual(readChoices(typed), []);
});

test('rows sort by tally, number and text, with empty cells last', () => {
  const sorted = (order) => stepsOf(sortRows(table.columns, table.rows, order));
  assert.deepEqual(sorted('severity'), [1, 4, 5, 0, 3, 2]);
  assert.deepEqual(sorted('at'), [5, 1, 0, 4, 3, 2]);
  assert.deepEqual(sorted('!at'), [0, 1, 5, 3, 4, 2]);
});

test('only a list of like objects is a table', () => {
  assert.deepEqual(columnsOfList([{ a: 1 }, { a: 2, b: 3 }]), ['a', 'b']);
  for (const value of [[{ a: 1 }], [{ a: 1 }, null], [[1], [2]], [{}, {}], [{ a: 1 }, { b: 1 }, { c: 1 }], { a: 1 }]) assert.equal(columnsOfList(value), null);
});

test('projects with one name get different ones', () => {
  const names = projectNames(['/a/x/app', '/b/x/app', '/c/app', '/app', '/c/lib', 'C:\\c\\lib', '']);
  assert.deepEqual(Object.fromEntries(names), {
    '/a/x/app': 'app (a/x)', '/b/x/app': 'app (b/x)', '/c/app': 'app (c)', '/app': '/app', '/c/lib': '/c/lib', 'C:\\c\\lib': 'lib (C:/c)', '': '',
  });
});
