import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { createStore, useStore } from '../lib/store.js';
import { navigate, NO_DRAWER } from '../state/route.js';
import { IconButton } from '../ui/icon-button.js';
import { StatusIcon } from '../ui/status-icon.js';

/** Whether the drawer has most of the window, as long lines of code need. */
export const drawerIsWide = createStore(false);

const toggleWidth = () => drawerIsWide.set(!drawerIsWide.get());

/** A drawer's title, with a line under it for its children. @param {{status: Status, title: string, children?: Children}} props */
export function DrawerHead({ status, title, children }) {
  const wide = useStore(drawerIsWide);
  useKeys({ w: toggleWidth });
  return html`
    <div class="drawer-head">
      <${StatusIcon} status=${status} />
      <h2 title=${title}>${title}</h2>
      <span class="toolbar">
        <${IconButton} icon="fit" label="Widen the drawer" shortcut="W" pressed=${wide} onClick=${toggleWidth} />
        <${IconButton} icon="close" label="Close the drawer" shortcut="Esc" onClick=${() => navigate(NO_DRAWER)} />
      </span>
      ${children && html`<div class="drawer-summary">${children}</div>`}
    </div>
  `;
}
