import { shortCost } from '../lib/dollars.js';
import { dotted, duration } from '../lib/format.js';
import { html } from '../lib/html.js';
import { isOpen, WORST_FIRST } from '../lib/status.js';
import { doingLine, stepName, stepWords } from '../lib/step-words.js';
import { stepTime } from '../lib/times.js';
import { shortTokens, tokensWithUnit } from '../lib/tokens.js';
import { useRunNow } from '../state/current.js';
import { toStep } from '../state/route.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';
import { StatusIcon } from '../ui/status-icon.js';
import { VirtualList } from '../ui/virtual-list.js';

/** A step, or the number of the round that follows. @typedef {Step | number} Line */

const ROW_HEIGHT = 34;
/** The room for two lines of a reason. */
const REASON_HEIGHT = 34;

/** Why a step failed, or what a running one is at. @param {Line} line */
function reasonOf(line) {
  if (typeof line === 'number') return '';
  if (line.status === 'running') return doingLine(line);
  return line.status === 'fail' ? line.reason : '';
}

/** @param {Line} line */
const heightOf = (line) => ROW_HEIGHT + (reasonOf(line) ? REASON_HEIGHT : 0);

/** What a step found says more than that it is done. @param {Step} step */
const resultWords = (step) => dotted((step.verdict || step.status !== 'done' || !step.found) && stepWords(step), step.found);

/** A node's steps: the latest round first, and the worst first within a round. @param {{node: GraphNode, steps: Step[], at: number}} props */
export function NodeSteps({ node, steps, at }) {
  const now = useRunNow(isOpen(node.status));
  if (!steps.length) {
    let why = node.status === 'skipped' ? 'The run went another way, so no agent ran here.' : 'No agent has started here.';
    if (node.may_have_run) why = 'An agent may have run here: an unmapped step fits this node.';
    return html`<${Section} title="Steps"><p class="note">${why}</p><//>`;
  }
  const rounds = [...Map.groupBy(steps, (step) => step.round)].sort(([a], [b]) => b - a);
  const lines = rounds.flatMap(([round, ofRound]) => [
    ...(rounds.length > 1 || node.looped ? [round] : []),
    ...ofRound.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status) || Number(b.grave ?? 0) - Number(a.grave ?? 0)),
  ]);

  /** @param {Line} line */
  const row = (line) => (typeof line === 'number' ? html`<h4 class="round-head">Round ${line}</h4>` : html`
    <${Link} class="row node-step" to=${toStep(line.index)} data-step=${line.index} data-look=${line.status}>
      <span class="cell-label"><${StatusIcon} status=${line.status} /><span class="clip" title=${stepName(line)}>${stepName(line)}</span></span>
      <span class="cell-status clip" data-grave=${line.grave} title=${dotted(line.found, line.cause)}>${resultWords(line)}</span>
      <span class="cell-duration">${duration(stepTime(line, at || now))}</span>
      <span class="cell-tokens muted" title=${tokensWithUnit(line)}>${line.cost_usd ? shortCost(line) : shortTokens(line)}</span>
      ${reasonOf(line) && html`<span class="step-reason muted" title=${reasonOf(line)}>${reasonOf(line)}</span>`}
    <//>
  `);
  return html`
    <${Section} title="Steps">
      <${VirtualList} label="Steps of this node" items=${lines} row=${row} heightOf=${heightOf}
        keyOf=${(/** @type {Line} */ line) => (typeof line === 'number' ? `round ${line}` : line.index)} />
    <//>
  `;
}
