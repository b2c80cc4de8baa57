import { cellText, cellWidth, columnsOfList, isContainer } from '../lib/cells.js';
import { exact, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Icon } from './icon.js';
import { LongText } from './long-text.js';
import { Markdown } from './markdown.js';

const ROWS_AT_ONCE = 50;
/** About how many rows are open at first. A field's share is what its parent had, split among its siblings. */
const OPEN_ROWS = 200;
/** A table is quick to take in however long it is, and so opens with a smaller share. */
const TABLE_ROOM = 10;

/** @param {unknown} value @returns {value is object} */
const hasFields = (value) => isContainer(value) && Object.keys(value).length > 0;

/** @param {{value: unknown, inTable?: boolean}} props */
function Leaf({ value, inTable }) {
  if (typeof value !== 'string' || !value) return html`<span class="json-literal">${JSON.stringify(value)}</span>`;
  // A single word is a name or a path, in which "__init__" or "**" is no markup.
  return html`<${inTable || !/\s/.test(value) ? LongText : Markdown} text=${value} lines=${inTable ? 1 : 6} />`;
}

/** @param {{name: string, value: unknown, room: number}} props @returns {Children} */
function Field({ name, value, room }) {
  const size = hasFields(value) ? Object.keys(value).length : 0;
  const [open, setOpen] = useState(() => size <= room || (room >= TABLE_ROOM && columnsOfList(value) !== null));
  if (!size) return html`<div class="json-row"><span class="json-key">${name}</span><${Leaf} value=${value} /></div>`;
  return html`
    <button class="json-branch" aria-expanded=${open} onClick=${() => setOpen(!open)}>
      <span class="json-key">${name}</span>
      <span class="muted">${plural(size, Array.isArray(value) ? 'item' : 'field')}</span>
      <${Icon} name=${open ? 'down' : 'right'} />
    </button>
    ${open && html`<div class="json-nested"><${JsonTree} value=${value} room=${room} /></div>`}
  `;
}

/** @param {{items: Record<string, unknown>[], columns: string[]}} props @returns {Children} */
function ListTable({ items, columns }) {
  const widths = columns.map((name) => cellWidth(items.map((item) => cellText(item[name]))));
  /** @param {unknown} value */
  const cell = (value) => (hasFields(value) ? html`<${JsonTree} value=${value} room=${0} />` : value !== '' && html`<${Leaf} value=${value} inTable />`);
  return html`
    <div class="json-table" role="group" aria-label="List as a table" tabindex="0">
      <table class="data-table">
        <thead><tr>${columns.map((name) => html`<th scope="col">${name || '""'}</th>`)}</tr></thead>
        <tbody>
          ${items.map((item) => html`
            <tr>${columns.map((name, i) => html`<td data-width=${widths[i]}>${Object.hasOwn(item, name) && cell(item[name])}</td>`)}</tr>
          `)}
        </tbody>
      </table>
    </div>
  `;
}

/**
 * JSON as an outline, with its strings unescaped so that they can be read, and each list of like objects as a table.
 * @param {{value: unknown, room?: number}} props
 * @returns {Children}
 */
export function JsonTree({ value, room = OPEN_ROWS }) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const columns = useMemo(() => columnsOfList(value), [value]);
  if (!hasFields(value)) return html`<${Leaf} value=${value} />`;
  const fields = Object.entries(value);
  return html`
    ${columns
      ? html`<${ListTable} items=${fields.slice(0, shown).map(([, item]) => item)} columns=${columns} />`
      : fields.slice(0, shown).map(([name, field]) => html`<${Field} key=${name} name=${name} value=${field} room=${room / fields.length} />`)}
    ${fields.length > shown && html`
      <button class="text-button" onClick=${() => setShown(shown + ROWS_AT_ONCE)}>Show more (${exact(fields.length - shown)} left)</button>
    `}
  `;
}
