import { exact } from '../lib/format.js';
import { boxStyle, html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { redoPreview } from '../state/redo.js';

/** What a rewind would do with the steps of a card or a fold, while its preview is open. @param {{nodes: GraphNode[], box: Box}} props */
export function RedoMark({ nodes, box }) {
  const preview = useStore(redoPreview);
  const ids = new Set(preview ? nodes.map(({ id }) => id) : []);
  const [redone, reused] = [preview?.redone, preview?.reused].map((steps) => steps?.filter((step) => ids.has(step.node)).length ?? 0);
  if (!redone && !reused) return null;
  let words = redone ? 'Runs again' : 'Reused';
  if (redone && reused) words = `${exact(redone)} of ${exact(redone + reused)} again`;
  return html`<div class="redo-mark" data-at=${nodes[0].id} data-redone=${redone > 0} style=${boxStyle(box)}><span>${words}</span></div>`;
}
