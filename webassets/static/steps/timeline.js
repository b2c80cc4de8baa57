import { actionsOnStep } from '../controls/actions.js';
import { ActionMarks, ActionRow } from '../controls/timeline-actions.js';
import { shortCost, sumCost } from '../lib/dollars.js';
import { exact, percent } from '../lib/format.js';
import { useElement } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { phaseName } from '../lib/step-words.js';
import { endOf, firstStart, spanOf } from '../lib/times.js';
import { usePresent } from '../state/current.js';
import { criticalPathNote, useCriticalPath } from '../state/profile.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { IconButton } from '../ui/icon-button.js';
import { VirtualList } from '../ui/virtual-list.js';
import { Axis } from './axis.js';
import { Concurrency } from './concurrency.js';
import { StepFilters } from './filters.js';
import { NoSteps } from './no-steps.js';
import { byPhase, selectSteps } from './selection.js';
import { useTimeWindow } from './time-window.js';
import { barStyle, TimelineRow } from './timeline-row.js';

/** @typedef {{key: string, title: string, count: number, steps: Step[], actions: Action[]}} Heading */
/** @typedef {Heading | Step | Action} Line */

const ROW_HEIGHT = 28;

/** With more actions than this their rows start closed, so that the steps stay in sight. */
const MOST_OPEN_ACTIONS = 12;

/** @param {Line} line */
function keyOf(line) {
  if ('key' in line) return line.key;
  return 'kind' in line ? `action ${line.index}` : line.index;
}

/** From the first start to the last end among some steps. @param {Step[]} steps @param {number} now */
const extentOf = (steps, now) => steps.reduce(
  ({ from, to }, step) => ({ from: Math.min(from, firstStart(step) ?? from), to: Math.max(to, endOf(step, now) ?? to) }),
  { from: Infinity, to: 0 },
);

/** @param {{run: Run, place: Route}} props */
export function Timeline({ run, place }) {
  const now = usePresent(run.status === 'running', 250);
  const [closed, setClosed] = useState(run.actions.length > MOST_OPEN_ACTIONS ? ['actions'] : []);
  const track = useElement();
  const whole = spanOf(run, now);
  const { span, zoomIn, zoomOut, fit, onWheel } = useTimeWindow(whole, track);
  const steps = selectSteps(run, place, now);
  const { actions } = run;
  const path = useCriticalPath(run);
  const critical = useMemo(() => new Set(path?.critical_path), [path]);

  /** @param {Omit<Heading, 'count'>} heading @param {Line[]} rows @returns {Line[]} */
  const section = (heading, rows) => (rows.length ? [{ ...heading, count: rows.length }, ...(closed.includes(heading.key) ? [] : rows)] : []);
  const lines = [
    ...section({ key: 'actions', title: 'Actions', steps: [], actions: closed.includes('actions') ? actions : [] }, actions),
    ...byPhase(run, steps).flatMap(([title, ofPhase]) => {
      const onNodes = actions.filter(({ node }) => node && ofPhase.some((step) => step.node === node));
      return section({ key: `phase ${title}`, title: phaseName(title), steps: ofPhase, actions: onNodes }, ofPhase);
    }),
  ];

  /** @param {Action[]} marked */
  const marks = (marked) => html`<${ActionMarks} actions=${marked} span=${span} whole=${whole} />`;
  /** @param {Line} line */
  const row = (line) => {
    if ('kind' in line) return html`<${ActionRow} run=${run} action=${line} span=${span} whole=${whole} />`;
    if ('index' in line) {
      const selected = String(line.index) === place.step;
      return html`<${TimelineRow} step=${line} span=${span} now=${now} selected=${selected} critical=${critical.has(line.index)}>
        ${marks(actionsOnStep(run, line))}
      <//>`;
    }
    const open = !closed.includes(line.key);
    const extent = extentOf(line.steps, now);
    return html`
      <button class="timeline-row timeline-phase" aria-expanded=${open}
        onClick=${() => setClosed(open ? [...closed, line.key] : closed.filter((key) => key !== line.key))}>
        <span class="cell-label">
          <${Icon} name=${open ? 'down' : 'right'} /><b class="clip">${line.title}</b><span class="muted">${exact(line.count)}</span>
        </span>
        <span class="track">
          ${extent.to >= extent.from && html`<i class="phase-bar" style=${barStyle(extent.from, extent.to, span)}></i>`}
          ${marks(line.actions)}
        </span>
        ${line.steps.length > 0 && html`<b class="cell-cost">${shortCost(sumCost(line.steps))}</b>`}
      </button>
    `;
  };
  const cursor = (Number(place.at) - span.from) / (span.to - span.from);
  return html`
    <${StepFilters} run=${run} place=${place} shown=${steps.length} sortable />
    <div class="timeline" onWheel=${onWheel}>
      <div class="timeline-row timeline-head">
        <span class="cell-label">
          <span class="toolbar">
            <${IconButton} icon="minus" label="Zoom out in time" shortcut="-" onClick=${zoomOut} />
            <${IconButton} icon="plus" label="Zoom in on time" shortcut="+" onClick=${zoomIn} />
            <${IconButton} icon="fit" label="Show the whole run" shortcut="0" onClick=${fit} />
          </span>
          ${path && critical.size > 0 && html`
            <span class="path-key muted" title=${criticalPathNote(path)}>Critical path${path.critical_path_inferred && ', inferred'}</span>
          `}
        </span>
        <span class="track" ref=${track}>
          <${Concurrency} steps=${run.steps} span=${span} now=${now} labelled />
          <${Axis} span=${span} origin=${whole.from} />
        </span>
      </div>
      ${steps.length ? html`
        <${VirtualList} label="Timeline" items=${lines} row=${row} heightOf=${() => ROW_HEIGHT} reveal=${place.step ? Number(place.step) : undefined}
          keyOf=${keyOf} />
      ` : html`<${NoSteps} run=${run} place=${place} />`}
      ${place.at && cursor >= 0 && cursor <= 1 && html`
        <div class="timeline-row timeline-cursor"><span></span><span class="track"><i style=${{ left: percent(cursor) }}></i></span></div>
      `}
    </div>
  `;
}
