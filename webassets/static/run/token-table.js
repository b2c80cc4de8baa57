import { exact, percent } from '../lib/format.js';
import { html } from '../lib/html.js';
import { isUseUnknown, TOKEN_KINDS, tokenFigure, totalTokens } from '../lib/tokens.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';

/** @typedef {import('../lib/tokens.js').Counted & {name: string, to?: Partial<Route>}} Row */

/**
 * One breakdown of a run's tokens. Rows that are known to have used none are left out.
 * @param {{by: string, total: number, rows: Row[], children?: Children}} props
 */
export function TokenTable({ by, total, rows, children }) {
  const used = rows.filter((row) => totalTokens(row.tokens) > 0 || isUseUnknown(row));
  if (!used.length) return null;
  return html`
    <${Section} title=${`By ${by.toLowerCase()}`} actions=${children}>
      <table class="token-table">
        <thead>
          <tr><th>${by}</th>${TOKEN_KINDS.map(([, label]) => html`<th>${label}</th>`)}<th>Total</th><th class="share">Share</th></tr>
        </thead>
        <tbody>
          ${used.map(({ name, tokens, tokens_at_least: atLeast, to }) => {
            const share = Math.min(1, totalTokens(tokens) / total);
            /** @param {number} n */
            const part = (n) => (atLeast && !n ? '–' : tokenFigure(n, atLeast, exact));
            return html`
              <tr>
                <th scope="row" class="clip" title=${name}>${to ? html`<${Link} to=${to}>${name}<//>` : name}</th>
                ${TOKEN_KINDS.map(([kind]) => html`<td>${part(tokens?.[kind] ?? 0)}</td>`)}
                <td><b>${tokenFigure(totalTokens(tokens), atLeast, exact)}</b></td>
                <td class="share">
                  ${share > 0 && html`<span class="meter"><i style=${{ width: percent(share) }}></i></span>${(share * 100).toFixed(1)}%`}
                </td>
              </tr>
            `;
          })}
        </tbody>
      </table>
    <//>
  `;
}
