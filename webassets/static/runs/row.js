import { costWords } from '../lib/dollars.js';
import { baseName, dotted, duration, moment } from '../lib/format.js';
import { html, memo } from '../lib/html.js';
import { runLook, runWords, WORST_FIRST } from '../lib/status.js';
import { elapsed } from '../lib/times.js';
import { tokensWithUnit } from '../lib/tokens.js';
import { notePicked } from '../state/launches.js';
import { leaveRunList } from '../state/panels.js';
import { toRun } from '../state/route.js';
import { Link } from '../ui/link.js';
import { StatusCounts } from '../ui/status-counts.js';
import { StatusIcon } from '../ui/status-icon.js';
import { isExpanded } from './grouping.js';
import { PhaseProgress } from './phase-progress.js';

/** The colour of a row's cause. For a run that went on after a failure it is that of its worst step, not the run's. @param {Summary} run */
function causeLook(run) {
  if (run.outcome !== 'running' && run.outcome !== 'done') return run.outcome;
  return WORST_FIRST.find((status) => run.counts?.[status]);
}

export const RunRow = memo((/** @type {{run: Summary, selected: boolean, now: number}} */ { run, selected, now }) => {
  const running = run.status === 'running';
  const expanded = isExpanded(run);
  const cost = html`
    <span class="muted end" title=${tokensWithUnit(run) || undefined}>
      ${dotted(duration(elapsed(run, now)), run.cost_usd ? costWords(run) : tokensWithUnit(run, 'tok'))}
    </span>
  `;
  const onFollow = () => {
    notePicked(run.id);
    leaveRunList();
  };
  return html`
    <${Link} class="run-row" to=${toRun(run.id)} onFollow=${onFollow} aria-current=${selected ? 'page' : undefined}
      data-run=${run.id} data-look=${runLook(run)}>
      <${StatusIcon} status=${runLook(run)} label=${runWords(run)} />
      <span class="run-line">
        <b class="clip">${run.name || run.id}</b>
        ${!expanded && html`<${PhaseProgress} run=${run} />`}
        <span class="muted end clip" title=${running ? `${run.project}, session ${run.session_id}` : undefined}>
          ${running ? baseName(run.project) : moment(run.started_at)}
        </span>
      </span>
      ${expanded && html`
        <span class="run-line run-phase"><${PhaseProgress} run=${run} /><span class="clip">${run.phase || runWords(run)}</span>${cost}</span>
      `}
      <span class="run-line muted">
        <${StatusCounts} counts=${run.counts} />${run.kept && html`<span class="badge">Kept</span>`}${!expanded && cost}
      </span>
      ${run.cause && html`<span class="run-cause clip" data-look=${causeLook(run)} title=${run.cause}>${run.cause}</span>`}
    <//>
  `;
});
