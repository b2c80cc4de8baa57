import { dotted } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { useResource } from '../state/resource.js';
import { toNode } from '../state/route.js';
import { Facts } from '../ui/facts.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { StatusPill } from '../ui/status-pill.js';
import { ValueSection } from '../ui/value-section.js';
import { DrawerHead } from './drawer-head.js';
import { StepLinks } from './step-links.js';

/** Prompts are what a rehearsed step is opened for, so few are long enough to be folded. */
const PROMPT_LINES = 200;

/** One call of a rehearsed run. @param {{run: Run, step: Step}} props */
export function RehearsedStepPanel({ run, step }) {
  /** @type {import('../state/resource.js').Resource<StepDetails>} */
  const { data, error } = useResource(['runs', run.id, 'steps', String(step.index)], {}, run.revision);
  const node = run.graph.nodes.find(({ id }) => id === step.node);
  return html`
    <${DrawerHead} status=${step.status} title=${stepName(step)}>
      <${StatusPill} status=${step.status}>Rehearsed<//>
      <span class="muted">${dotted('Never sent to a model', step.phase, step.round > 1 && `round ${step.round}`)}</span>
    <//>
    <div class="document" tabindex="0" role="group" aria-label="Prompt, stand-in answer and options">
      ${step.cause && html`<p class="note">${step.cause}</p>`}
      ${!data && html`<${Pending} what="the prompt" error=${error} />`}
      ${data && html`<${ValueSection} title="Prompt as it would be sent" value=${data.prompt} lines=${PROMPT_LINES} />`}
      ${data?.result !== undefined && html`<${ValueSection} title="Stand-in answer" value=${data.result} />`}
      ${data?.options !== undefined && html`<${ValueSection} title="Options" value=${data.options} />`}
      <${Facts} rows=${[
        ['Node', node ? html`<${Link} to=${toNode(node.id)}>${node.label}<//>` : 'The graph has none for this call'],
        ['Waits for', !!data?.waited_for?.length && html`<${StepLinks} run=${run} indexes=${data.waited_for} />`],
      ]} />
    </div>
  `;
}
