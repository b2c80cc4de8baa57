import { exact, plural } from '../lib/format.js';
import { countWords } from '../lib/found.js';
import { useKeys, useThrottled } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useResource } from '../state/resource.js';
import { readChoices, toResults } from '../state/result-links.js';
import { adjust, navigate, NO_DRAWER } from '../state/route.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { SearchField } from '../ui/search-field.js';
import { Select } from '../ui/select.js';
import { ResultGrid } from './grid.js';
import { tabledNodes } from './nodes.js';
import { filterRows, sortRows } from './rows.js';
import { SaveButtons } from './save.js';
import { Tallies } from './tallies.js';

/** Changes when the table of some steps does, and not with their tokens or tool calls. @param {Step[]} steps */
const versionOf = (steps) => steps.map((step) => [step.index, step.status, step.name, step.round, step.superseded, step.ended_at].join()).join(';');

/** @param {ResultTable} table */
function countedWords({ steps, uncounted }) {
  return plural(steps, 'agent') + (uncounted ? `; not counted: ${uncounted.map(countWords).join(', ')}` : '');
}

/** One node's results as a table, with its tallies, filters and order. @param {{run: Run, place: Route}} props */
export function ResultTableView({ run, place }) {
  const nodes = tabledNodes(run);
  const version = useThrottled(versionOf(nodes.find(({ id }) => id === place.table)?.steps ?? []), 700);
  /** @type {import('../state/resource.js').Resource<Results>} */
  const { data, error } = useResource(['runs', run.id, 'results'], { node: place.table }, version);
  const [full, setFull] = useState(false);
  useKeys({ s: () => document.getElementById('result-search')?.focus() });

  const table = data?.tables[0];
  const choices = readChoices(place.where);
  const rows = useMemo(
    () => (table ? sortRows(table.columns, filterRows(table, choices, place.find), place.order) : []),
    [table, place.where, place.find, place.order],
  );
  const noTable = data ? html`<p class="note">No agent has started here.</p>` : html`<${Pending} what="the results" error=${error} />`;
  return html`
    <div class="view-bar result-bar">
      <${Link} class="chip" to=${{ ...NO_DRAWER, view: 'result' }}>All results<//>
      <${Icon} name="right" />
      <${Select} label="Node" value=${place.table} options=${nodes.map(({ id, label }) => [id, label])}
        onChange=${(/** @type {string} */ id) => navigate(toResults(id))} />
      <${SearchField} id="result-search" label="Filter rows" value=${place.find} onInput=${(/** @type {string} */ find) => adjust({ find })} />
      <span class="muted result-count" role="status">
        ${table && (choices.length || place.find
          ? html`${exact(rows.length)} of ${plural(table.rows.length, 'row')} · <${Link} to=${{ where: '', find: '' }}>Clear<//>`
          : countedWords(table))}
      </span>
      <span class="toolbar">
        <button class="button quiet" aria-pressed=${full} onClick=${() => setFull(!full)}>Full text</button>
        <${SaveButtons} run=${run} node=${place.table} />
      </span>
    </div>
    ${table ? html`
      <${Tallies} columns=${table.columns} choices=${choices} />
      <${ResultGrid} key=${`${place.table} ${place.where}`} run=${run} table=${table} rows=${rows} place=${place} full=${full} />
    ` : noTable}
  `;
}
