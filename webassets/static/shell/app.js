import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { Sidebar } from '../runs/sidebar.js';
import { ExportSidebar } from '../search/export-sidebar.js';
import { Hits } from '../search/hits.js';
import { connection } from '../state/connection.js';
import { exported } from '../state/exported.js';
import { leaveRunList, showShortcuts, sidebarShown, extrasShown, toggleSidebar } from '../state/panels.js';
import { toggleTheme } from '../state/theme.js';
import { Locked } from './locked.js';
import { Main } from './main.js';
import { Shortcuts } from './shortcuts.js';

/** @param {KeyboardEvent} event */
function leaveOnEscape(event) {
  if (event.key !== 'Escape' || event.defaultPrevented) return;
  event.preventDefault();
  leaveRunList();
}

export function App() {
  const { state } = useStore(connection);
  const withSidebar = useStore(sidebarShown);
  const filled = useStore(extrasShown);
  useKeys({ '?': showShortcuts, t: toggleTheme, b: toggleSidebar });
  if (state === 'unauthorized') return html`<${Locked} />`;
  return html`
    <div class="app" data-sidebar=${withSidebar ? '' : undefined} data-connection=${exported ? 'export' : state}>
      <nav class="sidebar" aria-label=${exported ? 'Search' : 'Runs'} tabindex="-1" hidden=${!withSidebar} onKeyDown=${leaveOnEscape}>
        <button class="button skip" onClick=${leaveRunList}>Skip to the run</button>
        ${exported ? html`<${ExportSidebar} />` : filled && html`<${Sidebar} shown=${withSidebar} /><${Hits} />`}
      </nav>
      ${withSidebar && html`<div class="scrim" onClick=${toggleSidebar}></div>`}
      <${Main} />
      <${Shortcuts} />
    </div>
  `;
}
