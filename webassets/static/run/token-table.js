import { exact, percent, TOKEN_KINDS, totalTokens } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';

/**
 * One breakdown of a run's tokens. Rows that used none are left out.
 * @param {{by: string, total: number, rows: {name: string, tokens?: Tokens | null, to?: Partial<Route>}[], children?: Children}} props
 */
export function TokenTable({ by, total, rows, children }) {
  const used = rows.filter((row) => totalTokens(row.tokens) > 0);
  if (!used.length) return null;
  return html`
    <${Section} title=${`By ${by.toLowerCase()}`} actions=${children}>
      <table class="token-table">
        <thead>
          <tr><th>${by}</th>${TOKEN_KINDS.map(([, label]) => html`<th>${label}</th>`)}<th>Total</th><th class="share">Share</th></tr>
        </thead>
        <tbody>
          ${used.map(({ name, tokens, to }) => {
            const share = Math.min(1, totalTokens(tokens) / total);
            return html`
              <tr>
                <th scope="row" class="clip" title=${name}>${to ? html`<${Link} to=${to}>${name}<//>` : name}</th>
                ${TOKEN_KINDS.map(([kind]) => html`<td>${exact(tokens?.[kind] ?? 0)}</td>`)}
                <td><b>${exact(totalTokens(tokens))}</b></td>
                <td class="share"><span class="meter"><i style=${{ width: percent(share) }}></i></span>${(share * 100).toFixed(1)}%</td>
              </tr>
            `;
          })}
        </tbody>
      </table>
    <//>
  `;
}
