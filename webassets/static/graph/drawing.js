import { boxStyle, html } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { useRunNow } from '../state/current.js';
import { useMemo } from '../third_party/preact.js';
import { AgentCard } from './agent-card.js';
import { FlowMark } from './flow-mark.js';
import { callsIn, FoldCard } from './fold-card.js';
import { hasSteps } from './nodes.js';
import { RedoMark } from './redo-mark.js';
import { RehearsalCard } from './rehearsal-card.js';
import { Band, BandTitle, Routes } from './routes.js';
import { ExitTag, LoopBadge } from './tags.js';

/** @import { Layout } from './layout.js' */

/** @type {Step[]} */
const NO_STEPS = [];

/**
 * Everything is drawn in reading order, which is the order that Tab takes.
 * @param {object} props
 * @param {Graph} props.graph
 * @param {Layout} props.layout
 * @param {Map<string, Step[]>} props.steps
 * @param {number} props.at
 * @param {string} props.selected
 * @param {boolean} props.live
 * @param {Rehearsal} [props.rehearsal]
 * @param {string[]} props.foldable
 * @param {(id: string) => void} props.onToggle
 */
export function Drawing({ graph, layout, steps, at, selected, live, rehearsal, foldable, onToggle }) {
  const now = useRunNow(live && !at);
  const Card = rehearsal ? RehearsalCard : AgentCard;
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const groups = new Map(graph.groups.map((group) => [group.id, group]));
  const entering = useMemo(() => Map.groupBy(graph.edges, ({ to }) => to), [graph.edges]);
  const edgesOf = (/** @type {import('./chart.js').Link} */ link) => link.edges.map((i) => graph.edges[i]);
  /** A terminal that is only tags is identified by one of them, its owner. @param {string} id */
  const endOf = (id) => {
    const ways = entering.get(id) ?? [];
    const taken = ways.find((edge) => edge.taken);
    const owner = ways.every(({ form }) => form) ? taken ?? ways[0] : undefined;
    return { node: /** @type {GraphNode} */ (nodes.get(id)), owner, routeKnown: Boolean(taken), ways: ways.length };
  };

  /** @param {Layout['items'][number]} placed */
  const drawItem = ({ item: { id, fold, cells, badge }, box, tags }) => {
    const node = nodes.get(id);
    return [
      cells && html`<div key=${id} class="grid-frame" style=${boxStyle(box)}></div>`,
      fold && html`<${FoldCard} key=${id} fold=${fold} calls=${callsIn(graph, fold, nodes)} box=${box} rehearsal=${rehearsal} onToggle=${onToggle} />`,
      node && (hasSteps(node)
        ? html`
          <${Card} key=${id} node=${node} box=${box} selected=${id === selected} steps=${steps.get(id) ?? NO_STEPS}
            now=${isOpen(node.status) ? at || now : 0} rehearsal=${rehearsal} badged=${Boolean(badge)} />
        `
        : html`<${FlowMark} key=${id} node=${node} box=${box} selected=${id === selected} />`),
      (fold || node) && html`<${RedoMark} key=${`redo ${id}`} nodes=${fold ? callsIn(graph, fold, nodes) : [node]} box=${box} />`,
      badge && html`<${LoopBadge} key=${`badge ${id}`} node=${node} edges=${edgesOf(badge)} box=${box} rehearsed=${Boolean(rehearsal)} />`,
      ...tags.map((tag) => html`
        <${ExitTag} key=${`exit ${tag.link.id}`} tag=${tag} edges=${edgesOf(tag.link)} endOf=${endOf} selected=${selected} onUnfold=${() => onToggle(id)} />
      `),
    ];
  };
  /** @param {Layout['bands'][number]} band */
  const drawTitle = ({ fold, box, indent }) => html`
    <${BandTitle} key=${`title ${fold.id}`} fold=${fold} group=${groups.get(fold.group ?? '')} box=${{ ...box, x: box.x + indent }}
      onToggle=${foldable.includes(fold.id) ? onToggle : undefined} />
  `;

  // A band's title comes before the first item that is below its top.
  const titles = Map.groupBy(layout.bands, (band) => layout.items.find(({ box }) => box.y >= band.box.y));
  return html`
    ${layout.bands.map(({ fold, box }) => html`<${Band} key=${fold.id} fold=${fold} group=${groups.get(fold.group ?? '')} box=${box} />`)}
    <${Routes} edges=${graph.edges} layout=${layout} />
    ${layout.items.flatMap((placed) => [...(titles.get(placed) ?? []).map(drawTitle), ...drawItem(placed)]).filter(Boolean)}
  `;
}
