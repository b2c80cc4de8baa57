import { plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { exported } from '../state/exported.js';
import { useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Popover } from '../ui/popover.js';
import { StatusIcon } from '../ui/status-icon.js';
import { FindingList } from './finding-list.js';
import { Message } from './message.js';
import { rangeWords, triedWords } from './words.js';

/** How a rehearsal stands. @param {Rehearsal} rehearsal @param {GraphNode[]} nodes @returns {[title: string, detail: string]} */
export function stateWords(rehearsal, nodes = []) {
  const count = rehearsal.findings?.length ?? 0;
  switch (rehearsal.state) {
    case 'pending':
      return exported ? ['Not rehearsed', 'This copy was made before the rehearsal ended.'] : ['Rehearsing…', 'The findings and the prompts follow.'];
    case 'refused':
      return ['Would be refused', 'Claude Code would not launch this script.'];
    case 'unavailable':
      return ['Not rehearsed', rehearsal.notes?.join(' ') ?? ''];
    default:
      return [count ? plural(count, 'finding') : 'No findings', triedWords(rehearsal, nodes)];
  }
}

/** What a rehearsal assumed or could not reach. @param {{notes: string[]}} props */
const Notes = ({ notes }) => html`
  <${Popover} id="rehearsal-notes" buttonClass="chip" button=${html`<${Icon} name="info" />${plural(notes.length, 'note')}`}>
    <div class="explanation">${notes.map((note) => html`<p><${Message} text=${note} /></p>`)}</div>
  <//>
`;

/** Says above every view that nothing here is real, and what the rehearsal found. @param {{run: Run, rehearsal: Rehearsal}} props */
export function RehearsalBanner({ run, rehearsal }) {
  const [folded, setFolded] = useState(false);
  const { state, agents, estimate, findings = [], notes = [] } = rehearsal;
  const [title, detail] = stateWords(rehearsal, run.graph.nodes);
  return html`
    <section class="rehearsal" aria-label="Rehearsal" data-rehearsal=${state}>
      <p class="rehearsal-banner">
        <${StatusIcon} status="rehearsed" label="" />
        <b>Rehearsal, not a real run.</b>
        <span class="clip">Stand-ins answer; no model is called.</span>
        ${agents && html`
          <span class="end" title="On the routes that were tried. Longer lists in real answers can give more."><b>${rangeWords(agents)}</b></span>
        `}
      </p>
      ${estimate && html`<p class="rehearsal-state" data-estimate><${Icon} name="tokens" /><span>${estimate.text}</span></p>`}
      <div class="rehearsal-state">
        ${findings.length
          ? html`<button aria-expanded=${!folded} onClick=${() => setFolded(!folded)}><${Icon} name=${folded ? 'right' : 'down'} /><b>${title}</b></button>`
          : html`<${Icon} name=${state === 'pending' ? 'clock' : 'info'} /><b>${title}</b>`}
        <span class="muted">${detail}</span>
        ${state === 'finished' && notes.length > 0 && html`<${Notes} notes=${notes} />`}
        <span class="hidden-text" role="status">${title}</span>
      </div>
      ${!folded && html`<${FindingList} findings=${findings} nodes=${run.graph.nodes} />`}
    </section>
  `;
}
