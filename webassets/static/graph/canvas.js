import { useElement, useSize } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { useLayoutEffect, useMemo, useState } from '../third_party/preact.js';
import { Camera } from './camera.js';
import { GraphControls } from './controls.js';
import { Drawing } from './drawing.js';
import { listenToGestures } from './gestures.js';
import { layOut } from './layout.js';
import { Minimap, markViewOnMinimap } from './minimap.js';
import { hasSteps } from './nodes.js';

/** The node where the run is: one that waits, else the furthest that runs. @param {Graph} graph */
function activeNode(graph) {
  const open = graph.nodes.filter((node) => hasSteps(node) && isOpen(node.status));
  return open.find((node) => node.status === 'waiting') ?? open.at(-1);
}

/** The node that most needs a look in a graph where nothing runs. @param {Graph} graph */
const troubledNode = (graph) => ['error', 'fail', 'interrupted'].map((status) => graph.nodes.find((node) => node.status === status)).find(Boolean);

/**
 * The graph in a viewport that pans and zooms. It is laid out only when its shape changes.
 * @param {{graph: Graph, steps: Map<string, Step[]>, at: number, selected?: string, live: boolean, inset?: boolean, rehearsal?: Rehearsal}} props
 */
export function Canvas({ graph, steps, at, selected = '', live, inset = false, rehearsal }) {
  const viewport = useElement();
  const stage = useElement();
  const size = useSize(viewport);
  const [following, setFollowing] = useState(true);
  const layout = useMemo(() => (size.width ? layOut(graph, size) : null), [graph.shape, size.width > 0]);
  const camera = useMemo(() => new Camera((moved, glide) => {
    stage.current.classList.toggle('glide', glide);
    stage.current.style.transform = `translate(${moved.x}px, ${moved.y}px) scale(${moved.scale})`;
    markViewOnMinimap(viewport.current.parentElement, moved);
  }), []);
  const stopFollowing = () => setFollowing(false);
  useLayoutEffect(() => listenToGestures(viewport.current, camera, stopFollowing), []);

  const active = activeNode(graph)?.id ?? '';
  /** @param {string} id */
  const reveal = (id) => {
    const box = layout?.nodes.get(id);
    if (box) camera.reveal(box);
  };
  useLayoutEffect(() => {
    if (!layout) return;
    camera.viewport = size;
    camera.drawing = { width: layout.width, height: layout.height };
    const box = [selected, active, troubledNode(graph)?.id ?? '', graph.entry].map((id) => layout.nodes.get(id)).find(Boolean);
    if (camera.moved) camera.pan(0, 0, false);
    else camera.open(box ?? { x: 0, y: 0, width: layout.width, height: 0 }, inset);
  }, [layout, size]);
  useLayoutEffect(() => reveal(selected), [selected, size]);
  useLayoutEffect(() => reveal(following && !selected ? active : ''), [active, following, layout]);

  /** Tab can reach a node that is out of sight. @param {FocusEvent & {target: HTMLElement}} event */
  const onFocusIn = ({ target }) => target.matches(':focus-visible') && reveal(target.dataset.node ?? '');
  return html`
    <div class="graph-viewport" ref=${viewport} role="group" aria-label="Flowchart" onfocusin=${onFocusIn}>
      <div class="graph-stage" ref=${stage}>
        ${layout && html`<${Drawing} graph=${graph} layout=${layout} steps=${steps} at=${at} selected=${selected} live=${live} rehearsal=${rehearsal} />`}
      </div>
    </div>
    ${!inset && layout && html`<${Minimap} graph=${graph} layout=${layout} room=${size} camera=${camera} onPan=${stopFollowing} rehearsal=${rehearsal} />`}
    ${!inset && html`<${GraphControls} camera=${camera} following=${following} onFollow=${setFollowing} rehearsed=${Boolean(rehearsal)} />`}
  `;
}
