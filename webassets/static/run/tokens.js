import { exact } from '../lib/format.js';
import { useThrottled } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { NO_PHASE, phaseName, stepName } from '../lib/step-words.js';
import { isUseUnknown, rateWords, sumTokens, TOKEN_KINDS, tokenFigure, totalTokens, WHY_AT_LEAST } from '../lib/tokens.js';
import { toNode, toStep, toSteps } from '../state/route.js';
import { useMemo } from '../third_party/preact.js';
import { Empty } from '../ui/empty.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { TokenTable } from './token-table.js';

const MOST_AGENTS = 15;

/** @param {{run: Run}} props */
export function TokensView({ run }) {
  const steps = useThrottled(run.steps, 500);
  const heaviest = useMemo(() => steps.toSorted((a, b) => totalTokens(b.tokens) - totalTokens(a.tokens)).slice(0, MOST_AGENTS), [steps]);
  const { tokens, tokens_at_least: atLeast } = run;
  if (run.source === 'posted') {
    return html`<${Empty} state="no-tokens" icon="tokens" title="No tokens to count"><p>Posted events carry no token counts.</p><//>`;
  }
  if (!tokens) return html`<${Pending} what="the token counts" />`;
  if (isUseUnknown(run)) {
    return html`<${Empty} state="no-tokens" icon="tokens" title="Tokens unknown"><p>Claude Code's files do not record this run's use.</p><//>`;
  }

  const total = totalTokens(tokens);
  /** @type {[string, number][]} */
  const tiles = [['Total', total], ...TOKEN_KINDS.map(([kind, label]) => /** @type {[string, number]} */ ([label, tokens[kind]]))];
  if (rateWords(run)) tiles.push(['Rate a minute', run.tokens_per_minute]);
  return html`
    <div class="document wide" tabindex="0" role="group" aria-label="Tokens">
      <dl class="tiles">
        ${tiles.map(([label, n]) => html`
          <div key=${label}>
            <dt>${label}</dt>
            <dd><b>${tokenFigure(n, atLeast)}</b>${n >= 1000 && html`<span class="muted">${tokenFigure(n, atLeast, exact)}</span>`}</dd>
          </div>
        `)}
      </dl>
      ${atLeast && html`<p class="note">≥ means at least. ${WHY_AT_LEAST} Shares are of what is recorded.</p>`}
      <${TokenTable} by="Phase" total=${total}
        rows=${run.phases.map((phase) => ({ ...phase, name: phaseName(phase.title), to: toSteps({ phase: phase.title || NO_PHASE }) }))} />
      <${TokenTable} by="Node" total=${total} rows=${[
        ...run.graph.nodes.map((node) => ({ ...node, name: node.label, to: toNode(node.id) })),
        { ...sumTokens(run.steps.filter((step) => !step.node)), name: 'No node' },
      ]} />
      <${TokenTable} by="Model" total=${total} rows=${run.models.map((usage) => ({ name: usage.model, tokens: usage.tokens, tokens_at_least: atLeast }))} />
      <${TokenTable} by="Agent" total=${total} rows=${heaviest.map((step) => ({ ...step, name: stepName(step), to: toStep(step.index) }))}>
        ${steps.length > MOST_AGENTS && html`<${Link} to=${toSteps({ sort: 'tokens' })}>All ${exact(steps.length)} agents<//>`}
      <//>
    </div>
  `;
}
