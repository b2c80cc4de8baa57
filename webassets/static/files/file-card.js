import { baseName, plural } from '../lib/format.js';
import { useElement } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { exported } from '../state/exported.js';
import { useResource } from '../state/resource.js';
import { useLayoutEffect, useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Pending } from '../ui/pending.js';
import { authorOf, Change, Warnings } from './change.js';
import { LineStat } from './line-stat.js';

/** @typedef {{data?: Files, error?: Error}} Diffs */

/** How many changes of one file are drawn at first, and how many more each time. */
const PIECE = 30;

/** @param {{run: Run, file: ChangedFile, version: unknown, diffs?: Diffs}} props */
function Changes({ run, file, version, diffs }) {
  const [shown, show] = useState(PIECE);
  /** @type {Diffs} */
  const own = useResource(diffs ? null : ['runs', run.id, 'files'], { diff: 'true', path: file.path }, version);
  const { data, error } = diffs ?? own;
  const { changes } = data?.files.find(({ path, inferred }) => path === file.path && inferred === file.inferred) ?? file;
  return html`
    <ol class="file-changes">
      ${changes.slice(0, shown).map((change) => html`
        <${Change} key=${`${change.agent_id} ${change.entry} ${change.action}`} change=${change} lines=${changes.length > 1 ? 16 : 40} />
      `)}
    </ol>
    ${changes.length > shown && html`
      <button class="code-gap" onClick=${() => show(shown + PIECE)}>${plural(changes.length - shown, 'later change')}</button>
    `}
    ${!data && html`<${Pending} what="the diffs" error=${error} />`}
    ${exported && !changes[0].diff && !changes[0].command && html`<p class="diff-note">Diffs and commands are only in an export with transcripts.</p>`}
  `;
}

/**
 * One file, which opens to its changes.
 * @param {object} props
 * @param {Run} props.run
 * @param {ChangedFile} props.file
 * @param {unknown} props.version Changes when the run's files may have.
 * @param {Diffs} [props.diffs] Those of all files, while all are expanded.
 * @param {boolean} props.wanted Whether the address names this file.
 */
export function FileCard({ run, file, version, diffs, wanted }) {
  const [open, setOpen] = useState(Boolean(diffs) && !file.inferred);
  const element = useElement();
  useLayoutEffect(() => {
    if (!wanted) return;
    setOpen(true);
    element.current.scrollIntoView({ block: 'nearest' });
  }, [wanted]);
  const name = baseName(file.name);
  const last = file.changes[file.changes.length - 1];
  return html`
    <li class="file-card" ref=${element} data-file=${file.name}>
      <button class="file-head" aria-expanded=${open} title=${file.path} onClick=${() => setOpen(!open)}>
        <${Icon} name=${open ? 'down' : 'right'} />
        <span class="file-name"><span class="clip muted">${file.name.slice(0, -name.length)}</span><span class="clip">${name}</span></span>
        ${(file.inferred || file.created) && html`<span class="badge">${file.inferred ? last.action : 'new'}</span>`}
        <${Warnings} of=${file} />
        <span class="file-agents clip muted">${file.agents.length > 1 ? plural(file.agents.length, 'agent') : authorOf(last)}</span>
        <${LineStat} counts=${file} />
      </button>
      ${open && html`<${Changes} run=${run} file=${file} version=${version} diffs=${diffs} />`}
    </li>
  `;
}
