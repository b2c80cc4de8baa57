import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useState } from '../third_party/preact.js';
import { IconButton } from '../ui/icon-button.js';
import { Legend } from './legend.js';

const ZOOM_STEP = 1.25;
const PAN_STEP = 120;

/**
 * @param {object} props
 * @param {import('./camera.js').Camera} props.camera
 * @param {boolean} props.following
 * @param {(following: boolean) => void} props.onFollow
 * @param {boolean} props.rehearsed
 * @param {boolean} props.folded
 * @param {() => void} [props.onFold] Absent where nothing can be folded.
 */
export function GraphControls({ camera, following, onFollow, rehearsed, folded, onFold }) {
  const [legend, setLegend] = useState(false);
  const zoomIn = () => camera.zoom(ZOOM_STEP);
  const zoomOut = () => camera.zoom(1 / ZOOM_STEP);
  const fit = () => camera.fit();
  const toggleFollow = () => onFollow(!following);
  const toggleLegend = () => setLegend(!legend);
  /** @param {number} x @param {number} y */
  const pan = (x, y) => () => {
    camera.pan(x * PAN_STEP, y * PAN_STEP, true);
    onFollow(false);
  };
  useKeys({
    '+': zoomIn, '=': zoomIn, '-': zoomOut, 0: fit, f: toggleFollow, l: toggleLegend, u: onFold,
    ArrowLeft: pan(1, 0), ArrowRight: pan(-1, 0), ArrowUp: pan(0, 1), ArrowDown: pan(0, -1),
  });
  return html`
    <div class="graph-corner bottom-right">
      ${legend && html`<${Legend} rehearsed=${rehearsed} />`}
      <div class="toolbar floating">
        <${IconButton} icon="minus" label="Zoom out" shortcut="-" onClick=${zoomOut} />
        <${IconButton} icon="plus" label="Zoom in" shortcut="+" onClick=${zoomIn} />
        <${IconButton} icon="fit" label="Fit the graph" shortcut="0" onClick=${fit} />
        ${onFold && html`<${IconButton} icon=${folded ? 'unfold' : 'fold'} label=${folded ? 'Unfold all' : 'Fold'} shortcut="U" onClick=${onFold} />`}
        <${IconButton} icon="follow" label="Follow the active node" shortcut="F" pressed=${following} onClick=${toggleFollow} />
        <${IconButton} icon="legend" label="Legend" shortcut="L" pressed=${legend} onClick=${toggleLegend} />
      </div>
    </div>
  `;
}
