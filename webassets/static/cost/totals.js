import { shortCost, whyCostAtLeast } from '../lib/dollars.js';
import { exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { rateWords, TOKEN_KINDS, tokenFigure, totalTokens } from '../lib/tokens.js';

/** A run's cost, and its tokens by kind with what each kind cost. @param {{run: Run, kinds?: KindCosts}} props */
export function Totals({ run, kinds }) {
  const { tokens, tokens_at_least: atLeast } = run;
  /** @param {string} label @param {number} n @param {number} [usd] */
  const tile = (label, n, usd) => html`
    <div key=${label} title=${`${tokenFigure(n, atLeast, exact)} tokens`}>
      <dt>${label}</dt>
      <dd><b>${tokenFigure(n, atLeast)}</b><span class="muted">${usd ? shortCost({ cost_usd: usd, cost_at_least: run.cost_at_least }) : ''}</span></dd>
    </div>
  `;
  return html`
    <dl class="tiles">
      <div title=${whyCostAtLeast(run)}><dt>Cost</dt><dd><b>${shortCost(run)}</b></dd></div>
      ${tile('Tokens', totalTokens(tokens))}
      ${TOKEN_KINDS.map(([kind, label]) => tile(label, tokens?.[kind] ?? 0, kinds?.[kind]))}
      ${rateWords(run) && tile('Rate a minute', run.tokens_per_minute)}
    </dl>
  `;
}
