import { hunkRows } from '../lib/diff-rows.js';
import { baseName } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useLayoutEffect, useMemo } from '../third_party/preact.js';
import { CodeLines } from '../ui/code-lines.js';
import { DiffView } from '../ui/diff.js';
import { JsonTree } from '../ui/json-tree.js';
import { LongText } from '../ui/long-text.js';
import { markedFields } from '../ui/marked-fields.js';
import { findMark, marked } from '../ui/marked-text.js';
import { folding } from './whole-entry.js';

/** @typedef {import('./whole-entry.js').Shown} Shown */

/** A call's input, or nothing while it is cut and so is no JSON. @param {Entry} call @returns {Record<string, unknown> | undefined} */
export function inputOf(call) {
  try {
    return JSON.parse(call.text) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * What a call does, in its head: the command, the file with its name last to be cut off, or else one line.
 * @param {{call: Shown, description: unknown}} props
 */
export function CallSummary({ call, description }) {
  const { entry: { command, diff, tool, input = '' }, mark } = call;
  if (command?.text) {
    return html`
      <div class="call-summary">
        ${typeof description === 'string' && html`<div class=${mark ? 'muted' : 'muted clip'} title=${description}>${marked(description, mark)}</div>`}
        <${LongText} class="code" ...${folding(call, 3, command)} />
      </div>
    `;
  }
  // A mark could be in the part of this line that is cut off, so MarkedInput shows it.
  if (!diff && tool !== 'Read') return html`<code class="call-summary clip muted">${input !== '{}' && input}</code>`;
  const name = findMark(input, mark) < 0 ? baseName(input) : input;
  return html`
    <code class="call-summary call-path" title=${input}>
      <span class="clip muted"><bdi dir="ltr">${input.slice(0, input.lastIndexOf(name))}</bdi></span><span>${marked(name, mark)}</span>
    </code>
  `;
}

/** The lines that a Write puts in its file, or any other change as a diff. @param {{call: Shown, patched?: Shown}} props */
export function CallChange({ call, patched }) {
  const { entry, onMore } = patched ?? call;
  const diff = /** @type {Diff} */ (entry.diff);
  const isWrite = entry.tool === 'Write';
  const rows = useMemo(() => (isWrite ? diff.hunks.flatMap(hunkRows).map(({ number, text }) => ({ number, text })) : []), [diff]);
  const { key, lines, mark } = folding(call, isWrite ? 8 : 14);
  if (isWrite) return html`<${CodeLines} key=${key} rows=${rows} lines=${lines} mark=${mark} cut=${diff.cut} onMore=${onMore} />`;
  return html`<${DiffView} key=${key} diff=${diff} lines=${lines} mark=${mark} onMore=${onMore} />`;
}

/**
 * The fields of a call's input that have the mark, where neither its head nor its change shows it.
 * @param {{call: Shown, input?: Record<string, unknown>, diff?: Diff}} props
 */
export function MarkedInput({ call: { entry, mark }, input, diff }) {
  const inHead = entry.command?.text ? [entry.command.text, String(input?.description ?? '')] : diff ? [entry.input ?? ''] : [];
  const drawn = [...inHead, ...(diff?.hunks.flatMap((hunk) => hunk.lines.map((line) => line.slice(1))) ?? [])];
  const fields = !drawn.some((text) => findMark(text, mark) >= 0) && markedFields(input, mark);
  return fields && html`<div class="tool-part">${fields}</div>`;
}

/** All of a call's input, as an outline once it has come. @param {{call: Shown, input?: Record<string, unknown>}} props */
export function WholeInput({ call, input }) {
  // If this fails, the text's own button tries again and says why.
  useLayoutEffect(() => void call.onMore?.().catch(() => {}), []);
  return html`<div class="tool-part">${input ? html`<${JsonTree} value=${input} />` : html`<${LongText} class="code" ...${folding(call, 12)} />`}</div>`;
}
