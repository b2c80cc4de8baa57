import { saveFile } from '../lib/download.js';
import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { request } from '../state/api.js';
import { useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Popover } from '../ui/popover.js';
import { KeepChoice } from './keep.js';

const CHOICES = [
  { title: 'Offline page', about: 'Graph, timeline, prompts and results in one file', ending: 'html', query: { format: 'html' } },
  {
    title: 'Offline page with transcripts',
    about: 'Transcripts may hold source code and secrets',
    ending: 'html',
    query: { format: 'html', transcripts: 'true' },
    needsRun: true,
  },
  { title: 'Markdown summary', about: 'Outcome, cost, graph and faults, for a pull request', ending: 'md', query: { format: 'md' }, needsRun: true },
  {
    title: 'Markdown summary with results',
    about: 'Adds what the script and its agents returned',
    ending: 'md',
    query: { format: 'md', results: 'true' },
    needsRun: true,
  },
  { title: 'Mermaid', about: 'The graph with its statuses, for GitHub', ending: 'mmd', query: { format: 'mermaid' } },
  { title: 'JSON', about: 'The run and its steps', ending: 'json', query: { format: 'json' } },
  { title: 'OpenTelemetry', about: 'A trace in OTLP/JSON', ending: 'otlp.json', query: { format: 'otlp' }, needsRun: true },
];

/**
 * Fetches the file and then saves it, since a plain link would put the token in the download history.
 * @param {Run} run
 * @param {(typeof CHOICES)[number]} choice
 */
async function download(run, choice) {
  const response = await request(['runs', run.id, 'export'], choice.query);
  saveFile(await response.blob(), `${run.name}-${run.id}.${choice.ending}`);
}

/** @param {{run: Run}} props */
export function ExportMenu({ run }) {
  const [progress, setProgress] = useState('');
  useKeys({
    e() {
      const button = document.getElementById('export-menu');
      button?.focus();
      button?.click();
    },
  });

  /** @param {(typeof CHOICES)[number]} choice */
  const save = async (choice) => {
    setProgress('Preparing the file…');
    try {
      await download(run, choice);
      setProgress('');
      document.getElementById('export-menu-panel')?.hidePopover();
    } catch (error) {
      setProgress(`The export failed: ${/** @type {Error} */ (error).message}`);
    }
  };
  const choices = CHOICES.filter(({ needsRun }) => !needsRun || run.status !== 'preview');
  return html`
    <${Popover} id="export-menu" button=${html`<${Icon} name="download" />Export`}>
      <div class="menu">
        ${choices.map((choice) => html`<button onClick=${() => save(choice)}><b>${choice.title}</b><span class="muted">${choice.about}</span></button>`)}
        <${KeepChoice} key=${run.id} run=${run} />
        ${progress && html`<p class="note" role="status">${progress}</p>`}
      </div>
    <//>
  `;
}
