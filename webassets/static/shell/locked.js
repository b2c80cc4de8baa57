import { html } from '../lib/html.js';
import { Empty } from '../ui/empty.js';

export function Locked() {
  return html`
    <main class="alone">
      <h1 class="hidden-text">cwviz</h1>
      <${Empty} state="unauthorized" icon="lock" title="This tab has no valid token">
        <p>A link from cwviz works once, and a tab that was closed or asleep during a restart has an old token. To get a new link, run:</p>
        <code class="command">cwviz-serve open</code>
      <//>
    </main>
  `;
}
