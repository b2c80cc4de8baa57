import { html } from '../lib/html.js';
import { exported } from '../state/exported.js';
import { Pending } from '../ui/pending.js';

/** What there is to say under a transcript's entries. @param {{pages: Transcript[], live: boolean, error?: Error & {status?: number}}} props */
export function Remark({ pages, live, error }) {
  if (exported && error) {
    return html`<p class="note">Transcripts were left out of this export. <code>cwviz-serve export --transcripts</code> puts them in.</p>`;
  }
  if (error ? error.status !== 404 : !pages.length) return html`<${Pending} what="the transcript" error=${error} />`;
  if (live && !pages.at(-1)?.more && !exported) return html`<p class="note">New messages appear here as they are written.</p>`;
  return !pages.some((page) => page.entries.length) && html`<p class="note">This agent left no transcript.</p>`;
}
