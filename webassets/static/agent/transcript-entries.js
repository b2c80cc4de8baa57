import { html } from '../lib/html.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { EntryView } from './entry.js';
import { Remark } from './transcript-remark.js';
import { rowsOf } from './transcript-rows.js';
import { useTranscript } from './transcript-window.js';

/**
 * The entries in a window, between the buttons that move it.
 * @param {object} props
 * @param {import('./transcript-window.js').TranscriptWindow} props.transcript
 * @param {Transcript[]} props.pages
 * @param {boolean} props.live
 * @param {import('./whole-entry.js').Target} [props.target]
 * @returns {Children}
 */
export function TranscriptEntries({ transcript, pages, live, target }) {
  const { segments } = transcript;
  const rows = useMemo(() => rowsOf(pages.flatMap((page) => page.entries), pages.at(-1)?.forks ?? []), [pages]);
  return html`
    ${pages[0]?.before && html`<button class="button pager" onClick=${() => transcript.showEarlier()}>Show earlier</button>`}
    <div class="transcript">
      ${rows.map(({ entry, result, fork }) => html`
        <${EntryView} key=${entry.id} entry=${entry} result=${result} segments=${segments}
          target=${target && (target.entry === entry.id || target.entry === result?.id) ? target : undefined}>
          ${fork && html`<${ForkedAgent} segments=${segments.with(-2, fork)} live=${live && !result} />`}
        <//>
      `)}
    </div>
    ${pages.at(-1)?.more && html`<button class="button pager" onClick=${() => transcript.showLater()}>Show later</button>`}
  `;
}

/** The agent that a call started. Its transcript is read when it is unfolded. @param {{segments: string[], live: boolean}} props */
function ForkedAgent({ segments, live }) {
  const [open, setOpen] = useState(false);
  return html`
    <div class="fork">
      <button class="fork-head" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <${Icon} name=${open ? 'down' : 'right'} /><b>Forked agent</b><code class="muted clip">${segments.at(-2)}</code>
        ${live && html`<span class="muted end">at work</span>`}
      </button>
      ${open && html`<${ForkedTranscript} segments=${segments} live=${live} />`}
    </div>
  `;
}

/** @param {{segments: string[], live: boolean}} props */
function ForkedTranscript({ segments, live }) {
  const { transcript, pages, error } = useTranscript(segments, { live, open: (opened) => opened.showStart() });
  return html`
    <div class="section">
      <${TranscriptEntries} transcript=${transcript} pages=${pages} live=${live} />
      <${Remark} pages=${pages} live=${live} error=${error} />
    </div>
  `;
}
