import { clamp, percent } from '../lib/format.js';
import { html } from '../lib/html.js';
import { toNode, toStep } from '../state/route.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Delivery } from './action-list.js';
import { ACTION_KINDS, actionText, actionWords, stepOfAction, targetName } from './actions.js';

/**
 * Where an action lies in a span, from 0 to 1. One made after the run's end is drawn at the end.
 * @param {Action} action
 * @param {Span} span
 * @param {Span} whole
 */
const shareOf = (action, span, whole) => (clamp(action.at ?? 0, whole.from, whole.to) - span.from) / (span.to - span.from);

/** A mark on a track for each action that is in sight. @param {{actions: Action[], span: Span, whole: Span}} props */
export function ActionMarks({ actions, span, whole }) {
  return actions.map((action) => {
    const share = shareOf(action, span, whole);
    return share >= 0 && share <= 1 && html`
      <span key=${action.index} class="action-mark" role="img" data-action=${action.kind} data-delivery=${action.delivery}
        title=${actionWords(action)} aria-label=${actionWords(action)} style=${{ left: percent(share) }}>
        <${Icon} name=${ACTION_KINDS[action.kind].icon} />
      </span>
    `;
  });
}

/** One action's own row, with its text on the roomier side of its mark. @param {{run: Run, action: Action, span: Span, whole: Span}} props */
export function ActionRow({ run, action, span, whole }) {
  const step = stepOfAction(run, action);
  const share = clamp(shareOf(action, span, whole), 0, 1);
  const side = share > 0.5 ? { right: percent(1 - share), maxWidth: percent(share) } : { left: percent(share), maxWidth: percent(1 - share) };
  return html`
    <${Link} class="row timeline-row action-row" to=${step ? toStep(step.index) : toNode(action.node ?? '')} data-action=${action.kind}>
      <span class="cell-label">
        <${Icon} name=${ACTION_KINDS[action.kind].icon} />
        <span class="clip"><b>${ACTION_KINDS[action.kind].word}</b> ${targetName(run, action)}</span>
      </span>
      <span class="track">
        <${ActionMarks} actions=${[action]} span=${span} whole=${whole} />
        ${actionText(action) && html`<span class="action-text clip muted" style=${side}>${actionText(action)}</span>`}
      </span>
      <span class="cell-delivery"><${Delivery} action=${action} /></span>
    <//>
  `;
}
