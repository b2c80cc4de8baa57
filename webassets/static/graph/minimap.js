import { html } from '../lib/html.js';
import { nodeLook } from '../rehearsal/words.js';
import { callsIn, foldLook } from './fold-card.js';

/** @import { Camera } from './camera.js' */
/** @import { Layout } from './layout.js' */

const SIDES = /** @type {const} */ (['width', 'height']);
const MOST = { width: 150, height: 190 };
/** In a small viewport the map takes no more than this share of each side, so that it hides few nodes. */
const MOST_SHARE = { width: 0.14, height: 0.25 };

/**
 * Marks the part of the drawing that is in sight, and hides the map while all of it is. It is called for each move of
 * the camera, so it writes to the elements itself.
 * @param {Element | null} graph The element that holds the map.
 * @param {Camera} camera
 */
export function markViewOnMinimap(graph, { x, y, scale, viewport, drawing }) {
  const map = graph?.querySelector('.minimap');
  const sight = { x: -x / scale, y: -y / scale, width: viewport.width / scale, height: viewport.height / scale };
  map?.classList.toggle('needed', sight.x > 8 || sight.y > 8 || sight.x + sight.width < drawing.width - 8 || sight.y + sight.height < drawing.height - 8);
  for (const [name, value] of Object.entries(sight)) map?.querySelector('.minimap-sight')?.setAttribute(name, String(value));
}

/**
 * The whole graph in small, for one that does not fit. It repeats the graph, so screen readers skip it.
 * @param {{graph: Graph, layout: Layout, room: {width: number, height: number}, camera: Camera, onPan: () => void, rehearsal?: Rehearsal}} props
 */
export function Minimap({ graph, layout, room, camera, onPan, rehearsal }) {
  const scale = Math.min(...SIDES.map((side) => Math.min(MOST[side], room[side] * MOST_SHARE[side]) / layout[side]));
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const marks = layout.items.flatMap(({ item: { id, fold }, box }) => {
    const node = nodes.get(id);
    const look = fold ? foldLook(callsIn(graph, fold, nodes), rehearsal) : node && nodeLook(node, rehearsal);
    return look ? [{ id, look, box }] : [];
  });
  /** @param {PointerEvent & {currentTarget: Element}} event */
  const moveTo = (event) => {
    if (event.buttons !== 1) return;
    const box = event.currentTarget.getBoundingClientRect();
    event.currentTarget.setPointerCapture(event.pointerId);
    camera.moved = true;
    camera.centre({ x: (event.clientX - box.left) / scale, y: (event.clientY - box.top) / scale, width: 0, height: 0 }, camera.scale, false);
    onPan();
  };
  return html`
    <div class="graph-corner top-right minimap" aria-hidden="true">
      <svg viewBox=${`0 0 ${layout.width} ${layout.height}`} width=${layout.width * scale} height=${layout.height * scale}
        onPointerDown=${moveTo} onPointerMove=${moveTo}>
        ${layout.bands.map(({ fold, box }) => fold.group && html`<rect class="minimap-group" rx="12" ...${box} />`)}
        ${marks.map(({ id, look, box: { x, y, width, height } }) => html`<rect key=${id} data-look=${look} rx="10" ...${{ x, y, width, height }} />`)}
        <rect class="minimap-sight" />
      </svg>
    </div>
  `;
}
