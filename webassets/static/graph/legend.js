import { html } from '../lib/html.js';
import { STATUS_WORDS } from '../lib/status.js';
import { Icon } from '../ui/icon.js';
import { StatusIcon } from '../ui/status-icon.js';

/** @type {[Status, string][]} */
const MEANINGS = [
  ['running', 'an agent is at work'],
  ['retry', 'running again, in a later round'],
  ['waiting', 'for your answer, or a usage limit'],
  ['pass', 'its verdict is good'],
  ['done', 'finished with no known verdict'],
  ['fail', 'its verdict is bad'],
  ['error', 'died, or was skipped or stopped'],
  ['interrupted', 'open when the run ended'],
  ['pending', 'not reached yet'],
  ['skipped', 'bypassed'],
];

/** @type {[Status, string][]} */
const REHEARSED_MEANINGS = [['rehearsed', 'a stand-in answered'], ['pending', 'not on the rehearsed route']];

/** @type {[string, boolean, string][]} */
const EDGES = [['edge', true, 'Route taken'], ['edge', false, 'Route not taken'], ['edge back', true, 'Loop to the next round']];

/** @param {{rehearsed: boolean}} props */
export function Legend({ rehearsed }) {
  return html`
    <ul class="legend floating" aria-label="Legend">
      ${(rehearsed ? REHEARSED_MEANINGS : MEANINGS).map(([status, meaning]) => html`
        <li>
          <${StatusIcon} status=${status} label="" />
          <span class="squares">${status !== 'retry' && status !== 'skipped' && html`<i data-look=${status}></i>`}</span>
          <b>${STATUS_WORDS[status]}</b><span class="muted">${meaning}</span>
        </li>
      `)}
      ${EDGES.map(([kind, taken, words]) => html`
        <li><svg class=${kind} data-taken=${String(taken)} width="36" height="8" aria-hidden="true"><path d="M0 4h36" /></svg>${words}</li>
      `)}
      <li><${Icon} name="loop" />A call that can be made again</li>
      <li><${Icon} name="exit" />The run can end here</li>
      <li><${Icon} name="down" />Folded calls; click to unfold</li>
    </ul>
  `;
}
