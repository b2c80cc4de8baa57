import { dotted, exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { WORST_FIRST } from '../lib/status.js';
import { stepName, stepWords } from '../lib/step-words.js';
import { navigate, toStep } from '../state/route.js';

/** The sizes of square that fill the room. graph.css draws them. */
const GRIDS = [{ size: 'large', pitch: 16 }, { size: 'small', pitch: 11 }, { size: 'tiny', pitch: 8 }];
/** The cells that the count of the others takes up. */
const COUNT_CELLS = 4;

/** @param {Step[]} steps */
const graveFirst = (steps) => [...steps.filter((step) => step.grave), ...steps.filter((step) => !step.grave)];

/** The `limit` steps that most need a look, found without sorting them all. @param {Step[]} steps @param {number} limit */
function worst(steps, limit) {
  const byStatus = Map.groupBy(steps, (step) => step.status);
  return WORST_FIRST.flatMap((status) => graveFirst(byStatus.get(status) ?? []).slice(0, limit)).slice(0, limit);
}

/** A click on a square opens its agent. By keyboard, the node's drawer lists them. @param {MouseEvent & {target: HTMLElement}} event */
function openStep(event) {
  const { step } = event.target.dataset;
  if (!step) return;
  event.stopPropagation();
  navigate(toStep(Number(step)));
}

/**
 * One small square for each agent, and a hollow one for each that is still to come. When they do not all fit, the worst
 * are shown and the others counted.
 * @param {{steps: Step[], width: number, height?: number, expected?: number, hint?: string}} props
 */
export function Squares({ steps, width, height = 31, expected = 0, hint }) {
  const all = Math.max(steps.length, expected);
  if (!all) return html`<span class="squares squares-hint"><span class="clip" title=${hint}>${hint}</span></span>`;
  /** @param {(typeof GRIDS)[number]} grid */
  const cellsOf = (grid) => Math.floor(width / grid.pitch) * Math.floor((height + 2) / grid.pitch);
  // When only the worst are shown, they get a size whose shapes can be told apart.
  const grid = GRIDS.find((candidate) => cellsOf(candidate) >= all) ?? GRIDS[1];
  const cells = all <= cellsOf(grid) ? all : cellsOf(grid) - COUNT_CELLS;
  const shown = steps.length <= cells ? steps : worst(steps, cells);
  return html`
    <span class="squares" data-size=${grid.size} aria-hidden="true" onClick=${openStep}>
      ${shown.map((step) => html`<i data-step=${step.index} data-look=${step.status} data-grave=${step.grave}
        title=${dotted(stepName(step), stepWords(step), step.found)}></i>`)}
      ${Array.from({ length: cells - shown.length }, () => html`<i data-look="pending"></i>`)}
      ${all > cells && html`<span class="squares-more">+${exact(all - cells)}</span>`}
    </span>
  `;
}
