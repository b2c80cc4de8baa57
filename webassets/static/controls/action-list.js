import { timeOfDay } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { LongText } from '../ui/long-text.js';
import { Section } from '../ui/section.js';
import { ACTION_KINDS, deliveryWords, withheldWords } from './actions.js';

/** @param {{action: Action}} props */
export const Delivery = ({ action }) => action.delivery && html`
  <span class="badge delivery" data-delivery=${action.delivery} title=${withheldWords(action)}>${deliveryWords(action)}</span>
`;

/** What the user did to a step or a node, the latest first. @param {{actions: Action[]}} props */
export function ActionList({ actions }) {
  return actions.length > 0 && html`
    <${Section} title="Actions">
      <ul class="action-list" aria-live="polite">
        ${actions.toReversed().map((action) => html`
          <li key=${action.index} data-action=${action.kind}>
            <span class="entry-head">
              <${Icon} name=${ACTION_KINDS[action.kind].icon} /><b>${ACTION_KINDS[action.kind].word}</b>
              <${Delivery} action=${action} />
              <span class="muted end">${timeOfDay(action.at)}</span>
            </span>
            ${action.text && html`<${LongText} text=${action.text} lines=${3} />`}
            ${withheldWords(action) && html`<p class="muted">${withheldWords(action)}</p>`}
          </li>
        `)}
      </ul>
    <//>
  `;
}
