import { timeOfDay } from '../lib/format.js';
import { html, memo } from '../lib/html.js';
import { useLayoutEffect } from '../third_party/preact.js';
import { LongText } from '../ui/long-text.js';
import { Markdown } from '../ui/markdown.js';
import { besideImages, EntryImages } from './entry-images.js';
import { entryElement, reveal } from './scrolling.js';
import { ToolCall } from './tool-call.js';
import { ToolOutput } from './tool-output.js';
import { folding, useWholeEntry } from './whole-entry.js';

/** @typedef {import('./whole-entry.js').Shown} Shown */

/** Who speaks in each kind of entry, and how many lines show before the fold. @type {Record<string, [string, number]>} */
const SPEAKERS = {
  prompt: ['Prompt', 2],
  user: ['User', 4],
  text: ['Agent', 14],
  thinking: ['Thinking', 3],
  tool_result: ['Tool result', 4],
  error: ['Error', 8],
};

/** The targets that have been scrolled to. Paging past one of them later must not do so again. */
const reached = new WeakSet();

/** @param {Shown} shown @param {number} lines */
function words(shown, lines) {
  const { entry } = shown;
  if (entry.kind === 'tool_result') return html`<${ToolOutput} result=${shown} />`;
  if (entry.redacted) return html`<p class="muted">Redacted: the API gave it only encrypted.</p>`;
  return html`
    ${entry.images && html`<${EntryImages} shown=${shown} />`}
    <${entry.kind === 'error' ? LongText : Markdown} ...${folding(shown, lines)} text=${besideImages(entry)} />
  `;
}

/**
 * @typedef {object} EntryProps
 * @property {Entry} entry
 * @property {Entry} [result] That of a call.
 * @property {string[]} segments The transcript's route.
 * @property {import('./whole-entry.js').Target} [target] Given only if it is the entry or its result.
 * @property {Children} [children] The agent that a call started.
 */

export const EntryView = memo((/** @type {EntryProps} */ { entry, result, segments, target, children }) => {
  const shown = /** @type {Shown} */ (useWholeEntry(entry, segments, target));
  const shownResult = useWholeEntry(result, segments, target);
  const { settled } = shownResult?.isTarget ? shownResult : shown;
  useLayoutEffect(() => {
    if (!target || reached.has(target)) return;
    reveal(entryElement(target.entry));
    if (settled) reached.add(target);
  }, [target, settled]);

  if (entry.kind === 'tool_call') return html`<${ToolCall} call=${shown} result=${shownResult}>${children}<//>`;
  const [speaker, lines] = SPEAKERS[entry.kind] ?? [entry.kind, 4];
  return html`
    <div class="entry" data-entry=${entry.kind} data-id=${entry.id} data-failed=${entry.is_error ? '' : undefined} data-target=${target && ''}>
      <div class="entry-head"><b>${speaker}</b><span class="muted end">${timeOfDay(entry.at)}</span></div>
      ${words(shown, lines)}
    </div>
  `;
});
