import { useCanControl } from '../controls/act.js';
import { useElement } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { current } from '../state/current.js';
import { shortcutsShown } from '../state/panels.js';
import { useLayoutEffect } from '../third_party/preact.js';
import { IconButton } from '../ui/icon-button.js';

/** Keys, parted by spaces, with what they do. docs/page.md has the same list. */
const SHORTCUTS = {
  Runs: [['/', 'Search runs and their contents'], ['[ ]', 'Previous or next run'], ['B', 'Show or hide the run list'], ['E', 'Export']],
  Steps: [['J K', 'Next or previous step'], ['N', 'Next that needs attention'], ['S', 'Filter the steps'], ['Esc', 'Close the drawer, or leave the list']],
  Transcript: [['C', 'Next failed call'], ['Shift C', 'Previous failed call'], ['W', 'Widen the drawer']],
  'Graph and timeline': [['+ -', 'Zoom'], ['0', 'Fit'], ['← ↑ ↓ →', 'Pan'], ['F', 'Follow the active node'], ['U', 'Fold or unfold all'], ['L', 'Legend']],
  Replay: [['P', 'Play or pause'], [', .', 'Back or on a little'], ['< >', 'Previous or next failure'], ['R', 'Return to the present']],
  Page: [['1 … 7', 'Switch view'], ['T', 'Light or dark'], ['?', 'This sheet']],
};

const CONTROL_SHORTCUTS = {
  Controls: [['M', 'Write a note'], ['Ctrl Enter', 'Send it'], ['G', 'Gate the open node'], ['A', 'Approve…'], ['X', 'Stop or refuse…']],
};

export function Shortcuts() {
  return useStore(shortcutsShown) && html`<${Sheet} />`;
}

function Sheet() {
  const element = useElement();
  const dialog = () => /** @type {HTMLDialogElement} */ (element.current);
  useLayoutEffect(() => dialog().showModal(), []);
  const canControl = useCanControl(useStore(current).run);
  return html`
    <dialog ref=${element} class="sheet" aria-labelledby="sheet-title" closedby="any" onClose=${() => shortcutsShown.set(false)}>
      <div class="section-head">
        <h2 id="sheet-title">Keyboard shortcuts</h2>
        <${IconButton} icon="close" label="Close" onClick=${() => dialog().close()} />
      </div>
      <div class="sheet-columns">
        ${Object.entries({ ...SHORTCUTS, ...(canControl && CONTROL_SHORTCUTS) }).map(([title, rows]) => html`
          <div>
            <h3>${title}</h3>
            <dl>
              ${rows.map(([keys, words]) => html`
                <div><dt>${words}</dt><dd>${keys.split(' ').map((key) => (key === '…' ? key : html`<kbd>${key}</kbd>`))}</dd></div>
              `)}
            </dl>
          </div>
        `)}
      </div>
    </dialog>
  `;
}
