// Decides when a graph is folded anew. folding.js decides how.
import { READABLE, scaleToFit } from './camera.js';
import { foldables, foldsAround, foldToFit, scalesFor, urgency } from './folding.js';
import { layOut } from './layout.js';

/** @import { Folding, Room } from './folding.js' */
/** @import { Layout } from './layout.js' */

/**
 * @typedef {object} Scene
 * @property {Graph} graph
 * @property {Room} room
 * @property {string} selected
 * @property {Rehearsal} [rehearsal]
 * @property {boolean} moved The user has panned or zoomed.
 * @property {boolean} pointed The pointer or the focus is in the graph.
 */

/** @param {Scene} scene */
function urgentNodes({ graph, rehearsal }) {
  return new Map(graph.nodes.map((node) => /** @type {const} */ ([node.id, urgency(node, rehearsal)])).filter(([, need]) => need));
}

/**
 * Keeps a graph's folds and its layout. The graph is folded to fit, and again when the room changes or something in a
 * closed fold comes to need a look; but not while the user reads, nor after they have folded it themselves.
 */
export class Folder {
  /** @type {Folding | undefined} */
  folding;

  /** @type {Layout | undefined} */
  layout;

  /** The ids of the folds that can be closed. @type {string[]} */
  foldable = [];
  byUser = false;
  /** The graph has grown under the user's eyes, and is still to be folded to fit. */
  isBehind = false;
  /** What the folding was made for. */
  made = { shape: '', room: { width: 0, height: 0 }, urgent: new Map() };
  /** The node whose folds were last opened for it. */
  selected = '';
  /** What the layout was made from. */
  layoutKey = '';

  /** Returns the layout for a scene: the same object for as long as nothing has to move. @param {Scene} scene */
  update(scene) {
    const { graph, room, selected, moved, pointed } = scene;
    if (!room.width) return this.layout;
    const isFree = !selected && !moved && !this.byUser;
    if (this.made.shape !== graph.shape) this.refold(scene, !isFree || pointed);
    else if (!this.folding || (isFree && this.isOutdated(scene))) this.refold(scene, false);
    const folding = /** @type {Folding} */ (this.folding);
    if (this.byUser && !selected) {
      // The user's folds outlast a window that turns or changes size.
      const [{ narrow, width }] = scalesFor(room);
      if (narrow !== folding.scale.narrow) folding.scale = { ...folding.scale, narrow, width };
    }
    if (selected && selected !== this.selected) for (const { id } of foldsAround(graph, selected)) folding.closed.delete(id);
    this.selected = selected;

    const key = JSON.stringify([graph.shape, folding.scale, folding.crowded, [...folding.closed].sort()]);
    if (key !== this.layoutKey) this.layout = layOut(graph, folding.closed, folding.scale, folding.crowded);
    this.layoutKey = key;
    return this.layout;
  }

  /** @param {Scene} scene */
  isOutdated(scene) {
    const { room, pointed } = scene;
    const { made, folding, layout } = this;
    if (made.room.width !== room.width) return true;
    if (pointed || !folding || !layout) return false;
    // A strip that appears above the graph takes some height. That is no reason to move what can still be read whole.
    const isCramped = room.height < made.room.height && scaleToFit(layout, room) < READABLE;
    if (this.isBehind || isCramped || (folding.crowded && room.height > made.room.height)) return true;
    return folding.closed.size > 0 && [...urgentNodes(scene)].some(([id, need]) => need > (made.urgent.get(id) ?? 0) && !layout.boxes.has(id));
  }

  /** @param {Scene} scene @param {boolean} keepsFolds Whether the folds that the graph had before stay as they are. */
  refold(scene, keepsFolds) {
    const { graph, room, selected } = scene;
    const [before, known, urgent] = [this.folding, new Set(this.foldable), urgentNodes(scene)];
    const fitted = foldToFit(graph, room, selected ? new Map([...urgent, [selected, Infinity]]) : urgent);
    this.foldable = foldables(graph).map(({ id }) => id);
    this.isBehind = Boolean(before) && keepsFolds;
    this.folding = before && keepsFolds
      ? { ...fitted, scale: before.scale, closed: new Set(this.foldable.filter((id) => (known.has(id) ? before : fitted).closed.has(id))) }
      : fitted;
    this.made = { shape: graph.shape, room, urgent };
    if (!this.isBehind) this.selected = '';
  }

  get isFolded() {
    return Boolean(this.layout?.items.some(({ item }) => item.fold));
  }

  /** @param {string} id */
  toggle(id) {
    this.byUser = true;
    if (!this.folding?.closed.delete(id)) this.folding?.closed.add(id);
  }

  /** Unfolds everything; or else folds to fit; or, where everything fits, folds every phase. @param {Graph} graph */
  toggleAll(graph) {
    if (!this.folding) return;
    this.byUser = this.isFolded || !this.folding.crowded;
    if (!this.byUser) this.folding = undefined;
    else this.folding.closed = new Set(this.isFolded ? [] : foldables(graph).filter(({ group }) => group).map(({ id }) => id));
  }
}
