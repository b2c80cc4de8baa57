import { baseName, compact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useMemo } from '../third_party/preact.js';
import { CodeLines } from '../ui/code-lines.js';
import { LongText } from '../ui/long-text.js';
import { Markdown } from '../ui/markdown.js';
import { findMark } from '../ui/marked-text.js';
import { besideImages, EntryImages } from './entry-images.js';
import { folding } from './whole-entry.js';

/** @typedef {import('./whole-entry.js').Shown} Shown */

/** The tools whose output a model wrote. */
const ANSWERING_TOOLS = new Set(['advisor', 'Agent', 'Skill', 'Task', 'WebFetch', 'WebSearch']);
/** Read puts a number before each line, and then a tab or, in older clients, an arrow. */
const NUMBERED = /^ *(\d+)[\t→]/;

/** @param {string} text @returns {import('../lib/diff-rows.js').CodeLine[]} */
const fileRows = (text) => text.replace(/\n *\d+[\t→]$/, '').split(/\r?\n/).map((line) => {
  const [start = '', number] = NUMBERED.exec(line) ?? [];
  return { text: line.slice(start.length), number: number ? Number(number) : undefined };
});

/** @param {{result: Shown}} props */
function FileLines({ result }) {
  const { key, text, lines, mark, cut, onMore } = folding(result, 4);
  const rows = useMemo(() => fileRows(text), [text]);
  const hidesMark = findMark(text, mark) >= 0 && !rows.some((row) => findMark(row.text, mark) >= 0);
  if (hidesMark) return html`<${LongText} class="code" ...${folding(result, 4)} />`;
  return html`<${CodeLines} key=${key} rows=${rows} lines=${lines} mark=${mark} cut=${cut && NaN} onMore=${onMore} />`;
}

/** @param {{result: Shown, saved: SavedOutput}} props */
function Saved({ result, saved }) {
  const words = saved.fault
    ? `This is only the start. The rest was saved aside as ${baseName(saved.path)}, but ${saved.fault}.`
    : `Saved aside, ${compact(saved.size ?? saved.text.length)} characters. The agent was shown only the start.`;
  return html`<${LongText} class="code" ...${folding(result, 4, saved)} /><p class="tool-note" title=${saved.path}>${words}</p>`;
}

/** @param {Shown} result @param {string} tool */
function body(result, tool) {
  const { entry, mark } = result;
  if (entry.redacted) return html`<span class="muted">The API gave this answer only encrypted.</span>`;
  if (entry.saved && (findMark(entry.text, mark) < 0 || findMark(entry.saved.text, mark) >= 0)) {
    return html`<${Saved} result=${result} saved=${entry.saved} />`;
  }
  const text = mark ? entry.text : besideImages(entry).replace(/^<tool_use_error>|<\/tool_use_error>$/g, '');
  if (!text) return !entry.images && html`<span class="muted">No output</span>`;
  if (!entry.is_error && ANSWERING_TOOLS.has(tool)) return html`<${Markdown} ...${folding(result, 8)} text=${text} />`;
  if (!entry.is_error && tool === 'Read' && NUMBERED.test(text)) return html`<${FileLines} result=${result} />`;
  return html`<${LongText} class="code" ...${folding(result, entry.is_error ? 8 : 4)} text=${text} />`;
}

/** What a tool gave back. @param {{result: Shown, tool?: string}} props */
export function ToolOutput({ result, tool = '' }) {
  return html`${result.entry.images && html`<${EntryImages} shown=${result} />`}${body(result, tool)}`;
}
