import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from './browser.js';
import { Camera, READABLE, scaleToFit } from '../static/graph/camera.js';
import { Folder } from '../static/graph/folder.js';
import { foldables, foldToFit, scalesFor } from '../static/graph/folding.js';
import { layOut } from '../static/graph/layout.js';

const ROOM = { width: 1100, height: 700 };
const PHONE = { width: 390, height: 600 };

/** Rows as the server gives them, in phases, with shortcuts, loops, retries and exits. */
function anyGraph(random) {
  const rows = Array.from({ length: 1 + random(12) }, (_, row) => Array.from({ length: random(3) ? 1 : 1 + random(6) }, (__, i) => `n${row}-${i}`));
  const nodes = rows.flat().map((id) => ({
    id, label: 'x'.repeat(1 + random(60)), kind: ['agent', 'agent', 'agent', 'branch', 'fork'][random(5)], fan_out: random(4) === 0,
  }));
  const edges = [];
  const add = (from, to, more) => edges.push({ id: `e${edges.length}`, from, to, label: random(3) ? '' : 'if so', ...more });
  const pick = (row) => rows[row][random(rows[row].length)];
  const spine = rows.flatMap((_, row) => (row % (rows.length - 1) && !random(6) ? [] : pick(row)));
  spine.slice(1).forEach((id, i) => add(spine[i], id));
  rows.forEach((ids, row) => ids.forEach((id) => {
    if (row > 0 && !spine.includes(id)) add(pick(row - 1), id);
    if (row > 1 && !random(4)) add(pick(random(row)), id);
    if (row > 0 && !random(8)) add(id, pick(random(row)), { back: true });
    if (!random(8)) add(id, id, { back: true, form: 'retry' });
    if (!random(5)) add(id, `end${random(2)}`, { form: 'exit' });
  }));
  const folds = [];
  for (let from = 0, to; from < rows.length; from = to) {
    to = Math.min(rows.length, from + 1 + random(4));
    folds.push({ id: `fold:${from}`, label: 'Phase', group: random(4) ? `g${from}` : '', from, to });
    if (to - from > 1 && !random(3)) folds.push({ id: `fold:${from}:inner`, parent: `fold:${from}`, label: 'Child', group: 'child', from: from + 1, to });
  }
  return { rows, spine, folds, edges, nodes: [...nodes, ...['end0', 'end1'].map((id) => ({ id, label: 'Gave up', kind: 'terminal', terminal: true }))] };
}

const overlap = (a, b, slack = 0) => a.x + slack < b.x + b.width && b.x + slack < a.x + a.width && a.y + slack < b.y + b.height && b.y + slack < a.y + a.height;
const spanOf = (a, b) => ({ x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) });

/** Calls back with many graphs, each laid out at some scale with some folds closed. */
function forAnyLayout(check) {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const graph = anyGraph(random);
    const closed = new Set(foldables(graph).filter(() => !random(4)).map(({ id }) => id));
    const layout = layOut(graph, closed, scalesFor(random(3) ? ROOM : PHONE)[random(4)], true);
    check(layout, (holds, fault) => assert.ok(holds, `seed ${seed}: ${fault}`), graph);
  }
}

const solidsOf = (layout) => layout.items.flatMap(({ item, box, tags }) => (item.cells ? [] : [box, ...tags.map((tag) => tag.box)]));

test('every card, tag and caption has a place of its own in the drawing', () => forAnyLayout((layout, expect) => {
  const boxes = [...solidsOf(layout), ...layout.lines.flatMap(({ caption }) => caption ?? [])];
  boxes.forEach((box, i) => {
    expect(box.x >= 0 && box.y >= 0 && box.x + box.width <= layout.width && box.y + box.height <= layout.height, `box ${i} is outside`);
    expect(!boxes.slice(0, i).some((other) => overlap(box, other, 2)), `box ${i} covers another`);
  });
}));

test('every line joins its ends at right angles, and passes through nothing', () => forAnyLayout((layout, expect) => {
  for (const { link, points } of layout.lines) {
    for (const [id, point] of [[link.from, points[0]], [link.to, points.at(-1)]]) {
      expect(overlap(layout.boxes.get(id), spanOf(point, point), -0.1), `${link.id} misses ${id}`);
    }
    for (const stretch of points.slice(1).map((point, i) => spanOf(points[i], point))) {
      expect(!stretch.width || !stretch.height, `${link.id} is slanted`);
      expect(!solidsOf(layout).some((box) => overlap(box, stretch, 0.5)), `${link.id} passes through a box`);
    }
  }
}));

