import { html } from '../lib/html.js';
import { DiffStat, DiffView } from '../ui/diff.js';

const STATE_WORDS = { same: 'The same in both', different: '', unknown: '' };

/** How a script, arguments, a prompt or a result differ. @param {{title: string, change: TextChange}} props */
export function TextDifference({ title, change: { state, diff, note } }) {
  return html`
    <div class="text-change" data-text=${title} data-state=${state}>
      <p><b>${title}</b>${diff && html`<${DiffStat} added=${diff.added} removed=${diff.removed} />`}<span class="muted">${note ?? STATE_WORDS[state]}</span></p>
      ${diff && html`<${DiffView} diff=${diff} lines=${20} />`}
    </div>
  `;
}
