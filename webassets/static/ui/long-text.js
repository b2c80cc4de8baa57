import { compact, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Folds } from './folds.js';
import { findMark, marked } from './marked-text.js';

/** Laying out more text than this at once stalls the page. */
const PIECE = 30_000;
const CHARACTERS_A_LINE = 110;

/** Where a text is folded: after so many lines, counting long ones as several. @param {string} text @param {number} lines */
function foldAt(text, lines) {
  const most = lines * CHARACTERS_A_LINE;
  const end = text.slice(0, most).split('\n', lines).join('\n').length;
  // A button that hides less than it takes up is no gain.
  const isLittle = text.length - end < 80 && text.slice(end).trim().split('\n').length <= 2;
  return isLittle ? text.length : end;
}

/** How much of a text lies past a place: in lines, unless it is part of one, or not all there. @param {string} text @param {number} at @param {number} cut */
function amountPast(text, at, cut) {
  const lines = cut || text.length - at > PIECE ? 0 : text.slice(at).trim().split('\n').length;
  return lines > 2 ? plural(lines, 'line') : `${compact(Math.max(0, text.length - at) + cut)} characters`;
}

/** The end of the line that a place is in, unless that is far off. @param {string} text @param {number} at */
function lineEnd(text, at) {
  const farthest = 600;
  const rest = `${text.slice(at, at + farthest)}\n`.indexOf('\n');
  return rest < farthest ? at + rest : at;
}

/** Cuts a text into pieces, at line ends where it has any. @param {string} text */
function piecesOf(text) {
  const pieces = [];
  for (let from = 0; from < text.length;) {
    const piece = text.slice(from, from + PIECE);
    pieces.push(piece.length < PIECE ? piece : piece.slice(0, piece.lastIndexOf('\n') + 1) || piece);
    from += pieces[pieces.length - 1].length;
  }
  return pieces;
}

/** @param {string} text @param {string} [mark] */
export const plainText = (text, mark) => piecesOf(text).map((piece) => html`<div class="text">${marked(piece, mark)}</div>`);

/**
 * Text as it was written, folded when it is long.
 * @param {object} props
 * @param {string} props.text
 * @param {number} [props.lines] How many lines show while it is folded.
 * @param {string} [props.class]
 * @param {string} [props.mark] A text to mark and to unfold to.
 * @param {number} [props.cut] How many bytes follow that `text` does not have.
 * @param {() => unknown} [props.onMore] Fetches those.
 * @param {(text: string) => Children} [props.draw] Draws the part that shows, which then ends with a whole line, in another way.
 */
export function LongText({ text, lines = 12, class: className = '', mark, cut = 0, onMore, draw }) {
  const hit = useMemo(() => findMark(text, mark), [text, mark]);
  const [chosen, choose] = useState(/** @type {{from: number, to: number} | null} */ (null));
  const folded = { from: 0, to: draw ? lineEnd(text, foldAt(text, lines)) : foldAt(text, lines) };
  const start = hit < PIECE ? 0 : lineEnd(text, hit - PIECE / 2);
  const { from, to } = chosen ?? (hit < 0 ? folded : { from: start, to: hit + PIECE });
  const showMore = async () => {
    if (cut) await onMore?.();
    choose({ from, to: to + PIECE });
  };
  return html`
    <div class=${`long-text ${className}`}>
      ${from > 0 && html`
        <button class="text-button" onClick=${() => choose({ from: Math.max(0, from - PIECE), to })}>
          Show what comes before (${compact(from)} characters)
        </button>
      `}
      ${draw ? draw(text.slice(from, to)) : plainText(text.slice(from, to), mark)}
      ${cut > 0 && to >= text.length && !onMore && html`<p class="note">The other ${compact(cut)} characters are too many to show.</p>`}
      <${Folds} left=${(to < text.length || Boolean(cut && onMore)) && amountPast(text, to, cut)} onMore=${showMore}
        onFold=${Math.min(to, text.length) > folded.to && (() => choose(folded))} />
    </div>
  `;
}
