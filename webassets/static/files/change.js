import { dotted, moment, timeOfDay } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { toStep } from '../state/route.js';
import { DiffView } from '../ui/diff.js';
import { Link } from '../ui/link.js';
import { LongText } from '../ui/long-text.js';
import { LineStat } from './line-stat.js';

/** @param {FileChange} change */
export const authorOf = ({ label, step }) => stepName(/** @type {Step} */ ({ label, index: step }));

/** @param {{of: {overlap?: boolean, dead?: boolean}}} props */
export function Warnings({ of: { overlap, dead } }) {
  return html`
    ${overlap && html`<span class="pill" data-look="waiting" title="Edited by agents that were at work at the same time">Overlap</span>`}
    ${dead && html`<span class="pill" data-look="error" title="Left by an attempt that died, or was stopped or interrupted">Attempt died</span>`}
  `;
}

/** What one call did to a file, under a link to that call. @param {{change: FileChange, lines: number}} props */
export function Change({ change, lines }) {
  const { diff, command } = change;
  return html`
    <li>
      <div class="change-head">
        <${Link} class="clip" to=${{ ...toStep(change.step), agent: change.agent_id, entry: change.entry }}>${authorOf(change)}<//>
        <span class="muted" title=${moment(change.at)}>${dotted(change.action, timeOfDay(change.at))}</span>
        <${Warnings} of=${change} />
        <span class="end"><${LineStat} counts=${change} /></span>
      </div>
      ${diff && (diff.hunks.length > 0 || diff.old_unknown) && html`<${DiffView} diff=${diff} lines=${lines} />`}
      ${command && html`<div class="change-command"><${LongText} class="code" text=${command} lines=${6} /></div>`}
    </li>
  `;
}