test('the spine is one straight line down, and a band holds its own rows only', () => forAnyLayout((layout, expect, graph) => {
  const spine = layout.items.filter(({ item, box }) => item.onSpine && (item.cells || box.form !== 'brief'));
  for (const { item, box } of layout.scale.narrow ? [] : spine) expect(box.x + box.width / 2 === layout.spine, `${item.id} is off the spine`);
  for (const { fold, box } of layout.bands.filter((band) => band.fold.group)) {
    for (const { item, box: card } of layout.items.filter((placed) => placed.item.node)) {
      expect(overlap(box, card) === graph.rows.slice(fold.from, fold.to).flat().includes(item.id), `${item.id} and ${fold.id}`);
    }
  }
}));

test("on a phone a band's title begins past the lines that run beside the cards", () => {
  const graph = phases(2);
  graph.edges.push(...['n3', 'n4', 'n5'].map((to) => ({ id: to, from: 'n0', to })));
  const layout = layOut(graph, new Set(), scalesFor(PHONE)[1], false);
  const left = layout.boxes.get('n0').x;
  assert.ok(layout.lines.some(({ points }) => points.some(({ x }) => x < left)));
  for (const { box, indent } of layout.bands) assert.equal(box.x + indent, left);
});

/** A line of calls in phases of three. */
function phases(count) {
  const ids = Array.from({ length: 3 * count }, (_, i) => `n${i}`);
  return {
    shape: String(count),
    rows: ids.map((id) => [id]),
    spine: ids,
    nodes: ids.map((id) => ({ id, label: id, kind: 'agent' })),
    edges: ids.slice(1).map((to, i) => ({ id: `e${i}`, from: ids[i], to })),
    folds: Array.from({ length: count }, (_, i) => ({ id: `fold:${i}`, group: `g${i}`, from: 3 * i, to: 3 * i + 3 })),
  };
}

test('cards get smaller before anything is folded', () => {
  const [small, larger] = [2, 5].map((count) => foldToFit(phases(count), ROOM, new Map()));
  assert.deepEqual([small.scale.tight, small.closed.size, larger.scale.tight, larger.closed.size], [false, 0, true, 0]);
});

test('as much is unfolded as can be read whole, the urgent first', () => {
  const graph = phases(10);
  for (const room of [ROOM, PHONE]) {
    const { closed, scale } = foldToFit(graph, room, new Map([['n25', 1]]));
    const fit = (some) => scaleToFit(layOut(graph, some, scale, true), room);
    assert.ok(!closed.has('fold:8') && fit(closed) >= READABLE);
    for (const id of closed) assert.ok(fit(new Set([...closed].filter((other) => other !== id))) < READABLE, `${id} would fit`);
  }
});

/** A scene with ten phases, in which one node is running. */
function sceneAt(running, more) {
  const graph = phases(more?.phases ?? 10);
  graph.nodes.find(({ id }) => id === running).status = 'running';
  return { graph, room: ROOM, selected: '', moved: false, pointed: false, ...more };
}

test('folds follow the run, but not while the user reads', () => {
  for (const reading of [{ pointed: true }, { moved: true }, { selected: 'n1', room: { ...ROOM, width: 500 } }]) {
    const folder = new Folder();
    const first = folder.update(sceneAt('n0'));
    assert.equal(folder.update(sceneAt('n28', reading)), first);
    assert.ok(folder.update(sceneAt('n28')).boxes.has('n28'));
  }
});

test("the user's folds outlast the run's progress, a graph that grows and a narrower window", () => {
  const folder = new Folder();
  folder.update(sceneAt('n0'));
  folder.toggle('fold:0');
  folder.toggle('fold:7');
  for (const scene of [sceneAt('n1'), sceneAt('n1', { phases: 11 }), sceneAt('n1', { room: PHONE })]) {
    const layout = folder.update(scene);
    assert.ok(layout.boxes.has('fold:0') && layout.boxes.has('n22'));
    assert.equal(layout.scale.narrow, scene.room === PHONE);
  }
});

test('Fit fits a drawing of any size', () => {
  const camera = Object.assign(new Camera(() => {}), { viewport: PHONE, drawing: { width: 500, height: 90000 } });
  camera.fit();
  assert.ok(camera.y >= 0 && camera.y + 90000 * camera.scale <= PHONE.height);
});

test('the camera zooms around its pivot and never loses the drawing', () => {
  const camera = Object.assign(new Camera(() => {}), { viewport: ROOM, drawing: { width: 2000, height: 2000 } });
  camera.zoom(2, { x: 100, y: 50 });
  assert.deepEqual([camera.x, camera.y, camera.scale], [-100, -50, 2]);
  camera.pan(1e6, -1e6, false);
  assert.ok(camera.x < ROOM.width && camera.y + 2000 * camera.scale > 0);
});
