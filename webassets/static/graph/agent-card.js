import { costWords, sumCost, whyCostAtLeast } from '../lib/dollars.js';
import { dotted, duration, exact, plural } from '../lib/format.js';
import { countWords, foundAt } from '../lib/found.js';
import { boxStyle, html } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { doingLine, stepWords } from '../lib/step-words.js';
import { stepTime } from '../lib/times.js';
import { shortTokens, sumTokens, tokensWithUnit, totalTokens } from '../lib/tokens.js';
import { navigate, toNode } from '../state/route.js';
import { Component } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { StatusCounts } from '../ui/status-counts.js';
import { StatusIcon } from '../ui/status-icon.js';
import { countedSteps, fanOutWords, nodeWords, roundWords } from './nodes.js';
import { squaresRoom } from './sizes.js';
import { Squares } from './squares.js';

/** @typedef {{node: GraphNode, box: import('./sizes.js').NodeBox, steps: Step[], selected: boolean, badged: boolean, now: number}} Props */

/**
 * The card of one agent() call.
 * @extends {Component<Props>}
 */
export class AgentCard extends Component {
  /** Steps are grouped anew for each patch, so they are compared one by one. @param {Props} next */
  shouldComponentUpdate(next) {
    const { node, box, steps, selected, now } = this.props;
    return node !== next.node || box !== next.box || selected !== next.selected || now !== next.now
      || steps.length !== next.steps.length || steps.some((step, i) => step !== next.steps[i]);
  }

  render() {
    const { node, box, selected, now } = this.props;
    const steps = countedSteps(node, this.props.steps);
    const only = steps.length === 1 && !node.fan_out ? steps[0] : undefined;
    const words = only && !isOpen(node.status) ? stepWords(only) : nodeWords(node);
    // The icon says that much, and what the agent found needs the room.
    const saysOnlyDone = only?.status === 'done' && !only.verdict && only.found;
    return html`
      <button class="node card" data-node=${node.id} data-status=${node.status} data-look=${node.status} aria-current=${selected}
        data-form=${box.form} data-fan-out=${node.fan_out ? '' : undefined} style=${boxStyle(box)} onClick=${() => navigate(toNode(node.id))}>
        <span class="card-line">
          <${StatusIcon} status=${node.status} />
          <b class="clip node-label" title=${node.label}>${node.label}</b>
          <span class="muted end">${only ? duration(stepTime(only, now)) : progressWords(node, steps)}</span>
        </span>
        ${node.gate && html`<span class="gate-tag" title="With controls installed, its agents wait for approval"><${Icon} name="lock" />Gate</span>`}
        ${node.fan_out && html`<${Squares} steps=${steps} expected=${node.expected} ...${squaresRoom(box)} hint=${fanOutWords(node)} />`}
        <span class="card-line card-detail">
          ${steps.length > 1 && node.counts
            ? html`<${StatusCounts} counts=${node.counts} />`
            : html`<span class=${saysOnlyDone ? 'hidden-text' : 'card-status clip'}>${words}</span>`}
          <${Detail} node=${node} steps=${steps} only=${only} badged=${this.props.badged} />
          <${Use} node=${node} counted=${steps} all=${this.props.steps} />
        </span>
      </button>
    `;
  }
}

/** How many of a node's agents have finished. @param {GraphNode} node @param {Step[]} steps */
function progressWords(node, steps) {
  if (!steps.length) return node.expected ? `× ${exact(node.expected)}` : '';
  const finished = steps.filter((step) => !isOpen(step.status)).length;
  const all = Math.max(steps.length, node.expected ?? 0);
  if (finished === all) return plural(all, 'agent');
  // Agents that wait in the queue leave no trace in the files, so the number is final only where the server expects one.
  return `${exact(finished)} of ${exact(all)}${node.expected ? '' : ' so far'}`;
}

/** What a node's agents found, then how far it is. @param {{node: GraphNode, steps: Step[], only?: Step, badged: boolean}} props */
function Detail({ node, steps, only, badged }) {
  const found = only
    ? [{ text: only.status === 'running' ? doingLine(only) : only.found, grave: only.grave }].filter(({ text }) => text)
    : foundAt(node).map((count) => ({ text: countWords(count), grave: count.grave }));
  // A count of all rounds' agents must not read as that of the latest round.
  const spansRounds = !isOpen(node.status) && !node.max_rounds && steps.some((step) => step.round !== node.round);
  const rounds = spansRounds ? plural(node.round ?? 1, 'round') : roundWords(node);
  const rest = dotted(!badged && rounds, node.queued && `${exact(node.queued)} queued`, node.kind === 'workflow' && 'child workflow', only?.cached && 'cached');
  return html`
    <span class="clip muted card-found" title=${dotted(found.map(({ text }) => text).join(', '), rest)}>
      ${found.map(({ text, grave }, i) => html`${i > 0 && ', '}<span data-grave=${grave}>${text}</span>`)}${found.length > 0 && rest && ' · '}${rest}
    </span>
  `;
}

/**
 * What the agents that a card counts have cost, or their tokens where no price is known. Rounds that were done again are
 * in the tooltip only, so that the figure is about the same agents as the rest of the card.
 * @param {{node: GraphNode, counted: Step[], all: Step[]}} props
 */
function Use({ node, counted, all }) {
  const isPart = counted.length < all.length;
  const use = isPart ? { ...sumTokens(counted), ...sumCost(counted) } : node;
  if (!totalTokens(node.tokens) || !totalTokens(use.tokens)) return null;
  const whole = isPart && `${dotted(costWords(node), tokensWithUnit(node))} for all ${plural(all.length, 'agent')} that ran here.`;
  return html`
    <span class="muted end card-use" title=${[tokensWithUnit(use), whole, whyCostAtLeast(use)].filter(Boolean).join('\n')}>
      ${use.cost_usd ? costWords(use) : shortTokens(use)}
    </span>
  `;
}
