import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { toggleSidebar } from '../state/panels.js';
import { NO_LIST_FILTERS, route, toRun } from '../state/route.js';
import { isFiltered, runList } from '../state/runs.js';
import { Empty } from '../ui/empty.js';
import { IconButton } from '../ui/icon-button.js';
import { Link } from '../ui/link.js';

/** Says why no run is shown, and what to do. @param {{gone?: boolean, offline: boolean}} props */
export function NoRun({ gone, offline }) {
  return html`
    <div class="bare-bar">
      <${IconButton} icon="sidebar" label="Run list" shortcut="B" onClick=${toggleSidebar} />
      <h1 class="hidden-text">No run is open</h1>
    </div>
    <${Reason} gone=${gone} offline=${offline} />
  `;
}

/** @param {{gone?: boolean, offline: boolean}} props */
function Reason({ gone, offline }) {
  const { run, workflow } = useStore(route);
  const list = useStore(runList);
  const newest = html`<${Link} class="button" to=${{ ...toRun(''), ...NO_LIST_FILTERS }}>Open the newest run<//>`;
  if (offline) {
    return html`
      <${Empty} state="offline" icon="offline" title="The server is not answering">
        <p>The page keeps trying. To start the server again, run:</p>
        <code class="command">cwviz-serve open</code>
      <//>
    `;
  }
  const row = list.runs.get(run);
  if (gone && row && !row.status) {
    return html`<${Empty} state="unreadable" icon="file" title="This run cannot be read"><p>${row.cause}</p>${newest}<//>`;
  }
  if (gone) {
    return html`
      <${Empty} state="gone" icon="file" title="This run is not here">
        <p>The server has no run <code>${run}</code>.</p>
        <p>Claude Code deletes a run after 30 days. Posted runs and previews last only as long as the server. Export a run to keep it.</p>
        ${newest}
      <//>
    `;
  }
  if (run || !list.filter || (list.runs.size && !workflow)) {
    return html`
      <div class="delayed alone">
        <${Empty} state="loading" icon="clock" title="Loading…">
          <p>${list.error?.message ?? 'If this takes long, see debug.log in the state folder.'}</p>
        <//>
      </div>
    `;
  }
  if (workflow || isFiltered()) {
    return html`
      <${Empty} state="no-match" icon="search" title=${workflow ? `No run of ${workflow} yet` : 'No run matches'}>
        <p>A run that does will open here when it starts.</p>
        ${newest}
      <//>
    `;
  }
  return html`
    <${Empty} state="empty" icon="flow" title="No runs yet">
      <p>Start a workflow in Claude Code and it appears here. To see one now, run:</p>
      <code class="command">cwviz-serve demo</code>
    <//>
  `;
}
