// Keeping a run: the entry of the export menu, and the row that says that a run is about to expire.
import { useSending } from '../controls/act.js';
import { moment } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { request } from '../state/api.js';
import { connection } from '../state/connection.js';
import { AttentionRow } from '../ui/attention-row.js';

const SECRETS = 'The copy holds its transcripts, and so any secret that its agents saw';

/** The stream brings the run back as kept. @param {Run} run */
function useKeeping(run) {
  const { hello } = useStore(connection);
  const { busy, failure, send } = useSending();
  const keep = () => send(() => request(['runs', run.id, 'keep'], {}, { method: 'POST' }));
  return { busy, failure, keep, mayKeep: hello?.read_only === false };
}

/** @param {Run} run @returns {[title: string, about: string]} */
function menuWords(run) {
  if (run.kept) return ['Kept', `It outlives Claude Code's cleanup. To remove the copy: cwviz-serve forget ${run.id}`];
  if (run.status === 'running') return ['Keep this run', 'Once it has ended'];
  if (run.kept_earlier) return ['Keep it again', 'The run has gone on since its copy was made'];
  return ['Keep this run', `So that it outlives Claude Code's cleanup. ${SECRETS}`];
}

/** It stays a button when it is done, so that it keeps the focus. @param {{run: Run}} props */
export function KeepChoice({ run }) {
  const { busy, failure, keep, mayKeep } = useKeeping(run);
  if (run.source !== 'claude' || (!mayKeep && !run.kept)) return null;
  const [title, about] = menuWords(run);
  const idle = Boolean(run.kept) || run.status === 'running';
  return html`
    <button class="keep-choice" aria-disabled=${idle || busy} onClick=${idle ? undefined : keep}>
      <b aria-live="polite">${busy && !run.kept ? 'Keeping…' : title}</b><span class="muted">${about}</span>
    </button>
    ${failure && html`<p class="note" role="alert">${failure}</p>`}
  `;
}

/** @param {{run: Run, at: number}} props */
export function ExpiryRow({ run, at }) {
  const { busy, failure, keep, mayKeep } = useKeeping(run);
  const when = at > Date.now() ? `From ${moment(at)} on` : 'At any time now';
  return html`
    <${AttentionRow} kind="expiring" look="skipped" icon="clock" title="About to expire" reason=${failure || `${when}, Claude Code may delete this run`}>
      ${mayKeep && html`<button class="button" title=${SECRETS} aria-disabled=${busy} onClick=${keep}>${busy ? 'Keeping…' : 'Keep'}</button>`}
    <//>
  `;
}
