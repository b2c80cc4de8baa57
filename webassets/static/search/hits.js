import { dotted, exact, moment, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { current } from '../state/current.js';
import { exported } from '../state/exported.js';
import { navigate, route } from '../state/route.js';
import { useLayoutEffect, useState } from '../third_party/preact.js';
import { Select } from '../ui/select.js';
import { HitLink, HitRow, whoHad } from './hit.js';
import { useSearch } from './searching.js';

/** @import { Search } from './searching.js' */

/** How many hits are asked for at first, and the most that the server gives. */
const USUAL = 100;
const MOST = 500;

const SCOPES = [['', 'All runs'], ['run', 'This run']];
const ORDERS = [['', 'Newest first'], ['oldest', 'Oldest first']];

/** @param {Search} search */
function summaryOf({ hits, more, runs, state, error, unreadable }) {
  if (state === 'searching') return runs > 1 ? `Searching… ${plural(runs, 'run')} so far` : 'Searching…';
  const agents = new Set(hits.filter(({ step }) => step !== undefined).map((hit) => `${hit.run} ${hit.step}`)).size;
  const count = more ? `More than ${plural(hits.length, 'hit')}` : plural(hits.length, 'hit') + (agents ? ` in ${plural(agents, 'agent')}` : '');
  const ending = error ? error.message : `Stopped after ${plural(runs, 'run')}`;
  return dotted(
    hits.length ? count : state === 'done' && `No hit in ${plural(runs, 'run')}`,
    state === 'stopped' && ending,
    unreadable && `${plural(unreadable, 'transcript')} could not be read`,
  );
}

/** The earliest hit of all, once that is known. @param {Search} search @param {string} order */
function earliestOf({ hits, more, state }, order) {
  if (hits.length < 2 || state !== 'done' || (more && order !== 'oldest')) return undefined;
  return hits.reduce((earliest, hit) => (hit.at && hit.at < (earliest.at ?? Infinity) ? hit : earliest));
}

/** @param {{text: string, place: Route, openRun: string}} props */
function Found({ text, place, openRun }) {
  const [widened, widen] = useState('');
  const run = exported || place.within === 'run' ? openRun : '';
  const { search, stop, repeat } = useSearch({ q: text, run, project: place.project, order: place.first, limit: widened === text ? MOST : USUAL });
  const searching = search.state === 'searching';
  const earliest = earliestOf(search, place.first);
  return html`
    <section class="hits" aria-label="Hits in transcripts" data-state=${search.state}>
      <div class="hits-bar">
        <h2>Contents</h2>
        ${!exported && html`
          <${Select} label="Where to search" value=${place.within} options=${SCOPES} onChange=${(/** @type {string} */ within) => navigate({ within })} />
        `}
        <${Select} label="Order of hits" value=${place.first} options=${ORDERS} onChange=${(/** @type {string} */ first) => navigate({ first })} />
      </div>
      <div class="hits-summary">
        <span role="status">${summaryOf(search)}</span>
        ${!exported && html`<button class="text-button end" onClick=${searching ? stop : repeat}>${searching ? 'Stop' : 'Refresh'}</button>`}
      </div>
      ${earliest && html`
        <p class="hits-summary" data-hit="first">
          First: <${HitLink} class="clip" hit=${earliest} text=${search.text} title=${whoHad(earliest)}>${whoHad(earliest)}<//>
        </p>
      `}
      <div class="hit-list">
        ${[...Map.groupBy(search.hits, (hit) => hit.run)].map(([id, hits]) => html`
          <h3 key=${`head ${id}`} title=${id}><span class="clip">${hits[0].workflow || id}</span><span class="muted end">${moment(hits[0].at)}</span></h3>
          <ul key=${id}>${hits.map((hit) => html`<${HitRow} hit=${hit} text=${search.text} place=${place} />`)}</ul>
        `)}
        ${search.more && !searching && (widened === text
    ? html`<p class="note">Only ${exact(MOST)} hits are shown. Search one run, or for a longer text.</p>`
    : html`<p class="note"><button class="button" onClick=${() => widen(text)}>Show more</button></p>`)}
      </div>
    </section>
  `;
}

/** The open run's id, without a render for each change of a live run. */
function useOpenRun() {
  const [id, setId] = useState(current.get().run?.id ?? '');
  useLayoutEffect(() => current.subscribe(({ run }) => run && setId(run.id)), []);
  return id;
}

/** What the search box's text finds within runs. One letter of ASCII would find nearly everything. */
export function Hits() {
  const place = useStore(route);
  const openRun = useOpenRun();
  const text = place.search.trim();
  return /^[ -~]?$/.test(text) ? null : html`<${Found} text=${text} place=${place} openRun=${exported?.run ?? openRun} />`;
}
