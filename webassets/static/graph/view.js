import { plural, timeOfDay } from '../lib/format.js';
import { html } from '../lib/html.js';
import { isUnmapped } from '../lib/step-words.js';
import { navigate, toSteps } from '../state/route.js';
import { Empty } from '../ui/empty.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { Select } from '../ui/select.js';
import { Canvas } from './canvas.js';
import { Findings, graphFindings } from './findings.js';
import { hasSteps } from './nodes.js';
import { useShownGraph } from './shown.js';
import { GraphSource } from './source.js';
import { Squares } from './squares.js';

/** @param {{run: Run, place: Route, inset?: boolean}} props An inset graph stands above the timeline, whole and with no controls. */
export function GraphView({ run, place, inset }) {
  const { graph, steps, at, error } = useShownGraph(run, place);
  if (!graph.nodes.some(hasSteps) && !run.steps.length) return html`<${NoGraph} run=${run} />`;

  const slices = run.graph.slices ?? [];
  const unmapped = steps.get('')?.filter(isUnmapped) ?? [];
  const selected = place.node || (place.step ? run.steps[Number(place.step)]?.node : '');
  return html`
    <div class="graph" data-inset=${inset ? '' : undefined} data-preview=${run.status === 'preview' ? '' : undefined}>
      <${Canvas} graph=${graph} steps=${steps} at=${at} selected=${selected} live=${run.status === 'running'} inset=${inset}
        rehearsal=${run.rehearsal} />
      <div class="graph-corner top-left">
        ${at > 0 && html`<span class="replay-mark">As it was at ${timeOfDay(at)}</span>`}
        ${error && html`<${Pending} what="this state of the graph" error=${error} />`}
      </div>
      ${!inset && html`
        <div class="graph-corner bottom-left">
          ${unmapped.length > 0 && html`
            <div class="unmapped">
              <${Link} to=${toSteps({ status: 'unmapped' })}>${plural(unmapped.length, 'unmapped step')}<//>
              <span class="muted">${unmapped.length === 1 ? 'It matches' : 'They match'} no node of this graph.</span>
              <${Squares} steps=${unmapped} width=${200} />
            </div>
          `}
          ${(slices.length > 1 || place.slice) && html`
            <${Select} label="Slice" value=${place.slice} options=${[['', 'All slices'], ...slices.map((slice) => [slice, slice])]}
              onChange=${(/** @type {string} */ slice) => navigate({ slice })} />
          `}
          <${GraphSource} run=${run} />
        </div>
      `}
    </div>
  `;
}

/** @param {{run: Run}} props */
function NoGraph({ run }) {
  const preview = run.status === 'preview';
  let next = 'The graph grows here as agents start.';
  if (run.status !== 'running') next = preview ? 'Mend the file and save it, and it is drawn here.' : 'The run ended before any agent started.';
  return html`
    <${Empty} state="no-graph" icon="flow" title=${preview ? 'This file cannot be drawn' : 'Nothing to draw'}>
      ${run.graph_note && !run.findings?.length && html`<p>${run.graph_note}</p>`}
      <${Findings} findings=${graphFindings(run)} />
      <p>${next}</p>
    <//>
  `;
}
