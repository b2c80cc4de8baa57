import { shortCost } from '../lib/dollars.js';
import { duration, exact, percent } from '../lib/format.js';
import { html } from '../lib/html.js';
import { NO_PHASE } from '../lib/step-words.js';
import { sumTokens, TOKEN_KINDS, tokenFigure } from '../lib/tokens.js';
import { toNode, toSteps } from '../state/route.js';
import { useMemo } from '../third_party/preact.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';
import { CostTable } from './table.js';

/**
 * @typedef {import('../lib/tokens.js').Counted & import('../lib/dollars.js').Priced} Use
 * @typedef {Use & {label: string, to?: Partial<Route>, agents: number, duration_ms?: number}} Row
 */

/** The run by phase, node and model. @param {{run: Run, profile: Profile, steps: Step[]}} props */
export function GroupTables({ run, profile, steps }) {
  const [phases, nodes] = useMemo(() => {
    /** @param {ProfileGroup[]} groups @param {'phase' | 'node'} field @param {(id: string) => Row['to']} linkOf @returns {Row[]} */
    const rowsOf = (groups, field, linkOf) => {
      const members = Map.groupBy(profile.agents, (agent) => agent[field]);
      return groups.map((group) => {
        const own = (members.get(group.id) ?? []).map(({ step }) => steps[step]);
        return { ...group, ...sumTokens(own), to: linkOf(group.id) };
      });
    };
    return [
      rowsOf(profile.phases, 'phase', (id) => toSteps({ phase: id || NO_PHASE })),
      rowsOf(profile.nodes, 'node', (id) => (id ? toNode(id) : undefined)),
    ];
  }, [profile, steps]);
  const models = run.models.map((use) => (
    { ...use, label: use.model, agents: profile.agents.filter((agent) => agent.models.some(({ model }) => model === use.model)).length }
  ));
  const counted = Boolean(run.tokens);
  // Where a model has no price, a share of the rest would mislead.
  const total = run.unpriced ? null : profile.cost_usd;
  return html`
    <${GroupTable} by="Phase" rows=${phases} total=${total} counted=${counted} />
    <${GroupTable} by="Node" rows=${nodes} total=${total} counted=${counted} />
    ${models.length > 0 && html`<${GroupTable} by="Model" rows=${models} total=${total} counted />`}
  `;
}

/** @param {{by: string, rows: Row[], total?: number | null, counted: boolean}} props */
function GroupTable({ by, rows, total, counted }) {
  return html`
    <${Section} title=${`By ${by.toLowerCase()}`}>
      <${CostTable} label=${`${by}s`} columns=${counted ? 10 : 2}>
        <thead>
          <tr>
            <th>${by}</th>
            ${counted && html`<th>Cost</th><th class="share">Share</th>`}
            <th>Agents</th>
            <th title="The time in which any of its agents was at work">Took</th>
            ${counted && TOKEN_KINDS.map(([, label]) => html`<th class="tokens">${label}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map((row) => html`
            <tr>
              <th scope="row" class="clip" title=${row.label}>${row.to ? html`<${Link} to=${row.to}>${row.label}<//>` : row.label}</th>
              ${counted && html`<${CostCells} use=${row} total=${total} />`}
              <td>${exact(row.agents)}</td>
              <td>${duration(row.duration_ms || null)}</td>
              ${counted && html`<${TokenCells} use=${row} />`}
            </tr>
          `)}
        </tbody>
      <//>
    <//>
  `;
}

/** A cost, and its share of the run's. @param {{use: Use, total?: number | null}} props */
function CostCells({ use, total }) {
  const share = total ? Math.min(1, (use.cost_usd ?? 0) / total) : 0;
  return html`
    <td><b>${shortCost(use)}</b></td>
    <td class="share">${share > 0 && html`<span class="meter"><i style=${{ width: percent(share) }}></i></span>${(share * 100).toFixed(1)}%`}</td>
  `;
}

/** @param {{use: Use}} props */
function TokenCells({ use: { tokens, tokens_at_least: atLeast } }) {
  return TOKEN_KINDS.map(([kind]) => html`<td class="tokens">${atLeast && !tokens?.[kind] ? '–' : tokenFigure(tokens?.[kind] ?? 0, atLeast, exact)}</td>`);
}
