import { dotted, duration, exact, plural } from '../lib/format.js';
import { boxStyle, html } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { stepWords } from '../lib/step-words.js';
import { stepTime } from '../lib/times.js';
import { shortTokens, totalTokens } from '../lib/tokens.js';
import { navigate, toNode } from '../state/route.js';
import { Component } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { StatusCounts } from '../ui/status-counts.js';
import { StatusIcon } from '../ui/status-icon.js';
import { countedSteps, fanOutWords, nodeWords, roundWords } from './nodes.js';
import { FAN_OUT } from './sizes.js';
import { Squares } from './squares.js';

/** @typedef {{node: GraphNode, box: Box, steps: Step[], selected: boolean, now: number}} Props */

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
    return html`
      <button class="node card" data-node=${node.id} data-status=${node.status} data-look=${node.status} aria-current=${selected}
        data-fan-out=${node.fan_out ? '' : undefined} style=${boxStyle(box)} onClick=${() => navigate(toNode(node.id))}>
        <span class="card-line">
          <${StatusIcon} status=${node.status} />
          <b class="clip node-label" title=${node.label}>${node.label}</b>
          <span class="muted end">${only ? duration(stepTime(only, now)) : progressWords(node, steps)}</span>
        </span>
        ${node.gate && html`<span class="gate-tag" title="With controls installed, its agents wait for approval"><${Icon} name="lock" />Gate</span>`}
        ${node.fan_out && html`<${Squares} steps=${steps} expected=${node.expected} width=${box.width - 2 * FAN_OUT.padding - 2} hint=${fanOutWords(node)} />`}
        <span class="card-line card-detail">
          ${steps.length > 1 && node.counts
            ? html`<${StatusCounts} counts=${node.counts} />`
            : html`<span class="card-status clip">${only && !isOpen(node.status) ? stepWords(only) : nodeWords(node)}</span>`}
          <span class="clip muted" title=${detailWords(node, only)}>${detailWords(node, only)}</span>
          ${totalTokens(node.tokens) > 0 && (only || !node.tally?.length) && html`<span class="muted end">${shortTokens(node)}</span>`}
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

/** @param {GraphNode} node @param {Step | undefined} only */
function detailWords(node, only) {
  const tally = only ? [] : (node.tally ?? []).map(({ word, count }) => `${exact(count)} ${word}`);
  const queued = node.queued && `${exact(node.queued)} queued`;
  return dotted(roundWords(node), queued, node.kind === 'workflow' && 'child workflow', only?.cached && 'cached', ...tally);
}
