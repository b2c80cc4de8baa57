import { clamp } from '../lib/format.js';

const SMALLEST = 0.05;
const LARGEST = 2.5;
/** Below this scale a card cannot be read, so a graph opens larger and is panned instead. */
export const READABLE = 0.66;
const OPENING_SCALE = 0.85;
const MARGIN = 20;
/** This much of the drawing always stays in sight. */
const KEPT_PX = 80;

/** Pans and zooms a drawing inside a viewport. It writes one transform and renders nothing, so moving is cheap. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  viewport = { width: 0, height: 0 };
  drawing = { width: 1, height: 1 };
  /** Set once the user has panned or zoomed. From then on a new layout or window size does not reset the view. */
  moved = false;

  /** @param {(camera: Camera, glide: boolean) => void} apply */
  constructor(apply) {
    this.apply = apply;
  }

  /** @param {number} x @param {number} y @param {number} scale @param {boolean} glide */
  place(x, y, scale, glide) {
    this.scale = scale;
    this.x = Math.round(clamp(x, KEPT_PX - this.drawing.width * scale, this.viewport.width - KEPT_PX));
    this.y = Math.round(clamp(y, KEPT_PX - this.drawing.height * scale, this.viewport.height - KEPT_PX));
    this.apply(this, glide);
  }

  /** @param {number} dx @param {number} dy @param {boolean} glide */
  pan(dx, dy, glide) {
    this.moved = true;
    this.place(this.x + dx, this.y + dy, this.scale, glide);
  }

  /** @param {number} factor @param {Point} [pivot] The point of the viewport that stays in place; its middle by default. */
  zoom(factor, pivot) {
    this.moved = true;
    const { x, y } = pivot ?? { x: this.viewport.width / 2, y: this.viewport.height / 2 };
    const scale = clamp(this.scale * factor, SMALLEST, LARGEST);
    this.place(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale, !pivot);
  }

  /** The scales at which the drawing's width and its height fit. */
  scalesToFit() {
    const { viewport, drawing } = this;
    return [(viewport.width - 2 * MARGIN) / drawing.width, (viewport.height - 2 * MARGIN) / drawing.height];
  }

  scaleToFit() {
    return clamp(Math.min(...this.scalesToFit()), SMALLEST, 1);
  }

  fit() {
    this.moved = true;
    this.centre({ x: 0, y: 0, ...this.drawing }, this.scaleToFit(), true);
  }

  /** Shows the whole drawing if it is readable at that size, else the part around a box. @param {Box} box @param {boolean} whole */
  open(box, whole) {
    const fitting = this.scaleToFit();
    const oneWay = Math.max(...this.scalesToFit());
    const partial = oneWay >= READABLE ? Math.min(oneWay, OPENING_SCALE) : OPENING_SCALE;
    this.centre(box, whole || fitting >= READABLE ? fitting : partial, false);
  }

  /** Brings a box to the middle, as far as that shows no empty room. @param {Box} box @param {number} scale @param {boolean} glide */
  centre(box, scale, glide) {
    /** @param {number} middle @param {number} size @param {number} room */
    const offset = (middle, size, room) => (size * scale <= room - MARGIN
      ? (room - size * scale) / 2
      : clamp(room / 2 - middle * scale, room - size * scale - MARGIN, MARGIN));
    const x = offset(box.x + box.width / 2, this.drawing.width, this.viewport.width);
    this.place(x, offset(box.y + box.height / 2, this.drawing.height, this.viewport.height), scale, glide);
  }

  /** Moves only if a box is not wholly in sight. @param {Box} box */
  reveal(box) {
    const left = this.x + box.x * this.scale;
    const up = this.y + box.y * this.scale;
    const { width, height } = this.viewport;
    const inSight = left >= 0 && up >= 0 && left + box.width * this.scale <= width && up + box.height * this.scale <= height;
    if (!inSight) this.centre(box, this.scale, true);
  }
}
