import { ComparePage } from '../compare/page.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { RunPage } from '../run/page.js';
import { connection } from '../state/connection.js';
import { current } from '../state/current.js';
import { exported } from '../state/exported.js';
import { route } from '../state/route.js';
import { useErrorBoundary, useLayoutEffect } from '../third_party/preact.js';
import { Empty } from '../ui/empty.js';
import { LaunchOffer } from './launch-offer.js';
import { NoRun } from './no-run.js';

export function Main() {
  const { run, gone } = useStore(current);
  const { state } = useStore(connection);
  const { view } = useStore(route);
  // A run that cannot be drawn must not take the run list with it.
  const [failure, recover] = useErrorBoundary((error) => reportError(error));
  useLayoutEffect(() => failure && recover(), [run?.id]);

  let body = html`<${NoRun} gone=${gone} offline=${state === 'offline'} />`;
  const comparing = view === 'compare' && !exported && run?.status !== 'preview';
  if (run) body = html`<${comparing ? ComparePage : RunPage} key=${run.id} run=${run} />`;
  if (failure) {
    body = html`
      <${Empty} state="broken" icon="info" title="This run could not be shown">
        <p>${String(failure)}</p>
        <p>Reload the page, or read the run with <code>cwviz-serve show</code>.</p>
      <//>
    `;
  }
  return html`
    <main class="main" tabindex="-1">
      ${run && state === 'offline' && html`
        <p class="banner" role="status" data-state="offline">
          <b>Disconnected.</b> This is the last that was heard. The page comes back when the server does; <code>cwviz-serve open</code> starts it.
        </p>
      `}
      ${body}
      <${LaunchOffer} />
    </main>
  `;
}
