import { dotted } from '../lib/format.js';
import { boxStyle, html, memo } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { arrowHead, roundedLine } from './paths.js';
import { linkCaption } from './sizes.js';

/** The lines and their captions, which change only when an edge is taken. */
export const Routes = memo((/** @type {{edges: Edge[], layout: import('./layout.js').Layout}} */ { edges, layout }) => {
  const lines = layout.lines.map((line) => ({ ...line, taken: line.link.edges.some((i) => edges[i].taken) }));
  return html`
    <svg class="edges" width=${layout.width} height=${layout.height} aria-hidden="true">
      ${lines.toSorted((a, b) => Number(a.taken) - Number(b.taken)).map(({ link, points, arrow, taken }) => html`
        <g key=${link.id} class=${link.back ? 'edge back' : 'edge'} data-from=${link.from} data-to=${link.to} data-taken=${String(taken)}>
          <path d=${roundedLine(points)} />
          ${arrow && html`<path class="head" d=${arrowHead(points)} />`}
          ${link.label && html`<path class="reach" d=${roundedLine(points)}><title>${link.label}</title></path>`}
        </g>
      `)}
    </svg>
    ${lines.map(({ link, caption, onLine, taken }) => caption && html`
      <span key=${link.id} class="caption" data-on-line=${onLine ? '' : undefined} data-taken=${String(taken)} style=${boxStyle(caption)} title=${link.label}>
        ${link.back && html`<${Icon} name="loop" />`}<span class="clip">${linkCaption(link)}</span>
      </span>
    `)}
  `;
});

/** graph.css gives a band's title this much air, and each of its lines this height. A longer label takes two lines. */
const TITLE = { air: 19, line: 15, lettersInLine: 13 };
const MOST_DETAIL_LINES = 4;

/** An unfolded phase, or the bracket of an unfolded part. @param {{fold: Fold, group?: Group, box: Box}} props */
export function Band({ fold, group, box }) {
  return html`
    <div class=${group ? 'band' : 'bracket'} data-group=${group?.id} data-child=${group?.workflow ? '' : undefined} style=${boxStyle(box)}
      title=${group ? undefined : fold.label}></div>
  `;
}

/** A band's title, which folds it where there is something to fold. @param {{fold: Fold, group?: Group, box: Box, onToggle?: (id: string) => void}} props */
export function BandTitle({ fold, group, box, onToggle }) {
  const detail = fold.label === group?.label ? group.detail : '';
  const lines = Math.min(MOST_DETAIL_LINES, Math.floor((box.height - TITLE.air) / TITLE.line) - (fold.label.length > TITLE.lettersInLine ? 2 : 1));
  const button = onToggle && { 'data-fold': fold.id, 'aria-expanded': 'true', 'aria-label': fold.label, onClick: () => onToggle(fold.id) };
  return html`
    <${button ? 'button' : 'div'} ...${button} class=${group ? 'band-title' : 'bracket-title'} title=${dotted(fold.label, detail)}
      style=${{ left: `${box.x}px`, top: `${box.y}px`, maxHeight: `${box.height}px` }}>
      <span>${group && html`<b>${fold.label}</b>`}${button && html`<${Icon} name="up" />`}</span>
      ${detail && lines > 0 && html`<small style=${{ WebkitLineClamp: lines }}>${detail}</small>`}
    <//>
  `;
}
