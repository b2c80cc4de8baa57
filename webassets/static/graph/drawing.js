import { dotted } from '../lib/format.js';
import { boxStyle, html, memo } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { useRunNow } from '../state/current.js';
import { Icon } from '../ui/icon.js';
import { AgentCard } from './agent-card.js';
import { FlowMark } from './flow-mark.js';
import { hasSteps } from './nodes.js';
import { arrowHead, roundedLine } from './paths.js';
import { RehearsalCard } from './rehearsal-card.js';
import { edgeCaption, JUNCTION } from './sizes.js';

/** The dot of a fork or a join is too small for an arrow. @param {Box | undefined} box */
const isJunction = (box) => box?.width === JUNCTION;

/** Bands, edges and captions: all that changes only when an edge is taken. */
const Routes = memo((/** @type {{groups: Group[], edges: Edge[], layout: Layout}} */ { groups, edges, layout }) => html`
  ${[...layout.groups].map(([id, box]) => {
    const group = groups.find((candidate) => candidate.id === id);
    return html`
      <div key=${id} class="band" data-group=${id} data-form=${box.form} data-child=${group?.workflow ? '' : undefined} style=${boxStyle(box)}>
        <span class="band-title" title=${dotted(group?.label, group?.detail)}>
          <b>${group?.label}</b>${box.form === 'row' && group?.detail && html`<span>${group.detail}</span>`}
        </span>
      </div>
    `;
  })}
  <svg class="edges" width=${layout.width} height=${layout.height} aria-hidden="true">
    ${edges.toSorted((a, b) => Number(a.taken) - Number(b.taken)).map((edge) => html`
      <g key=${edge.id} class=${edge.back ? 'edge back' : 'edge'} data-from=${edge.from} data-to=${edge.to} data-taken=${String(edge.taken)}>
        <path d=${roundedLine(layout.edges.get(edge.id)?.points ?? [])} />
        ${!isJunction(layout.nodes.get(edge.to)) && html`<path class="head" d=${arrowHead(layout.edges.get(edge.id)?.points ?? [])} />`}
      </g>
    `)}
  </svg>
  ${edges.map((edge) => {
    const box = layout.edges.get(edge.id)?.label;
    return box && html`
      <span key=${`caption ${edge.id}`} class="caption" data-taken=${String(edge.taken)} style=${boxStyle(box)} title=${edge.label}>
        ${edge.back && html`<${Icon} name="loop" />`}<span class="clip">${edgeCaption(edge)}</span>
      </span>
    `;
  })}
`);

/** @type {Step[]} */
const NO_STEPS = [];

/** @param {{graph: Graph, layout: Layout, steps: Map<string, Step[]>, at: number, selected: string, live: boolean, rehearsal?: Rehearsal}} props */
export function Drawing({ graph, layout, steps, at, selected, live, rehearsal }) {
  const now = useRunNow(live && !at);
  const Card = rehearsal ? RehearsalCard : AgentCard;
  return html`
    <${Routes} groups=${graph.groups} edges=${graph.edges} layout=${layout} />
    ${graph.nodes.map((node) => {
      const box = layout.nodes.get(node.id);
      return hasSteps(node)
        ? html`
          <${Card} key=${node.id} node=${node} box=${box} selected=${node.id === selected} steps=${steps.get(node.id) ?? NO_STEPS}
            now=${isOpen(node.status) ? at || now : 0} rehearsal=${rehearsal} />
        `
        : html`<${FlowMark} key=${node.id} node=${node} box=${box} selected=${node.id === selected} />`;
    })}
  `;
}
