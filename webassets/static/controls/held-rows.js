import { plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName, toolLine } from '../lib/step-words.js';
import { toNode, toStep, toSteps } from '../state/route.js';
import { AttentionRow } from '../ui/attention-row.js';
import { IconButton } from '../ui/icon-button.js';
import { Link } from '../ui/link.js';
import { useCanControl } from './act.js';
import { nodeName } from './actions.js';
import { AnswerAllButtons, AnswerButtons, HowToAnswer } from './answer-buttons.js';
import { ask } from './question.js';

/** A node's other agents are behind a link, so that a large fan-out does not bury the rest of the list. */
const MOST_ROWS_A_NODE = 3;

/** The attention list's rows for agents that wait at a gate. @param {{run: Run, held: Step[], openStep: string}} props */
export function HeldRows({ run, held, openStep }) {
  const canControl = useCanControl(run);
  // An agent on a node with no gate is held because a gate is in doubt, which its cause explains.
  const isGated = (/** @type {string} */ id) => run.graph.nodes.some((node) => node.id === id && node.gate);
  const rows = [...Map.groupBy(held, (step) => step.node)].flatMap(([node, steps]) => [
    steps.length > 1 && html`
      <${AttentionRow} key=${`node ${node}`} kind="gate" look="waiting" icon="lock" title=${`${plural(steps.length, 'agent')} held`}
        reason=${node ? html`at <${Link} to=${toNode(node)}>${nodeName(run, node)}<//>` : 'at no known node'}>
        ${steps.length > MOST_ROWS_A_NODE && html`<${Link} class="chip more" to=${toSteps({ status: 'waiting' })}>See all<//>`}
        ${canControl && html`<${AnswerAllButtons} steps=${steps} />`}
      <//>
    `,
    ...steps.slice(0, MOST_ROWS_A_NODE).map((step) => html`
      <${AttentionRow} key=${step.agent_id} kind="held" look="waiting" title="Held" reason=${html`
        <${Link} to=${toStep(step.index)} title=${step.label} aria-current=${String(step.index) === openStep}>${stepName(step)}<//>
        ${!isGated(node) && html`${' '}<span title=${step.cause}>for ${step.cause}</span>`}
        ${' '}<code class="muted" title=${toolLine(step)}>${toolLine(step)}</code>
      `}>
        ${canControl && html`
          <${IconButton} icon="note" label=${`Approve ${stepName(step)} with a note`} onClick=${() => ask('approve', [step])} />
          <${AnswerButtons} runId=${run.id} step=${step} />
        `}
      <//>
    `),
  ]);
  return [held.length > 0 && !canControl && html`<li key="how" class="how-to-answer" data-look="waiting"><p><${HowToAnswer} /></p></li>`, ...rows];
}
