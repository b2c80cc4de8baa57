import { html } from '../lib/html.js';
import { Empty } from '../ui/empty.js';
import { stateWords } from './banner.js';

/** Stands in for the steps and the result while a preview has no rehearsed run. @param {{rehearsal: Rehearsal}} props */
export function NoRoute({ rehearsal }) {
  return html`
    <${Empty} state="no-route" icon="flow" title=${stateWords(rehearsal)[0]}>
      <p>Each step's prompt, the logs and the result are shown once the script has been rehearsed.</p>
    <//>
  `;
}
