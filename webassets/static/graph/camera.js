import { clamp } from '../lib/format.js';

/** Zooming out stops here, unless the drawing needs less to fit. */
const SMALLEST = 0.05;
const LARGEST = 2.5;
/** At this scale a card's title has 11 pixels. A graph that does not fit at it is folded, or else panned. */
export const READABLE = 0.85;
/** Seeing all of a graph is worth titles of down to 9 pixels. */
const LEAST_OPENING = 0.7;
const MARGIN = 10;
/** The buttons in the two lower corners. */
const CONTROLS = { width: 215, height: 44 };
/** This much of the drawing always stays in sight. */
const KEPT_PX = 80;

/** @typedef {{width: number, height: number}} Size */

/** The largest scale, up to 1, at which a drawing is wholly in a viewport: above its buttons, or between them. @param {Size} drawing @param {Size} viewport */
export function scaleToFit(drawing, viewport) {
  /** @param {number} side @param {number} bottom */
  const within = (side, bottom) => Math.min((viewport.width - 2 * side) / drawing.width, (viewport.height - MARGIN - bottom) / drawing.height);
  return clamp(Math.max(within(MARGIN, CONTROLS.height + 4), within(CONTROLS.width, MARGIN)), 1e-6, 1);
}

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
    const scale = clamp(this.scale * factor, Math.min(SMALLEST, scaleToFit(this.drawing, this.viewport)), LARGEST);
    this.place(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale, !pivot);
  }

  /** Shows the whole drawing. @param {boolean} glide */
  showAll(glide) {
    const { drawing, viewport } = this;
    const scale = scaleToFit(drawing, viewport);
    const [x, spare] = [(viewport.width - drawing.width * scale) / 2, viewport.height - drawing.height * scale];
    this.place(x, x < CONTROLS.width ? Math.min(spare / 2, spare - CONTROLS.height - 4) : spare / 2, scale, glide);
  }

  /** Shows the whole drawing. If it can be read so, the view is as it opens, and follows the window and the run again. */
  fit() {
    this.moved = scaleToFit(this.drawing, this.viewport) < READABLE;
    this.showAll(true);
  }

  /** Shows the whole drawing if it is nearly readable at that size, else the part around a box. @param {Box} box @param {boolean} whole */
  open(box, whole) {
    if (whole || scaleToFit(this.drawing, this.viewport) >= LEAST_OPENING) this.showAll(false);
    else this.centre(box, clamp((this.viewport.width - 2 * MARGIN) / this.drawing.width, LEAST_OPENING, READABLE), false);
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

  /** Moves up just enough to show the foot of a box, but not its head out of sight. @param {Box | undefined} box */
  raise(box) {
    if (!box) return;
    const top = this.y + box.y * this.scale;
    const rise = Math.min(top + box.height * this.scale - (this.viewport.height - CONTROLS.height), top - MARGIN);
    if (rise > 0) this.pan(0, -rise, true);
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
