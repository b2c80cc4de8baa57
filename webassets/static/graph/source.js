import { baseName, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { Popover } from '../ui/popover.js';
import { Findings, graphFindings } from './findings.js';

/** @type {Record<string, {icon: string, title: string, about: string}>} */
const SOURCES = {
  script: { icon: 'code', title: 'From the script', about: 'This graph is read from the script, without running it.' },
  config: { icon: 'file', title: 'From a graph file', about: 'This graph is the one in the graph file.' },
  linear: { icon: 'info', title: 'From the steps seen', about: 'This graph shows only the phases and stages seen so far, in order.' },
};

/** Says where the graph came from, and why no better one could be used. @param {{run: Run}} props */
export function GraphSource({ run }) {
  const { icon, title, about } = SOURCES[run.graph_source] ?? SOURCES.linear;
  const file = run.graph_source === 'config' && run.graph_file;
  const findings = graphFindings(run);
  // The note of a refused script repeats what the rehearsal's banner says.
  const notes = [run.rehearsal?.state !== 'refused' && run.graph_note, run.retrace?.note].filter(Boolean);
  // The attention list has that file's faults in full.
  const note = run.findings?.some((finding) => finding.file) ? 'The graph file is not in use' : notes[0];
  const button = html`
    <${Icon} name=${icon} />
    <span data-graph-source=${run.graph_source}>${file ? `From ${baseName(file)}` : title}</span>
    ${note && html`<span class="muted clip">${note}</span>`}
    ${findings.length > 0 && html`<span class="badge">${plural(findings.length, run.rehearsal ? 'caveat' : 'finding')}</span>`}
  `;
  return html`
    <${Popover} id="graph-source" buttonClass="button quiet" button=${button}>
      <div class="explanation">
        <p>${about}</p>
        ${file && html`<p><code>${file}</code></p>`}
        ${notes.map((text) => html`<p>${text}</p>`)}
        <${Findings} findings=${findings} />
      </div>
    <//>
  `;
}
