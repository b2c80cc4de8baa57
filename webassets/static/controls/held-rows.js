import { plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { toNode, toStep, toSteps } from '../state/route.js';
import { AttentionRow } from '../ui/attention-row.js';
import { IconButton } from '../ui/icon-button.js';
import { Link } from '../ui/link.js';
import { useCanControl } from './act.js';
import { isAnswerable, nodeName } from './actions.js';
import { AnswerAllButtons, AnswerButtons, HowToAnswer } from './answer-buttons.js';
import { callsLine, fitsOneLine } from './pending-calls.js';
import { ask } from './question.js';

/** A node's other agents are behind a link, so that a large fan-out does not bury the rest of the list. */
const MOST_ROWS_A_NODE = 3;

/**
 * The attention list's rows for agents that wait at a gate, after those that passed one unheld.
 * @param {{run: Run, held: Step[], openStep: string}} props
 */
export function HeldRows({ run, held, openStep }) {
  const canControl = useCanControl(run);
  /** @param {Step} step */
  const link = (step) => html`
    <${Link} to=${toStep(step.index)} title=${stepName(step)} aria-current=${String(step.index) === openStep}>${stepName(step)}<//>
  `;
  /** @param {Step} step */
  const passedRow = (step) => html`
    <${AttentionRow} key=${step.agent_id} kind="passed" look="waiting" icon="unlock" title="Not held"
      reason=${html`${link(step)} <span title=${step.cause}>${step.cause}.</span> Later agents wait for you.`}>
      ${canControl && html`<${AnswerButtons} runId=${run.id} step=${step} />`}
    <//>
  `;
  /** @param {Step} step */
  const heldRow = (step) => html`
    <${AttentionRow} key=${step.agent_id} kind="held" look="waiting" title="Held" reason=${html`
      ${link(step)}
      ${!step.hold?.at_gate && html`${' '}<span title=${step.cause}>for ${step.cause}</span>`}
      ${' '}<code class="muted">${callsLine(step)}</code>
    `}>
      ${canControl && isAnswerable(step) && html`
        <${IconButton} icon="note" label=${`Approve ${stepName(step)} with a note`} onClick=${() => ask('approve', [step])} />
        <${AnswerButtons} runId=${run.id} step=${step} callsShown=${fitsOneLine(step)} />
      `}
    <//>
  `;
  /** @param {string} node @param {Step[]} steps */
  const nodeRow = (node, steps) => html`
    <${AttentionRow} key=${`node ${node}`} kind="gate" look="waiting" icon="lock" title=${`${plural(steps.length, 'agent')} held`}
      reason=${node ? html`at <${Link} to=${toNode(node)}>${nodeName(run, node)}<//>` : 'at no known node'}>
      ${steps.length > MOST_ROWS_A_NODE && html`<${Link} class="chip more" to=${toSteps({ status: 'waiting' })}>See all<//>`}
      ${canControl && steps.some(isAnswerable) && html`<${AnswerAllButtons} node=${node} steps=${steps.filter(isAnswerable)} />`}
    <//>
  `;

  const byNode = Map.groupBy(held.filter((step) => step.held), (step) => step.node);
  const passed = held.filter((step) => !step.held);
  return [
    held.some(isAnswerable) && !canControl && html`<li key="how" class="how-to-answer" data-look="waiting"><p><${HowToAnswer} /></p></li>`,
    passed.length > 1 && html`
      <${AttentionRow} key="passed" kind="passed-all" look="waiting" icon="unlock" title=${`${plural(passed.length, 'agent')} not held`}>
        ${canControl && html`<button class="button primary" data-answer="go-on" onClick=${() => ask('approve', passed)}>Go on after all…</button>`}
      <//>
    `,
    ...passed.slice(0, MOST_ROWS_A_NODE).map(passedRow),
    ...[...byNode].flatMap(([node, steps]) => [steps.length > 1 && nodeRow(node, steps), ...steps.slice(0, MOST_ROWS_A_NODE).map(heldRow)]),
  ];
}
