import { shortCost, whyCostAtLeast } from '../lib/dollars.js';
import { exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { rateWords, TOKEN_KINDS, tokenFigure, totalTokens } from '../lib/tokens.js';

/** A run's cost, and that of each kind of token. Dollars lead, as the tokens' shares mislead. @param {{run: Run, kinds?: KindCosts}} props */
export function Totals({ run, kinds }) {
  const { tokens, tokens_at_least: atLeast } = run;
  /** @param {string} label @param {string} figure @param {number} n @param {string} [why] */
  const tile = (label, figure, n, why) => html`
    <div key=${label}>
      <dt>${label}</dt>
      <dd>
        <b title=${why}>${figure}</b> <span class="muted" title=${tokenFigure(n, atLeast, exact)}>${tokenFigure(n, atLeast)} tokens</span>
      </dd>
    </div>
  `;
  /** The kinds come with the profile, and a run that has no known cost has none. @param {keyof KindCosts} kind */
  const costOf = (kind) => (kinds || !run.cost_usd ? shortCost({ cost_usd: kinds?.[kind] ?? 0, cost_at_least: run.cost_at_least }) : '…');
  return html`
    <dl class="tiles">
      ${tile('Cost', shortCost(run), totalTokens(tokens), whyCostAtLeast(run))}
      ${TOKEN_KINDS.map(([kind, label]) => tile(label, costOf(kind), tokens?.[kind] ?? 0))}
      ${rateWords(run) && html`
        <div><dt>Rate a minute</dt><dd><b>${tokenFigure(run.tokens_per_minute, atLeast)}</b> <span class="muted">tokens</span></dd></div>
      `}
    </dl>
  `;
}
