import { baseName, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';

/** The graph files that apply to a run and could not be used, each with all its faults. @param {Run} run */
export function graphFileRows({ findings = [] }) {
  return [...Map.groupBy(findings.filter(({ file }) => file), ({ file = '' }) => file)].map(([file, faults]) => html`
    <li key=${file} class="graph-file-faults" data-attention="graph-file" data-look="fail">
      <p>
        <${Icon} name="file" /><b title=${file}>${baseName(file)} is not in use.</b>
        ${` It has ${plural(faults.length, 'fault')}, so the run is shown without its graph and its verdict rules.`}
      </p>
      ${faults.map(({ line, message, code }) => html`<p>${!!line && html`<b>Line ${line}</b>`} ${message} <code class="muted">${code}</code></p>`)}
    </li>
  `);
}
