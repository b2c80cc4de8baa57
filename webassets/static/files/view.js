import { exact, plural } from '../lib/format.js';
import { useThrottled } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useResource } from '../state/resource.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Empty } from '../ui/empty.js';
import { Pending } from '../ui/pending.js';
import { SearchField } from '../ui/search-field.js';
import { Select } from '../ui/select.js';
import { FileCard } from './file-card.js';
import { LineStat, sumOf } from './line-stat.js';

/** So few edited files are shown with their diffs from the start. */
const FEW = 8;
/** How many cards a list draws at first, and how many more each time. */
const PIECE = 150;

const KINDS = [['', 'All files'], ['overlap', 'With overlap'], ['dead', 'Left by dead attempts']];

/** @param {ChangedFile} file @param {string} words @param {string} kind */
function passes(file, words, kind) {
  if ((kind === 'overlap' && !file.overlap) || (kind === 'dead' && !file.dead)) return false;
  if (!words.trim()) return true;
  const text = [file.name, ...file.changes.map(({ label }) => label)].join(' ').toLowerCase();
  return words.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

/** @param {{files: ChangedFile[], card: (file: ChangedFile) => Children, wanted: string}} props `wanted` is drawn however far down it is. */
function FileList({ files, card, wanted }) {
  const [asked, ask] = useState(PIECE);
  const shown = Math.max(asked, files.findIndex(({ path }) => path === wanted) + 1);
  return html`
    <ul class="file-list">${files.slice(0, shown).map(card)}</ul>
    ${files.length > shown && html`<button class="button" onClick=${() => ask(shown + PIECE)}>Show more of ${exact(files.length)}</button>`}
  `;
}

/** The files that a run changed, like a pull request. @param {{run: Run, place: Route}} props */
export function FilesView({ run, place }) {
  const [words, setWords] = useState('');
  const [kind, setKind] = useState('');
  const [allOpen, setAllOpen] = useState(/** @type {boolean | undefined} */ (undefined));
  // Each reading takes a pass over all transcripts, so a large run is read less often.
  const revision = useThrottled(run.revision, Math.max(1000, 10 * run.steps.length));
  const version = run.status === 'running' ? revision : run.status;
  /** @type {{data?: Files, error?: Error}} */
  const { data, error } = useResource(['runs', run.id, 'files'], {}, version);
  const expanded = allOpen ?? (data !== undefined && data.files.filter(({ inferred }) => !inferred).length <= FEW);
  /** @type {{data?: Files, error?: Error}} */
  const diffs = useResource(expanded ? ['runs', run.id, 'files'] : null, { diff: 'true' }, version);
  const files = useMemo(
    () => (data?.files ?? []).filter((file) => passes(file, words, kind)).sort((a, b) => Number(b.overlap) - Number(a.overlap)),
    [data, words, kind],
  );
  if (!data) return html`<${Pending} what="the files" error=${error} />`;

  const unread = data.unread && html`
    <p class="muted" data-state="unread">Any changes by ${plural(data.unread, 'agent')} whose transcript is missing or damaged are not known.</p>
  `;
  if (!data.files.length) {
    return html`
      <${Empty} state="no-files" icon="diff" title=${run.status === 'running' ? 'No changed files so far' : 'No changed files are known'}>
        ${unread || html`<p>${run.source === 'claude' ? 'No edit or command in the transcripts shows one.' : 'This run has no transcripts.'}</p>`}
      <//>
    `;
  }
  const edited = files.filter(({ inferred }) => !inferred);
  const inferred = files.filter((file) => file.inferred);
  /** @param {ChangedFile} file */
  const card = (file) => html`
    <${FileCard} key=${`${expanded} ${file.path}`} run=${run} file=${file} version=${version} diffs=${expanded ? diffs : undefined}
      wanted=${!file.inferred && file.path === place.file} />
  `;
  return html`
    <div class="view-bar">
      <${SearchField} id="file-search" label="Filter files" value=${words} onInput=${setWords} />
      <${Select} label="Kind of file" value=${kind} options=${KINDS} onChange=${setKind} />
      <span class="file-totals end" role="status">${plural(edited.length, 'file')} edited <${LineStat} counts=${sumOf(edited)} /></span>
      <button class="text-button" onClick=${() => setAllOpen(!expanded)}>${expanded ? 'Collapse all' : 'Expand all'}</button>
    </div>
    <div class="document wide files" tabindex="0" role="region" aria-label="Changed files">
      ${unread}
      ${!files.length && html`<p class="note">No file matches.</p>`}
      ${edited.length > 0 && html`<${FileList} files=${edited} card=${card} wanted=${place.file} />`}
      ${inferred.length > 0 && html`
        <section data-files="inferred">
          <h2>Inferred from shell commands <span class="badge">${exact(inferred.length)}</span></h2>
          <p class="muted">Read off the commands' text. A command may have changed more than it spells out, or less.</p>
          <${FileList} files=${inferred} card=${card} wanted="" />
        </section>
      `}
    </div>
  `;
}
