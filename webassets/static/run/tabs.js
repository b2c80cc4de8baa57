import { exact } from '../lib/format.js';
import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { navigate } from '../state/route.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';

const VIEWS = [
  { id: '', label: 'Graph', icon: 'flow', previewed: true },
  { id: 'timeline', label: 'Timeline', icon: 'timeline' },
  { id: 'steps', label: 'Steps', icon: 'table', rehearsed: true },
  { id: 'result', label: 'Results', icon: 'file', rehearsed: true },
  { id: 'files', label: 'Files', icon: 'diff' },
  { id: 'cost', label: 'Cost', icon: 'tokens' },
  { id: 'script', label: 'Script', icon: 'code', previewed: true },
];

/** The views that a run has. @param {Run} run */
export const viewsOf = (run) => VIEWS.filter(({ previewed, rehearsed }) => run.status !== 'preview' || previewed || (rehearsed && run.rehearsal));

/** @param {{run: Run, view: string}} props */
export function Tabs({ run, view }) {
  const views = viewsOf(run);
  useKeys(Object.fromEntries(views.map(({ id }, i) => [i + 1, () => navigate({ view: id })])));
  return html`
    <div class="tabs" role="navigation" aria-label="Views">
      ${views.map(({ id, label, icon }) => html`
        <${Link} key=${id} to=${{ view: id }} aria-current=${id === view ? 'page' : undefined} data-tab=${id || 'graph'}>
          <${Icon} name=${icon} />${label}${id === 'steps' && html`<span class="badge">${exact(run.steps.length)}</span>`}
        <//>
      `)}
    </div>
  `;
}
