import { cellText, cellWidth } from '../lib/cells.js';
import { exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { STATUS_WORDS } from '../lib/status.js';
import { navigate, toStep } from '../state/route.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { StatusIcon } from '../ui/status-icon.js';
import { BY_AGENT, BY_ROUND, BY_STATUS } from './rows.js';

const ROWS_AT_ONCE = 100;
/** The column of a result that has no fields. */
const WHOLE_RESULT = '(result)';
/** The reasons for not counting a row that its status gives already. */
const SAID_BY_STATUS = ['died', 'interrupted', 'still at work'];
/** How many characters of a cell are laid out, folded and in full. The drawer has any that is longer still. */
const LONGEST = { folded: 400, full: 10_000 };

/** A field of a list's items goes by its own name, unless another column ends alike. @param {string} name @param {ResultColumn[]} columns */
function titleOf(name, columns) {
  /** @param {string} path */
  const own = (path) => path.split('[].').at(-1);
  return columns.filter((column) => own(column.name) === own(name)).length > 1 ? name : own(name);
}

/** A column's head. Clicks sort by it, then the other way, then not at all. @param {{name: string, title: string, order: string}} props */
function Head({ name, title, order }) {
  const sorted = [name, `!${name}`].indexOf(order);
  return html`
    <th scope="col" aria-sort=${['ascending', 'descending'][sorted]}>
      <button title=${`Sort by ${name.replace(/^\((.*)\)$/, '$1')}`} onClick=${() => navigate({ order: [name, `!${name}`, ''][sorted + 1] })}>
        ${title}${sorted >= 0 && html`<${Icon} name=${sorted ? 'up' : 'down'} />`}
      </button>
    </th>
  `;
}

/**
 * The rows of a table of results. More are drawn as the end comes into sight.
 * @param {{run: Run, table: ResultTable, rows: ResultRow[], place: Route, full: boolean}} props
 */
export function ResultGrid({ run, table, rows, place, full }) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const { columns } = table;
  const widths = useMemo(() => columns.map((_, i) => cellWidth(table.rows.slice(0, ROWS_AT_ONCE).map((row) => cellText(row.cells[i])))), [table]);
  const hasRounds = table.rows.some((row) => row.round > 1);
  const hasStatuses = table.rows.some((row) => row.status !== 'done' || row.uncounted);
  const longest = full ? LONGEST.full : LONGEST.folded;

  /** @param {unknown} value @param {number} i */
  const cell = (value, i) => {
    const text = cellText(value);
    const grave = columns[i].tally?.values.find((count) => count.value === text)?.grave;
    return html`<td data-width=${widths[i]} data-grave=${grave}><div>${text.length > longest ? `${text.slice(0, longest)}…` : text}</div></td>`;
  };
  /** A row with nothing in its first cells says why there. @param {ResultRow} row */
  const cells = (row) => {
    const filled = row.cells.findIndex((value) => value !== null);
    const empty = filled < 0 ? columns.length : filled;
    const found = run.steps[row.step]?.found;
    const text = columns[filled]?.name === WHOLE_RESULT && cellText(row.cells[filled]).slice(0, longest);
    const why = row.cause || text || (found?.startsWith('no ') && columns[0]?.name.includes('[]') && found);
    if (!why || !empty) return row.cells.map(cell);
    return [html`<td class="muted" colspan=${empty}><div>${why}</div></td>`, ...row.cells.map(cell).slice(empty)];
  };
  /** @param {Event & {currentTarget: HTMLElement}} event */
  const onScroll = ({ currentTarget: box }) => {
    if (shown < rows.length && box.scrollHeight - box.scrollTop < 3 * box.clientHeight) setShown(shown + ROWS_AT_ONCE);
  };

  return html`
    <div class="result-grid" role="group" aria-label=${`Results of ${table.label}`} tabindex="0" onScroll=${onScroll}>
      <table class="data-table" data-folded=${full ? undefined : ''}>
        <thead>
          <tr>
            <${Head} name=${BY_AGENT} title="Agent" order=${place.order} />
            ${hasStatuses && html`<${Head} name=${BY_STATUS} title="Status" order=${place.order} />`}
            ${hasRounds && html`<${Head} name=${BY_ROUND} title="Round" order=${place.order} />`}
            ${columns.map(({ name }) => html`<${Head} key=${name} name=${name} title=${titleOf(name, columns)} order=${place.order} />`)}
          </tr>
        </thead>
        <tbody>
          ${rows.slice(0, shown).map((row) => html`
            <tr data-step=${row.step} data-uncounted=${row.uncounted} aria-current=${String(row.step) === place.step || undefined}>
              <th scope="row">
                <${Link} class="cell-label" to=${toStep(row.step)} title=${row.agent}>
                  <${StatusIcon} status=${row.status} /><span class="clip">${row.agent}</span>
                <//>
              </th>
              ${hasStatuses && html`
                <td data-width="word" data-look=${row.status} class="result-status">
                  ${STATUS_WORDS[row.status]}${row.uncounted && !SAID_BY_STATUS.includes(row.uncounted) && html`<div class="muted">${row.uncounted}</div>`}
                </td>
              `}
              ${hasRounds && html`<td data-width="word">${row.round}</td>`}
              ${cells(row)}
            </tr>
          `)}
        </tbody>
      </table>
      ${!rows.length && html`<p class="note">No row matches.</p>`}
      ${rows.length > shown && html`
        <p class="note"><button class="text-button" onClick=${() => setShown(shown + ROWS_AT_ONCE)}>Show more (${exact(rows.length - shown)} left)</button></p>
      `}
    </div>
  `;
}
