// Keeps the tab's title and icon true to the run. It needs no rendering, so it also works in a hidden tab.
import { dotted } from '../lib/format.js';
import { runLook, runWords } from '../lib/status.js';
import { connection } from '../state/connection.js';
import { current } from '../state/current.js';
import { STATUS_SHAPES } from '../ui/status-icon.js';

/** @param {Status} look */
function iconAddress(look) {
  const colour = getComputedStyle(document.documentElement).getPropertyValue(`--${look}`) || 'gray';
  const { solid = '', line = '', mark = '', faint = '' } = STATUS_SHAPES[look] ?? STATUS_SHAPES.pending;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" class="${look}" fill="none" stroke-width="1.8"
    stroke-linecap="round" stroke-linejoin="round" style="color-scheme:light dark;color:${colour}">
    <path d="${faint}" stroke="currentColor" opacity=".35"/><path d="${solid}" fill="currentColor"/>
    <path d="${line}" stroke="currentColor"/><path d="${mark}" stroke="white"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** @returns {[title: string, look: Status]} */
function describe() {
  const { run } = current.get();
  const { state } = connection.get();
  if (state === 'unauthorized') return ['No valid token', 'skipped'];
  if (state === 'offline') return [dotted('Disconnected', run?.name), 'skipped'];
  return run ? [dotted(runWords(run), run.name), runLook(run)] : ['', 'pending'];
}

export function followTab() {
  const link = /** @type {HTMLLinkElement} */ (document.querySelector('link[rel=icon]'));
  let shown = '';
  const update = () => {
    const [words, look] = describe();
    const title = dotted(words, 'cwviz');
    if (document.title !== title) document.title = title;
    if (look !== shown) link.href = iconAddress(look);
    shown = look;
  };
  current.subscribe(update);
  connection.subscribe(update);
  update();
}
