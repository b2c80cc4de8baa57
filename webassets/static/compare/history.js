import { costWords, shortCost } from '../lib/dollars.js';
import { dotted, duration, moment, percent } from '../lib/format.js';
import { html } from '../lib/html.js';
import { runLook, runWords } from '../lib/status.js';
import { elapsed } from '../lib/times.js';
import { useNow } from '../state/connection.js';
import { navigate, toRun } from '../state/route.js';
import { useLayoutEffect, useRef } from '../third_party/preact.js';
import { Link } from '../ui/link.js';
import { StatusIcon } from '../ui/status-icon.js';

/** A bar that is hatched if it is only a lower bound. @param {{value?: number | null, most: number, atLeast?: boolean, words: string}} props */
function Bar({ value, most, atLeast, words }) {
  return html`
    <span class="history-bar" aria-hidden="true">
      <span class="history-figure">${typeof value === 'number' ? words : words && '?'}</span>
      ${typeof value === 'number' && html`<i style=${{ '--share': percent(most ? value / most : 0) }} data-at-least=${atLeast ? '' : undefined}></i>`}
    </span>
  `;
}

/**
 * A workflow's runs, the oldest on the left, with a choice of two.
 * @param {{runs: Summary[], before: string, after: string}} props
 */
export function History({ runs, before, after }) {
  const now = useNow(runs.some((run) => run.status === 'running'));
  const longest = Math.max(...runs.map((run) => elapsed(run, now) ?? 0));
  const dearest = Math.max(...runs.map((run) => run.cost_usd ?? 0));
  const scroller = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const chosen = /** @type {HTMLElement | null | undefined} */ (scroller.current?.querySelector('[data-after]'));
    if (chosen) scroller.current?.scrollTo({ left: chosen.offsetLeft + chosen.offsetWidth * 2 - scroller.current.clientWidth });
  }, [runs.length]);

  /** @param {Summary} run */
  const column = (run) => {
    const took = elapsed(run, now);
    const unfinished = run.status === 'running' || run.status === 'interrupted';
    const words = dotted(moment(run.started_at), runWords(run), duration(took), costWords(run), run.id);
    const [day, time] = moment(run.started_at).split(', ');
    /** @param {'before' | 'after'} side @param {string} chosen */
    const choice = (side, chosen) => html`
      <label class="history-choice">
        <input type="radio" name=${side} value=${run.id} checked=${run.id === chosen} aria-label=${`${side}: ${words}`}
          onChange=${() => navigate({ before, after, [side]: run.id })} />
      </label>
    `;
    return html`
      <li key=${run.id} data-run=${run.id} data-look=${runLook(run)} title=${words}
        data-before=${run.id === before ? '' : undefined} data-after=${run.id === after ? '' : undefined}>
        <${Bar} value=${took} most=${longest} atLeast=${unfinished} words=${`${unfinished ? '≥' : ''}${duration(took) || 'unknown'}`} />
        <${Bar} value=${run.cost_usd} most=${dearest} atLeast=${run.cost_at_least || run.status === 'running'} words=${shortCost(run)} />
        <${Link} class="history-run" to=${toRun(run.id)}>
          <${StatusIcon} status=${runLook(run)} label=${runWords(run)} /><span>${day}</span><span>${time}</span>
        <//>
        ${choice('before', before)}${choice('after', after)}
      </li>
    `;
  };
  return html`
    <div class="history">
      <div class="history-titles" aria-hidden="true"><span>Time</span><span>Cost</span><span>Run</span><span>Before</span><span>After</span></div>
      <ul ref=${scroller} aria-label="Runs, the oldest first">${runs.map(column)}</ul>
    </div>
  `;
}
