import { dotted } from '../lib/format.js';
import { boxStyle, html } from '../lib/html.js';
import { FindingIcon } from '../rehearsal/finding-list.js';
import { findingsAt, findingTitle, isUnreached, nodeLook, rangeSign, rangeWords } from '../rehearsal/words.js';
import { navigate, toNode } from '../state/route.js';
import { StatusIcon } from '../ui/status-icon.js';
import { fanOutWords, roundWords } from './nodes.js';
import { squaresRoom } from './sizes.js';
import { Squares } from './squares.js';

/**
 * The card of one agent() call in a script's preview: how many agents it can start, and what was found there.
 * @param {{node: GraphNode, box: import('./sizes.js').NodeBox, steps: Step[], selected: boolean, badged: boolean, rehearsal: Rehearsal}} props
 */
export function RehearsalCard({ node, box, steps, selected, badged, rehearsal }) {
  const [worst, ...others] = findingsAt(rehearsal, node.id);
  const range = rehearsal.nodes?.[node.id] ?? (node.expected ? { min: node.expected, max: node.expected } : undefined);
  const detail = dotted(
    isUnreached(node, rehearsal) && 'not reached',
    // The bound of a loop holds for every route, and the round that this one came to does not.
    !badged && roundWords({ ...node, round: 0 }),
    node.kind === 'workflow' && 'child workflow',
    node.fan_out && steps.length > 0 && fanOutWords(node),
  );
  return html`
    <button class="node card" data-node=${node.id} data-status=${node.status} data-form=${box.form} data-look=${nodeLook(node, rehearsal)}
      data-marked=${worst ? '' : undefined} data-fan-out=${node.fan_out ? '' : undefined} aria-current=${selected} style=${boxStyle(box)}
      onClick=${() => navigate(toNode(node.id))}>
      <span class="card-line">
        <${StatusIcon} status=${node.status} />
        <b class="clip node-label" title=${node.label}>${node.label}</b>
        ${!!range?.max && html`<span class="muted end agent-range" title=${rangeWords(range)}>${rangeSign(range)}</span>`}
      </span>
      ${node.fan_out && html`<${Squares} steps=${steps} ...${squaresRoom(box)} hint=${fanOutWords(node)} />`}
      <span class="card-line card-detail">
        ${worst ? html`
          <span class="finding-mark clip" title=${[worst, ...others].map(findingTitle).join('\n')}>
            <${FindingIcon} finding=${worst} /><span class="clip">${findingTitle(worst)}</span>${others.length > 0 && `+${others.length}`}
          </span>
        ` : html`<span class="clip muted" title=${detail}>${detail}</span>`}
      </span>
    </button>
  `;
}
