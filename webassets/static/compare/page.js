import { plural } from '../lib/format.js';
import { useKeys, useThrottled } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { toggleSidebar } from '../state/panels.js';
import { useResource } from '../state/resource.js';
import { navigate, route, toRun } from '../state/route.js';
import { runList } from '../state/runs.js';
import { useRef, useState } from '../third_party/preact.js';
import { IconButton } from '../ui/icon-button.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { Select } from '../ui/select.js';
import { SideBySide } from './comparison.js';
import { History } from './history.js';

const RUNS_AT_FIRST = 30;
const MOST_RUNS = 500;
const REFRESH_MS = 2000;
const SCOPES = [['', 'This project'], ['all', 'All projects']];

/** A value that changes, at a calm pace, whenever one of some runs does. @param {Run} open @param {(run: Summary) => boolean} matters */
function useVersion(open, matters) {
  const rows = [open, ...useStore(runList).runs.values()].filter(matters);
  return useThrottled(rows.map((run) => run.revision).join(), REFRESH_MS);
}

/** The workflow's runs, the oldest first. They show at once, and their dollars when counted. @param {Run} run @param {Query} query */
function useHistory(run, query) {
  const version = useVersion(run, (other) => other.name === run.name);
  const path = run.name ? ['runs'] : null;
  /** @type {{data?: RunPage, error?: Error}} */
  const listed = useResource(path, { ...query, name: run.name }, 0);
  /** @type {{data?: RunPage, error?: Error}} */
  const counted = useResource(listed.data ? path : null, { ...query, name: run.name, totals: 'true' }, version);
  const page = path ? counted.data ?? listed.data : { runs: [], next: null };
  // The open run may be older than all that are listed.
  const others = page?.runs?.filter((other) => other.id !== run.id);
  const runs = others && [...others, run].sort((a, b) => (a.started_at ?? 0) - (b.started_at ?? 0));
  return { runs, hasOlder: Boolean(page?.next), error: listed.error };
}

/** @param {{run: Run, before: string, after: string}} props */
function Compared({ run, before, after }) {
  const version = useVersion(run, ({ id }) => id === before || id === after);
  /** @type {{data?: Comparison, error?: Error}} */
  const { data, error } = useResource(['runs', before, 'compare', after], {}, version);
  // The last pair stays up while the next is read, so that the page does not jump at each choice.
  const last = useRef(data);
  if (data || error) last.current = data;
  if (!last.current) return html`<${Pending} what="the comparison" error=${error} />`;
  return html`<div class="compared" aria-busy=${!data}><${SideBySide} comparison=${last.current} /></div>`;
}

/**
 * A workflow's history, and two of its runs side by side. Unless others are chosen, those are the open run and the one
 * that it was rewound from, or else the one before it.
 * @param {{run: Run}} props
 */
export function ComparePage({ run }) {
  const place = useStore(route);
  const [scope, setScope] = useState('');
  const [limit, setLimit] = useState(RUNS_AT_FIRST);
  const { runs, hasOlder, error } = useHistory(run, { project: scope ? '' : run.project, limit });
  const ids = runs?.map(({ id }) => id) ?? [];
  const after = place.after || (!place.before && ids[0] === run.id && ids[1]) || run.id;
  const parent = after === run.id && ids.find((id) => id === run.rewound_from);
  const before = place.before || parent || ids[ids.indexOf(after) - 1] || '';
  useKeys({ Escape: () => navigate(toRun(run.id)) });

  let advice = before === after && 'That is the same run twice. Choose another above.';
  if (runs && !before) advice = runs.length > 1 ? 'Choose a run to compare with above.' : 'There is no other run to compare it with yet.';
  return html`
    <header class="run-header">
      <div class="run-title">
        <${IconButton} icon="sidebar" label="Run list" shortcut="B" onClick=${toggleSidebar} />
        <h1 class="clip">${run.name || run.id}</h1>
        <span class="run-description clip">Compare runs</span>
        <${Link} class="button" to=${toRun(run.id)}>Back to the run<//>
      </div>
    </header>
    <div class="compare-page">
      <section aria-labelledby="history-title">
        <div class="section-head">
          <h2 id="history-title">History <span class="muted">${runs && plural(runs.length, 'run')}</span></h2>
          ${hasOlder && limit < MOST_RUNS && html`
            <button class="text-button end" onClick=${() => setLimit(Math.min(MOST_RUNS, limit * 4))}>Show older</button>
          `}
          <${Select} label="Projects in the history" value=${scope} options=${SCOPES} onChange=${setScope} />
        </div>
        ${runs ? html`<${History} runs=${runs} before=${before} after=${after} />` : html`<${Pending} what="the history" error=${error} />`}
      </section>
      ${advice ? html`<p class="muted" role="status">${advice}</p>` : before && html`<${Compared} run=${run} before=${before} after=${after} />`}
    </div>
  `;
}
