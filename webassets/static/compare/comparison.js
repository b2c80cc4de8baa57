import { dollars, whichPrices } from '../lib/dollars.js';
import { dotted, moment } from '../lib/format.js';
import { html } from '../lib/html.js';
import { runLook, runWords } from '../lib/status.js';
import { navigate, toRun } from '../state/route.js';
import { Link } from '../ui/link.js';
import { StatusPill } from '../ui/status-pill.js';
import { Change, Either, figureWords, UNITS } from './figures.js';
import { NodeTable } from './nodes.js';
import { TextDifference } from './text-change.js';

/** @import { Unit } from './figures.js' */

/** @param {{title: string, run: Summary, named: boolean}} props */
function RunCard({ title, run, named }) {
  return html`
    <div class="compared-run well" data-side=${title}>
      <p><b>${title}</b><${StatusPill} status=${runLook(run)}>${runWords(run)}<//></p>
      <p class="muted"><${Link} class="clip" to=${toRun(run.id)}>${dotted(named && run.name, moment(run.started_at), run.id)}<//></p>
      ${run.cause && html`<p class="muted"><span class="clip" title=${run.cause}>${run.cause}</span></p>`}
    </div>
  `;
}

/** @param {{title: string, pair: FigurePair, unit: Unit}} props */
function Total({ title, pair, unit }) {
  return html`
    <div data-total=${title}>
      <dt class="muted">${title}</dt>
      <dd><${Either} before=${figureWords(pair.before, unit)} after=${figureWords(pair.after, unit)} /><${Change} pair=${pair} unit=${unit} /></dd>
    </div>
  `;
}

/** Two runs side by side. @param {{comparison: Comparison}} props */
export function SideBySide({ comparison }) {
  const { before, after, models } = comparison;
  const named = before.name !== after.name;
  return html`
    <section aria-labelledby="compared-runs">
      <div class="section-head">
        <h2 id="compared-runs">Side by side</h2>
        <button class="text-button" onClick=${() => navigate({ before: after.id, after: before.id })}>Swap</button>
      </div>
      <div class="compared-runs"><${RunCard} title="Before" run=${before} named=${named} /><${RunCard} title="After" run=${after} named=${named} /></div>
      <dl class="compared-totals">
        <${Total} title="Agents" pair=${comparison.agents} unit=${UNITS.agents} />
        <${Total} title="Duration" pair=${comparison.duration_ms} unit=${UNITS.duration_ms} />
        <${Total} title="Cost" pair=${comparison.cost_usd} unit=${dollars} />
      </dl>
      ${models.length > 1 && html`
        <dl class="compared-models">
          ${models.map(({ model, cost_usd: cost }) => html`
            <div key=${model}>
              <dt class="muted">${model}</dt>
              <dd><${Either} before=${figureWords(cost.before, dollars)} after=${figureWords(cost.after, dollars)} /></dd>
            </div>
          `)}
        </dl>
      `}
      ${comparison.notes?.map((note) => html`<p key=${note} class="muted">${note}</p>`)}
      ${!!comparison.nodes.length && html`<${NodeTable} comparison=${comparison} />`}
    </section>
    <section aria-labelledby="compared-texts">
      <h2 id="compared-texts">Differences</h2>
      <${TextDifference} title="Script" change=${comparison.script} />
      <${TextDifference} title="Arguments" change=${comparison.args} />
      <${TextDifference} title="Result" change=${comparison.result} />
    </section>
    <p class="muted">${whichPrices(comparison)}</p>
  `;
}
