import { CapButton } from '../controls/cap.js';
import { shortCost, whichPrices, whyCostAtLeast } from '../lib/dollars.js';
import { baseName, duration, exact, moment, timeOfDay } from '../lib/format.js';
import { html } from '../lib/html.js';
import { countAll, runLook, runWords } from '../lib/status.js';
import { elapsed } from '../lib/times.js';
import { rateWords, shortTokens, WHY_AT_LEAST } from '../lib/tokens.js';
import { useRunNow } from '../state/current.js';
import { exported } from '../state/exported.js';
import { toggleSearch, toggleSidebar } from '../state/panels.js';
import { NO_DRAWER, toRun, toSteps } from '../state/route.js';
import { Facts } from '../ui/facts.js';
import { IconButton } from '../ui/icon-button.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Preferences } from '../ui/preferences.js';
import { StatusCounts } from '../ui/status-counts.js';
import { StatusIcon } from '../ui/status-icon.js';
import { StatusPill } from '../ui/status-pill.js';
import { ExportMenu } from './export-menu.js';

/** @param {{run: Run}} props */
function Cost({ run }) {
  return html`
    <span title=${[whyCostAtLeast(run), whichPrices(run)].filter(Boolean).join(' ')}>${shortCost(run)}</span>
    <${CapButton} run=${run} />
    ${run.unpriced && html`<span class="muted clip" title=${run.unpriced.join(', ')}>no price for ${run.unpriced.join(', ')}</span>`}
  `;
}

/** What a running run has to go, and what its script said last. @param {{run: Run}} props */
function Progress({ run }) {
  // An exported copy would go on promising the same for ever.
  const forecast = !exported && run.forecast;
  if (!forecast && !run.last_log) return null;
  return html`
    <p class="run-progress">
      ${forecast && html`<span class="forecast" title=${forecast.note}>${forecast.text}</span>`}
      ${run.last_log && html`<${Link} class="last-log clip muted" to=${{ view: 'result' }} title="The script's latest log line">${run.last_log}<//>`}
    </p>
  `;
}

/** @param {{run: Run}} props */
export function RunHeader({ run }) {
  const running = run.status === 'running';
  const now = useRunNow(running);
  const look = runLook(run);
  const counted = countAll(run.counts);
  const replaced = run.steps.length - counted;
  /** @type {[string, Children][]} */
  const facts = run.status === 'preview' ? [[`File, ${run.rehearsal ? 'drawn and rehearsed' : 'drawn'} again when it is saved`, run.graph_file]] : [
    ['Agents', html`
      ${exact(counted)}<${StatusCounts} counts=${run.counts} />
      ${!!run.queued && html`<span class="muted">and ${exact(run.queued)} queued</span>`}
      ${replaced > 0 && html`<${Link} class="muted" to=${toSteps({ status: 'replaced' })}>and ${exact(replaced)} replaced<//>`}
    `],
    ['Phase', run.phase && html`
      <span class="clip">${run.phase}</span>${!!run.phase_count && html`<span class="muted">${run.phase_number} of ${run.phase_count}</span>`}
    `],
    ['As it was at', !!run.at && html`<span class="past-time">${timeOfDay(run.at)}</span>`],
    [running ? 'Elapsed' : 'Duration', !run.at && duration(elapsed(run, now))],
    ['Tokens', run.source === 'claude' && html`
      ${run.tokens ? html`<span title=${run.tokens_at_least && WHY_AT_LEAST}>${shortTokens(run)}</span>` : html`<span class="muted">counting…</span>`}
      ${rateWords(run) && html`<span class="muted">${rateWords(run)} a minute</span>`}
    `],
    ['Cost', (shortCost(run) || run.controls) && html`<${Cost} run=${run} />`],
    ['Started', moment(run.started_at)],
    ['Rewound from', run.rewound_from && html`<${Link} class="clip" to=${toRun(run.rewound_from)}>${run.rewound_from}<//>`],
    ['Last seen', moment(run.unseen_since ?? null)],
    ['Project', run.project && html`<span class="clip" title=${run.project}>${baseName(run.project)}</span>`],
  ];
  return html`
    <header class="run-header" data-run-status=${run.status}>
      <div class="run-title">
        ${exported
    ? html`<${IconButton} icon="search" label="Search this run" shortcut="/" onClick=${toggleSearch} />`
    : html`<${IconButton} icon="sidebar" label="Run list" shortcut="B" onClick=${toggleSidebar} />`}
        <${StatusIcon} status=${look} label="" />
        <h1 class="clip" title=${run.name}>${run.name || run.id}</h1>
        <span role="status"><${StatusPill} status=${look}>${runWords(run)}<//></span>
        <span class="run-description clip" title=${run.description}>${run.description}</span>
        ${!exported && run.status !== 'preview' && html`
          <${Link} class="icon-button" to=${{ ...NO_DRAWER, view: 'compare', at: '' }} aria-label="Compare runs" title="Compare runs">
            <${Icon} name="compare" />
          <//>
        `}
        ${exported ? html`<span class="badge">Exported copy</span><${Preferences} />` : html`<${ExportMenu} run=${run} />`}
      </div>
      <${Facts} rows=${facts} />
      ${running && html`<${Progress} run=${run} />`}
    </header>
  `;
}
