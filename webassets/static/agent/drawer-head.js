import { html } from '../lib/html.js';
import { navigate, NO_DRAWER } from '../state/route.js';
import { IconButton } from '../ui/icon-button.js';
import { StatusIcon } from '../ui/status-icon.js';

/** A drawer's title, with a line under it for its children. @param {{status: Status, title: string, children?: Children}} props */
export function DrawerHead({ status, title, children }) {
  return html`
    <div class="drawer-head">
      <${StatusIcon} status=${status} />
      <h2 title=${title}>${title}</h2>
      <${IconButton} icon="close" label="Close the drawer" shortcut="Esc" onClick=${() => navigate(NO_DRAWER)} />
      ${children && html`<div class="drawer-summary">${children}</div>`}
    </div>
  `;
}
