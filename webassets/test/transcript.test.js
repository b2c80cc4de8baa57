import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from './browser.js';
import { compareIds, rowsOf } from '../static/agent/transcript-rows.js';
import '../static/late.js';
import { farFromChanges, hunkRows } from '../static/lib/diff-rows.js';
import { markdownParser } from '../static/state/markdown.js';
import { hasMarkup, markdownElements, showsMark } from '../static/ui/markdown-elements.js';
import { findMark } from '../static/ui/marked-text.js';

const parse = markdownParser.get();
const elementsIn = (node) => [node].flat(Infinity).flatMap((one) => (one?.type ? [one, ...elementsIn(one.props.children)] : []));
const textOf = (node) => [node].flat(Infinity).map((one) => (one?.type ? textOf(one.props.children) : one ?? '')).join('');
const drawn = (text, mark) => markdownElements(parse(text), mark);

test('Markdown keeps what only looks like markup', () => {
  for (const text of ['<b onclick="x">hi</b>', 'call __init__ in snake_case_name', '[1]: notes.txt', 'a\nb', 'main.py', '2 * 3 * 4']) {
    assert.equal(textOf(drawn(text)), text);
  }
  assert.equal(textOf(drawn('a &amp; \\*b\\*')), 'a & *b*');
  assert.deepEqual(['1. a', '3. a'].map((text) => drawn(text)[0].props.start), [1, 3]);
  assert.deepEqual(['plain\n  words', 'some `code`'].map((text) => hasMarkup(parse(text))), [false, true]);
});

test('no Markdown makes an element that loads or runs anything', () => {
  const pieces = ['[a](', '![a](', '<', '>', ')', 'javascript:x', 'data:image/png;base64,A', 'https://a.test', '//a.test', 'file:///a', 'vscode://a',
    'JAVA&#83;CRIPT:x', '<img src=x>', '\n', '\n\n', '**', '`', '```', '- ', '> ', '|a|\n|-|\n', '# ', ' "t"'];
  const tags = new Set('p blockquote ul ol li div table thead tbody tr th td em strong s a span hr pre code mark'.split(' '));
  const random = seeded(7);
  let links = 0;
  for (let i = 0; i < 3000; i++) {
    for (const { type, props } of elementsIn(drawn(Array.from({ length: 8 }, () => pieces[random(pieces.length)]).join(''), 'a'))) {
      assert.ok(tags.has(type) && !props.src && !props.style && !props.dangerouslySetInnerHTML, type);
      if (props.href) assert.match(props.href, /^(https?:\/\/|mailto:)/, `link ${links++}`);
    }
  }
  assert.ok(links > 100);
});

test('a mark is literal, ignores case, and knows when markup hides it', () => {
  assert.deepEqual([findMark('x a.(B)', 'A.(b'), findMark('axb', 'a.b'), findMark('a\n  b', 'a b'), findMark('a', ' ')], [2, -1, 0, -1]);
  assert.deepEqual(['bold', 'a **bold'].map((mark) => showsMark(parse('a **bold** word'), mark)), [true, false]);
});

test('a hunk numbers its lines, and notes the words that changed', () => {
  const rows = hunkRows({ old_start: 7, new_start: 9, lines: [' a', '-sum(total, 1)', '+sum(totals, 1)', '+new', ' b'] });
  assert.deepEqual(rows.map(({ number }) => number), [9, 8, 10, 11, 12]);
  assert.deepEqual(rows.flatMap(({ text, changed }) => (changed ? text.slice(...changed) : [])), ['total', 'totals']);
  const same = (count) => Array(count).fill(' a');
  assert.deepEqual(farFromChanges(hunkRows({ lines: [...same(10), '-a', ...same(7), '+a', ...same(10)] })), [[0, 7], [22, 29]]);
});

test('a forked agent is under the call that started it', () => {
  const call = (id, at, tool = 'Skill') => ({ kind: 'tool_call', tool, tool_id: id, at });
  const result = (id, at, agent) => ({ kind: 'tool_result', tool_id: id, at, agent_id: agent });
  const forks = Object.entries({ 'on another page': 1, returned: 11, died: 21, 'at work': 41 }).map(([id, at]) => ({ agent_id: id, started_at: at }));
  const entries = [call('a', 10), call('b', 10), result('a', 20, 'returned'), result('b', 30), call('c', 31), { kind: 'user', at: 35 },
    call('d', 40, 'Bash'), call('e', 40)];
  assert.deepEqual(rowsOf(entries, forks).map(({ fork }) => fork), ['returned', 'died', undefined, undefined, undefined, 'at work']);
});

test('ids are ordered by their numbers', () => {
  assert.deepEqual(['1.0.0', '0.100.1', '0.99.0', '0.100.0'].sort(compareIds), ['0.99.0', '0.100.0', '0.100.1', '1.0.0']);
});
