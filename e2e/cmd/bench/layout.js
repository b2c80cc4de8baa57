// Measures the graph as a tab draws it. It reads only what is on the screen, so it can judge any layout engine.
(async () => {
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const stage = document.querySelector('.graph-stage');
  // The graph has come to rest when it has been the same for a few frames.
  for (let last = '', still = 0; still < 3; await frame()) {
    const now = JSON.stringify([stage.getBoundingClientRect(), stage.style.transform, stage.childElementCount]);
    still = now === last && !stage.getAnimations().length ? still + 1 : 0;
    last = now;
  }

  const all = (selector) => [...document.querySelectorAll(selector)];
  const boxes = (selector) => all(selector).map((element) => element.getBoundingClientRect());
  const [room] = boxes('.graph-viewport');
  const controls = boxes('.graph-corner > *');
  const inside = (a) => a.left >= room.left && a.right <= room.right && a.top >= room.top && a.bottom <= room.bottom;
  const covered = (a) => controls.some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
  const { a: scale } = new DOMMatrix(stage.style.transform);
  const titles = all('.card .node-label').map((title) => parseFloat(getComputedStyle(title).fontSize) * scale);

  // A route is its two ends and the control point of each rounded corner.
  const routes = all('.edges .edge > path:first-child').map((path) => [...path.getAttribute('d').matchAll(/[MQ](\S+) ([-\d.]+)|L(\S+) ([-\d.]+)$/g)]
    .map((found) => ({ x: Number(found[1] ?? found[3]), y: Number(found[2] ?? found[4]) })));
  const stretches = routes.flatMap((points) => points.slice(1).map((to, i) => [points[i], to]));
  const between = (value, a, b) => value > Math.min(a, b) + 1 && value < Math.max(a, b) - 1;
  const upright = stretches.filter(([a, b]) => Math.abs(a.x - b.x) < 0.5);
  const level = stretches.filter(([a, b]) => Math.abs(a.y - b.y) < 0.5);
  // Edges that share a line cross another, or bend, in one place.
  const places = (points) => new Set(points.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`)).size;
  const crossings = upright.flatMap(([a, b]) => level.filter(([c, d]) => between(a.x, c.x, d.x) && between(c.y, a.y, b.y)).map(([c]) => ({ x: a.x, y: c.y })));

  const { width, height } = document.querySelector('.edges');
  return {
    inView: boxes('.graph-stage .node').every(inside),
    covered: boxes('.card').some(covered),
    title: Math.min(...titles),
    cards: all('.card:not([data-fold])').length,
    folds: all('.card[data-fold]').length,
    crossings: places(crossings),
    bends: places(routes.flatMap((points) => points.slice(1, -1))),
    area: width.baseVal.value * height.baseVal.value,
    room: room.height,
  };
})();
