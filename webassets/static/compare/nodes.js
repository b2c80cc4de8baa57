import { dotted, exact, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { STATUS_WORDS } from '../lib/status.js';
import { useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { StatusIcon } from '../ui/status-icon.js';
import { Change, Either, figureWords, UNITS } from './figures.js';
import { NodeDetails } from './node-details.js';

const FIGURES = /** @type {const} */ ([['agents', 'Agents'], ['duration_ms', 'Time at work'], ['cost_usd', 'Cost']]);

/** How a node ended in one run, and on which models. @param {{node: ComparedNode | null, title: string}} props */
function Side({ node, title }) {
  if (!node) return html`<td data-title=${title} class="muted">Not in this run</td>`;
  const verdicts = (node.found ?? node.tally ?? []).map(({ word, count }) => `${exact(count)} ${word}`).join(', ');
  const died = node.counts?.error && node.tally ? `${exact(node.counts.error)} with an error` : '';
  const more = dotted(died, (node.round ?? 0) > 1 && plural(node.round ?? 0, 'round'), node.cached && `${exact(node.cached)} cached`);
  return html`
    <td data-title=${title}>
      <span class="outcome">
        ${node.status && html`<${StatusIcon} status=${node.status} label=${verdicts ? undefined : ''} />`}<span>${verdicts || STATUS_WORDS[node.status]}</span>
      </span>
      <span class="second muted">${more}${more && node.models && ' · '}<span class="model">${node.models?.join(', ')}</span></span>
    </td>
  `;
}

/** What became of a node between the scripts. @param {NodePair} pair */
function marksOf({ before, after, moved }) {
  if (!before || !after) return [before ? 'only before' : 'only after'];
  return [before.label !== after.label && `was ${before.label}`, moved && 'moved'].filter(Boolean);
}

/** @param {{comparison: Comparison, pair: NodePair}} props */
function NodeRows({ comparison, pair }) {
  const [open, setOpen] = useState(false);
  const node = /** @type {ComparedNode} */ (pair.after ?? pair.before);
  const differing = pair.steps?.filter((step) => step.differs).length;
  return html`
    <tbody data-node=${node.id}>
      <tr>
        <th scope="row">
          ${pair.steps
    ? html`<button class="opener" aria-expanded=${open} onClick=${() => setOpen(!open)}><${Icon} name=${open ? 'down' : 'right'} />${node.label}</button>`
    : html`<span class="opener muted">${node.label}</span>`}
          <span class="second muted">
            ${marksOf(pair).map((mark) => html`<span key=${mark} class="badge clip">${mark}</span>`)}
            ${dotted(node.phase !== node.label && node.phase, differing && `${plural(differing, 'agent')} ended differently`)}
          </span>
        </th>
        <${Side} node=${pair.before} title="Before" /><${Side} node=${pair.after} title="After" />
        ${FIGURES.map(([name, title]) => {
    const { before, after } = pair[name];
    return html`
            <td key=${name} class="figure" data-title=${title}>
              <${Either} before=${figureWords(pair.before ? before : after, UNITS[name])} after=${figureWords(pair.after ? after : before, UNITS[name])} />
              <span class="second">${pair[name].change && html`<${Change} pair=${pair[name]} unit=${UNITS[name]} />`}</span>
            </td>
          `;
  })}
      </tr>
      ${open && html`<tr class="opened"><td colspan="6"><${NodeDetails} comparison=${comparison} pair=${pair} /></td></tr>`}
    </tbody>
  `;
}

/** Two runs, node by node. @param {{comparison: Comparison}} props */
export function NodeTable({ comparison }) {
  return html`
    <table class="compared-nodes">
      <thead>
        <tr><th>Node</th><th>Before</th><th>After</th>${FIGURES.map(([name, title]) => html`<th key=${name} class="figure">${title}</th>`)}</tr>
      </thead>
      ${comparison.nodes.map((pair) => html`<${NodeRows} key=${`${pair.before?.id} ${pair.after?.id}`} comparison=${comparison} pair=${pair} />`)}
    </table>
  `;
}
