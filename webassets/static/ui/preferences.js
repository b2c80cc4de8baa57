import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { exported } from '../state/exported.js';
import { canNotify, notifications, toggleNotifications } from '../state/notifications.js';
import { showShortcuts } from '../state/panels.js';
import { toggleTheme } from '../state/theme.js';
import { IconButton } from './icon-button.js';

/** The switches that belong to the page rather than to a run. */
export function Preferences() {
  const setting = useStore(notifications);
  return html`
    <span class="toolbar">
      ${setting === 'blocked' && !exported && html`<span class="muted" role="status">Blocked by the browser</span>`}
      ${canNotify && !exported && html`
        <${IconButton} icon="bell" label="Desktop notifications" pressed=${setting === 'on'} onClick=${toggleNotifications} />
      `}
      <${IconButton} icon="theme" label="Light or dark" shortcut="T" onClick=${toggleTheme} />
      <${IconButton} icon="keyboard" label="Keyboard shortcuts" shortcut="?" onClick=${showShortcuts} />
    </span>
  `;
}
