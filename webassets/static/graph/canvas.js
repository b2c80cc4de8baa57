import { useElement, useSize } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { useLayoutEffect, useMemo, useRef, useState } from '../third_party/preact.js';
import { Camera } from './camera.js';
import { GraphControls } from './controls.js';
import { Drawing } from './drawing.js';
import { Folder } from './folder.js';
import { foldsAround } from './folding.js';
import { listenToGestures } from './gestures.js';
import { Minimap, markViewOnMinimap } from './minimap.js';
import { hasSteps } from './nodes.js';

/** The node where the run is: one that waits, else the furthest that runs. @param {Graph} graph */
function activeNode(graph) {
  const open = graph.nodes.filter((node) => hasSteps(node) && isOpen(node.status));
  return open.find((node) => node.status === 'waiting') ?? open.at(-1);
}

/** The node that most needs a look in a graph where nothing runs. @param {Graph} graph */
const troubledNode = (graph) => ['error', 'fail', 'interrupted'].map((status) => graph.nodes.find((node) => node.status === status)).find(Boolean);

/** A fold's card, or its band. @param {import('./layout.js').Layout} layout @param {string} id */
const foldBox = (layout, id) => layout.boxes.get(id) ?? layout.bands.find(({ fold }) => fold.id === id)?.box;

/** Where the spine meets the top of a fold, closed or open. @param {import('./layout.js').Layout} layout @param {string} id */
const topOf = (layout, id) => ({ x: layout.spine, y: foldBox(layout, id)?.y ?? 0 });

/**
 * The graph in a viewport that pans and zooms. It is laid out only when its shape or its folds change.
 * @param {{graph: Graph, steps: Map<string, Step[]>, at: number, selected?: string, live: boolean, inset?: boolean, rehearsal?: Rehearsal}} props
 */
export function Canvas({ graph, steps, at, selected = '', live, inset = false, rehearsal }) {
  const viewport = useElement();
  const stage = useElement();
  const size = useSize(viewport);
  const [following, setFollowing] = useState(true);
  const [pointed, setPointed] = useState(false);
  const camera = useMemo(() => new Camera((moved, glide) => {
    stage.current.classList.toggle('glide', glide);
    stage.current.style.transform = `translate(${moved.x}px, ${moved.y}px) scale(${moved.scale})`;
    markViewOnMinimap(viewport.current.parentElement, moved);
  }), []);
  const stopFollowing = () => setFollowing(false);
  useLayoutEffect(() => listenToGestures(viewport.current, camera, stopFollowing), []);

  const folder = useMemo(() => new Folder(), []);
  const [, render] = useState({});
  const layout = folder.update({
    graph, room: size, selected, rehearsal, moved: camera.moved,
    pointed: pointed || !following || at > 0 || Boolean(viewport.current?.querySelector(':focus-visible')),
  });
  /** The fold that the user has just opened or closed, and where the spine met its top in the viewport. */
  const toggled = useRef(/** @type {{id: string, x: number, y: number} | null} */ (null));
  /** @param {string} id */
  const onToggle = (id) => {
    const top = layout && topOf(layout, id);
    toggled.current = top ? { id, x: camera.x + top.x * camera.scale, y: camera.y + top.y * camera.scale } : null;
    folder.toggle(id);
    render({});
  };
  const onToggleAll = () => {
    camera.moved = false;
    folder.toggleAll(graph);
    render({});
  };

  const canFold = folder.isFolded || layout?.bands.some(({ fold }) => folder.foldable.includes(fold.id));

  const active = activeNode(graph)?.id ?? '';
  /** A node's box, or that of the closed fold that it is in. @param {string} id */
  const boxOf = (id) => (id && layout ? [id, ...foldsAround(graph, id).map((fold) => fold.id)].map((each) => layout.boxes.get(each)).find(Boolean) : undefined);
  /** @param {Box | undefined} box */
  const reveal = (box) => box && camera.reveal(box);
  useLayoutEffect(() => {
    if (!layout) return;
    camera.viewport = size;
    camera.drawing = { width: layout.width, height: layout.height };
    const kept = toggled.current;
    toggled.current = null;
    if (kept) {
      // What was clicked stays where it is, unless what it unfolds would be out of sight, and keeps the focus.
      const top = topOf(layout, kept.id);
      camera.pan(kept.x - camera.x - top.x * camera.scale, kept.y - camera.y - top.y * camera.scale, false);
      camera.raise(foldBox(layout, kept.id));
      /** @type {HTMLElement | null} */ (stage.current.querySelector(`[data-fold="${CSS.escape(kept.id)}"]`))?.focus({ preventScroll: true });
    } else if (camera.moved) {
      camera.pan(0, 0, false);
    } else {
      const box = [selected, active, troubledNode(graph)?.id ?? '', graph.entry].map(boxOf).find(Boolean);
      camera.open(box ?? { x: 0, y: 0, width: layout.width, height: 0 }, inset);
    }
  }, [layout, size]);
  useLayoutEffect(() => void reveal(boxOf(selected)), [selected, size]);
  useLayoutEffect(() => void reveal(boxOf(following && !selected ? active : '')), [active, following, graph.shape]);

  /** Tab can reach what is out of sight. @param {FocusEvent & {target: HTMLElement}} event */
  const onFocusIn = ({ target }) => target.matches(':focus-visible')
    && reveal({ x: target.offsetLeft, y: target.offsetTop, width: target.offsetWidth, height: target.offsetHeight });
  return html`
    <div class="graph-viewport" ref=${viewport} role="group" aria-label="Flowchart" onfocusin=${onFocusIn}>
      <div class="graph-stage" ref=${stage} data-narrow=${layout?.scale.narrow ? '' : undefined}
        onPointerEnter=${() => setPointed(true)} onPointerLeave=${() => setPointed(false)}>
        ${layout && html`
          <${Drawing} graph=${graph} layout=${layout} steps=${steps} at=${at} selected=${selected} live=${live} rehearsal=${rehearsal}
            foldable=${folder.foldable} onToggle=${onToggle} />
        `}
      </div>
    </div>
    ${!inset && layout && html`<${Minimap} graph=${graph} layout=${layout} room=${size} camera=${camera} onPan=${stopFollowing} rehearsal=${rehearsal} />`}
    ${!inset && html`
      <${GraphControls} camera=${camera} following=${following} onFollow=${setFollowing} rehearsed=${Boolean(rehearsal)}
        folded=${folder.isFolded} onFold=${canFold ? onToggleAll : undefined} />
    `}
  `;
}
