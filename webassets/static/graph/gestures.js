import { clamp } from '../lib/format.js';

/** A press that moves less than this is a click. */
const DRAG_PX = 4;
const WHEEL_LINE_PX = 16;

/**
 * Lets dragging and scrolling pan, and pinching or Ctrl with the wheel zoom. Returns the function that ends that.
 * @param {HTMLElement} viewport
 * @param {import('./camera.js').Camera} camera
 * @param {() => void} onPan
 */
export function listenToGestures(viewport, camera, onPan) {
  const stop = new AbortController();
  const { signal } = stop;
  /** The pointers that are down, where each last was. @type {Map<number, Point>} */
  const pointers = new Map();
  /** @param {MouseEvent} event */
  const pointOf = (event) => {
    const box = viewport.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };

  viewport.addEventListener('pointerdown', (event) => event.button === 0 && pointers.set(event.pointerId, pointOf(event)), { signal });
  for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
    addEventListener(type, (event) => pointers.delete(event.pointerId), { signal });
  }
  viewport.addEventListener('pointermove', (event) => {
    const from = pointers.get(event.pointerId);
    if (!from) return;
    const to = pointOf(event);
    if (!viewport.hasPointerCapture(event.pointerId) && Math.hypot(to.x - from.x, to.y - from.y) < DRAG_PX) return;
    // With the pointer captured, the click that ends a drag goes to the viewport and opens no node.
    viewport.setPointerCapture(event.pointerId);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) camera.zoom(Math.hypot(to.x - other.x, to.y - other.y) / (Math.hypot(from.x - other.x, from.y - other.y) || 1), other);
    else camera.pan(to.x - from.x, to.y - from.y, false);
    pointers.set(event.pointerId, to);
    onPan();
  }, { signal });

  viewport.addEventListener('wheel', (event) => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) return camera.zoom(Math.exp(-clamp(dy, -25, 25) / 100), pointOf(event));
    if (event.shiftKey) camera.pan(-(dx || dy), 0, false);
    else camera.pan(-dx, -dy, false);
    return onPan();
  }, { signal, passive: false });

  return () => stop.abort();
}
