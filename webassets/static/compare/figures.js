// Figures of two runs in words. The server decides whether there is a change; nothing here subtracts.
import { dollars } from '../lib/dollars.js';
import { duration, exact } from '../lib/format.js';
import { html } from '../lib/html.js';

/** @typedef {(value: number) => string} Unit */

/** @type {Record<'agents' | 'duration_ms' | 'cost_usd', Unit>} */
export const UNITS = { agents: exact, duration_ms: (ms) => (ms ? duration(ms) : '0s'), cost_usd: dollars };

/** @param {Figure | null} figure @param {Unit} unit */
export function figureWords(figure, unit) {
  if (!figure) return 'unknown';
  return figure.at_least ? `≥${unit(figure.value)}`.replace('≥<$0.01', '>$0') : unit(figure.value);
}

/** "+3", "−$1.20 or more", or nothing where there is no change or none is known. @param {FigurePair} pair @param {Unit} unit */
function changeWords({ change }, unit) {
  if (!change?.value) return '';
  return `${change.value > 0 ? '+' : '−'}${unit(Math.abs(change.value))}${change.at_least ? ' or more' : ''}`;
}

/** Two things with an arrow between them. @param {{before: Children, after: Children}} props */
export const FromTo = ({ before, after }) => html`
  <span class="from-to"><span class="from">${before}</span><span class="arrow" role="img" aria-label="to">→</span><span class="to">${after}</span></span>
`;

/** Two texts, or one if they are the same. @param {{before: string, after: string}} props */
export const Either = ({ before, after }) => (before === after ? after : html`<${FromTo} before=${before || 'none'} after=${after || 'none'} />`);

/** @param {{pair: FigurePair, unit: Unit}} props */
export function Change({ pair, unit }) {
  if (!pair.change) return html`<span class="change muted" title="A figure is unknown or only a lower bound">change unknown</span>`;
  return pair.change.value ? html`<b class="change">${changeWords(pair, unit)}</b>` : null;
}
