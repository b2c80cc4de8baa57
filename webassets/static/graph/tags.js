// The edges that are not drawn as lines: a loop of one call, and an exit that only ends the run.
import { dotted } from '../lib/format.js';
import { boxStyle, html } from '../lib/html.js';
import { STATUS_WORDS } from '../lib/status.js';
import { navigate, toNode } from '../state/route.js';
import { Icon } from '../ui/icon.js';
import { StatusIcon } from '../ui/status-icon.js';
import { exitsWords } from './chart.js';

/** @param {GraphNode} node */
const isReached = ({ status }) => status !== 'pending' && status !== 'skipped';

/** @param {GraphNode} node @param {Edge[]} edges @param {boolean} rehearsed The round that one rehearsed route came to says nothing of the script. */
function loopWords({ round = 0, max_rounds: most }, edges, rehearsed) {
  if (edges.every(({ form }) => form === 'each')) return 'one at a time';
  if (round > 1 && !rehearsed) return `try ${round}${most ? ` of ${most}` : ''}`;
  return most ? `up to ${most} ${most === 1 ? 'try' : 'tries'}` : 'can repeat';
}

/** @param {{node: GraphNode, edges: Edge[], box: Box, rehearsed: boolean}} props `box` is the card's. */
export function LoopBadge({ node, edges, box, rehearsed }) {
  const words = loopWords(node, edges, rehearsed);
  const conditions = edges.map(({ label }) => label).filter(Boolean).join('; ');
  return html`
    <button class="loop-badge" data-of=${node.id} data-taken=${String(edges.some(({ taken }) => taken))} title=${dotted(words, conditions)}
      aria-label=${`${node.label}: ${dotted(words, conditions)}`} style=${{ left: `${box.x + 30}px`, top: `${box.y - 11}px` }}
      onClick=${() => navigate(toNode(node.id))}>
      <${Icon} name="loop" />${words}
    </button>
  `;
}

/**
 * A tag for the edges from one card to terminals, which are several only on a closed fold. Several tags can name one terminal.
 * The one whose edge was taken lights up; where it is not known which that was, each does faintly,
 * unless the terminal is drawn too.
 * @param {object} props
 * @param {import('./blocks.js').Tag} props.tag
 * @param {Edge[]} props.edges
 * @param {(id: string) => {node: GraphNode, owner?: Edge, routeKnown: boolean, ways: number}} props.endOf
 * @param {string} props.selected
 * @param {() => void} props.onUnfold
 */
export function ExitTag({ tag, edges, endOf, selected, onUnfold }) {
  const lit = edges.find(({ taken, to }) => isReached(endOf(to).node) && (taken || (endOf(to).owner && !endOf(to).routeKnown)));
  const edge = lit ?? edges[0];
  const { node, owner, ways } = endOf(edge.to);
  const ends = new Set(edges.map(({ to }) => endOf(to).node));
  const isSummary = !lit && ends.size > 1;
  const isUnsure = Boolean(lit) && !edge.taken && ways > edges.filter(({ to }) => to === edge.to).length;
  const status = lit || (!isSummary && !isReached(node)) ? node.status : 'pending';
  const words = isSummary
    ? `${exitsWords(ends.size)}: ${[...ends].map(({ label }) => label).join('; ')}`
    : dotted(tag.link.label, `Ends with “${node.label}”`, isUnsure ? 'The run may have ended here' : lit && STATUS_WORDS[status]);
  return html`
    <button class="node exit" data-node=${!isSummary && owner && edges.includes(owner) ? node.id : undefined} data-from=${tag.link.from}
      data-to=${isSummary ? undefined : node.id} data-status=${status} data-look=${status} data-taken=${String(Boolean(lit) && !isUnsure)}
      data-under=${tag.under ? '' : undefined} aria-current=${!isSummary && node.id === selected} title=${words}
      style=${boxStyle(tag.box)} onClick=${isSummary ? onUnfold : () => navigate(toNode(node.id))}>
      ${!tag.terse && tag.link.label && html`<span class="clip exit-when">${tag.link.label}</span>`}
      ${lit ? html`<${StatusIcon} status=${status} />` : html`<${Icon} name="exit" />`}
      <span class="clip node-label">${isSummary ? exitsWords(ends.size) : node.label}</span>
    </button>
  `;
}
