import { compact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Folds } from './folds.js';
import { findMark, marked } from './marked-text.js';

/** Laying out more text than this at once stalls the page. */
export const PIECE = 30_000;
const CHARACTERS_A_LINE = 110;

/** Where a text is folded: after so many lines, counting long ones as several. @param {string} text @param {number} lines */
export function foldAt(text, lines) {
  const most = lines * CHARACTERS_A_LINE;
  const end = text.slice(0, most).split('\n', lines).join('\n').length;
  // A button that hides less than it takes up is no gain.
  return text.length - end < 40 ? text.length : end;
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

/**
 * Text as it was written, folded when it is long.
 * @param {object} props
 * @param {string} props.text
 * @param {number} [props.lines] How many lines show while it is folded.
 * @param {string} [props.class]
 * @param {string} [props.mark] A text to mark and to unfold to.
 * @param {number} [props.cut] How many bytes follow that `text` does not have.
 * @param {() => unknown} [props.onMore] Fetches those.
 */
export function LongText({ text, lines = 12, class: className = '', mark, cut = 0, onMore }) {
  const hit = useMemo(() => findMark(text, mark), [text, mark]);
  const [chosen, choose] = useState(/** @type {{from: number, to: number} | null} */ (null));
  const folded = { from: 0, to: foldAt(text, lines) };
  const start = hit < PIECE / 2 ? 0 : Math.max(hit - PIECE / 2, text.lastIndexOf('\n', hit - 2000) + 1);
  const { from, to } = chosen ?? (hit < 0 ? folded : { from: start, to: start + PIECE });
  const left = Math.max(0, text.length - to) + (onMore ? cut : 0);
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
      ${piecesOf(text.slice(from, to)).map((piece) => html`<div class="text">${marked(piece, mark)}</div>`)}
      <${Folds} left=${left > 0 && `${compact(left)} characters`} onMore=${showMore}
        onFold=${Math.min(to, text.length) > folded.to && (() => choose(folded))} />
    </div>
  `;
}
