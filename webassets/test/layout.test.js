import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from './browser.js';
import { Camera } from '../static/graph/camera.js';
import { layOut } from '../static/graph/layout.js';

const ROOM = { width: 1100, height: 700 };

/** A chain through some phases, with shortcuts and loops. */
function anyGraph(random) {
  const count = 2 + random(12);
  const groups = Array.from({ length: 1 + random(4) }, (_, i) => ({ id: `phase${i}`, label: `Phase ${i}` }));
  const nodes = Array.from({ length: count }, (_, i) => ({
    id: `n${i}`,
    label: 'x'.repeat(1 + random(60)),
    kind: ['agent', 'agent', 'agent', 'branch', 'fork'][random(5)],
    fan_out: random(4) === 0,
    group: groups[random(6) ? Math.floor((i * groups.length) / count) : random(groups.length)].id,
  }));
  const pairs = [...nodes.slice(1).map((_, i) => [i, i + 1]), ...Array.from({ length: random(4) }, () => [random(count), random(count)])];
  const edges = pairs.map(([from, to], i) => ({ id: `e${i}`, from: `n${from}`, to: `n${to}`, back: to <= from, label: random(3) ? '' : 'if so' }));
  return { groups, nodes, edges };
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

test('every node has a place of its own in the drawing, and every edge a route', () => {
  for (let seed = 1; seed <= 60; seed++) {
    const graph = anyGraph(seeded(seed));
    const layout = layOut(graph, ROOM);
    const boxes = graph.nodes.map(({ id }) => layout.nodes.get(id));
    boxes.forEach((box, i) => {
      const inside = box.x >= 0 && box.y >= 0 && box.x + box.width <= layout.width + 0.01 && box.y + box.height <= layout.height + 0.01;
      assert.ok(inside, `seed ${seed}: node ${i} is outside`);
      assert.ok(!boxes.slice(0, i).some((other) => overlap(box, other)), `seed ${seed}: node ${i} covers another`);
    });
    for (const { id } of graph.edges) assert.ok(layout.edges.get(id).points.length >= 2, `seed ${seed}: edge ${id} has no route`);
  }
});

test('phases that follow each other are bands, from the top down', () => {
  const ids = ['a', 'b'];
  const layout = layOut({
    groups: ids.map((id) => ({ id, label: id })),
    nodes: ids.map((id) => ({ id, label: id, kind: 'agent', group: id })),
    edges: [{ id: 'e', from: 'a', to: 'b' }],
  }, ROOM);
  const [first, second] = ids.map((id) => layout.groups.get(id));
  assert.deepEqual([first.form, second.form], ['row', 'row']);
  assert.ok(first.y + first.height <= second.y);
});

test('the camera zooms around its pivot and never loses the drawing', () => {
  const camera = Object.assign(new Camera(() => {}), { viewport: ROOM, drawing: { width: 2000, height: 2000 } });
  camera.zoom(2, { x: 100, y: 50 });
  assert.deepEqual([camera.x, camera.y, camera.scale], [-100, -50, 2]);
  camera.pan(1e6, -1e6, false);
  assert.ok(camera.x < ROOM.width && camera.y + 2000 * camera.scale > 0);
});
