import { stopDelivery } from '../controls/actions.js';
import { AgentControls } from '../controls/agent-controls.js';
import { costWords, whichPrices, whyCostAtLeast } from '../lib/dollars.js';
import { dotted, duration, exact, plural, timeOfDay } from '../lib/format.js';
import { useElement } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { isOpen } from '../lib/status.js';
import { isUnmapped, stepMarks, stepName, stepWords } from '../lib/step-words.js';
import { attemptsOf, queueTime, stepTime } from '../lib/times.js';
import { isUseUnknown, TOKEN_KINDS } from '../lib/tokens.js';
import { useRunNow } from '../state/current.js';
import { useResource } from '../state/resource.js';
import { toNode, toRun, toStep } from '../state/route.js';
import { useLayoutEffect } from '../third_party/preact.js';
import { Facts } from '../ui/facts.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { StatusPill } from '../ui/status-pill.js';
import { ValueSection } from '../ui/value-section.js';
import { Attempts } from './attempts.js';
import { DrawerHead } from './drawer-head.js';
import { Redo } from './redo.js';
import { reveal } from './scrolling.js';
import { StepAlert } from './step-alert.js';
import { StepLinks } from './step-links.js';
import { TranscriptView } from './transcript.js';

/** @param {Step} step */
function tokenWords(step) {
  const { tokens } = step;
  if (!tokens) return '';
  if (isUseUnknown(step)) return "Unknown: Claude Code's files do not record them";
  const kinds = TOKEN_KINDS.filter(([kind]) => tokens[kind] || !step.tokens_at_least);
  // No-break spaces keep each count on one line with its name.
  const counts = dotted(...kinds.map(([kind, label]) => `${exact(tokens[kind])} ${label.toLowerCase()}`.replaceAll(' ', '\u00a0')));
  return step.tokens_at_least ? `At least ${counts}` : counts;
}

/** @param {Step} step */
function workWords({ tokens, turns, tool_calls: calls, tool_errors: errors }) {
  return tokens && turns ? dotted(plural(turns, 'turn'), plural(calls, 'tool call'), errors && `${exact(errors)} failed`) : '';
}

/** @param {{reused: ReusedStep}} props */
function ReusedNote({ reused }) {
  const origin = html`<${Link} to=${{ ...toRun(reused.run), ...toStep(reused.step) }}>this step of ${reused.run}<//>`;
  return html`
    <p class="note reused-note">
      ${reused.given ? html`You gave this result, in place of that of ${origin}.` : html`Reused from ${origin}, which has its transcript.`} No agent ran here.
    </p>
  `;
}

/**
 * All that is known of one step.
 * @param {{run: Run, step: Step, place: Route}} props The address's `agent` picks the transcript of an earlier attempt or of a forked agent.
 */
export function AgentPanel({ run, step, place: { agent, entry, mark } }) {
  const scroller = useElement();
  const open = isOpen(step.status);
  const now = useRunNow(open);
  // The prompt is on disk a moment after the step starts; a first sign of activity says that it is there.
  const version = `${step.status} ${step.agent_id} ${Boolean(step.active_at)} ${step.model} ${step.node} ${step.superseded} ${run.retrace?.state}`;
  /** @type {import('../state/resource.js').Resource<StepDetails>} */
  const { data, error } = useResource(['runs', run.id, 'steps', String(step.index)], {}, version);
  const node = run.graph.nodes.find(({ id }) => id === step.node);
  const attempt = attemptsOf(step).find((candidate) => agent && candidate.agent_id === agent) ?? step;
  const isForked = Boolean(agent) && agent !== attempt.agent_id;
  // A step that a rewind reused had no agent in this run.
  const mayBeReused = Boolean(run.rewound_from && step.cached) && (!data || Boolean(data.reused));
  const shownAgent = mayBeReused ? '' : agent || attempt.agent_id;
  // The details are those of the present, and the step may be shown as it was before its last attempt ended.
  const hasItsResult = !run.at || (!open && data?.step.agent_id === step.agent_id);
  // With no entry, the mark is in the result or the prompt.
  const ownMark = entry ? '' : mark;
  useLayoutEffect(() => reveal(ownMark ? scroller.current.querySelector('mark') : null), [ownMark, Boolean(data)]);

  return html`
    <${DrawerHead} status=${step.status} title=${stepName(step)}>
      <${StatusPill} status=${step.status}>${stepWords(step)}<//>
      <span class="muted">
        ${dotted(duration(stepTime(step, now)), costWords(step), step.phase, step.round > 1 && `round ${step.round}`, ...stepMarks(step))}
      </span>
    <//>
    <div class="document" ref=${scroller} tabindex="0" role="group" aria-label="Details and transcript">
      <${StepAlert} step=${step} now=${now} stopped=${stopDelivery(run, step) === 'delivered'} />
      <${AgentControls} run=${run} step=${step} />
      ${!step.replaced && html`<${Redo} run=${run} from=${`step:${step.index}`} />`}
      ${data?.reused && html`<${ReusedNote} reused=${data.reused} />`}
      ${data?.result !== undefined && hasItsResult && html`<${ValueSection} title="Result" value=${data.result} cut=${data.result_cut} mark=${ownMark} />`}
      ${data?.prompt && html`<${ValueSection} title="Prompt" value=${data.prompt} lines=${6} mark=${ownMark} />`}
      ${!data && html`<${Pending} what="the prompt and the result" error=${error} />`}
      <${Facts} rows=${[
        ['Node', node ? html`<${Link} to=${toNode(node.id)}>${node.label}<//>` : isUnmapped(step) && 'Unmapped: it matches no node'],
        ['Waited for', !!data?.waited_for?.length && html`<${StepLinks} run=${run} indexes=${data.waited_for} />`],
        ['Redone by', data?.redone_by !== undefined && step.superseded && html`<${StepLinks} run=${run} indexes=${[data.redone_by]} />`],
        ['Model', step.model],
        ['Agent type', data?.agent_type],
        ['Worktree', data?.worktree && html`<code>${data.worktree}</code>`],
        ['Started', dotted(timeOfDay(step.started_at), queueTime(step) && `after ${duration(queueTime(step))} in the queue`)],
        ['Work', workWords(step)],
        ['Cost', step.agent_id && costWords(step) && html`
          <span title=${whichPrices(run)}>${costWords(step)}</span> <span class="muted">${whyCostAtLeast(step)}</span>
        `],
        ['Tokens', shownAgent && tokenWords(step)],
        ['Agent', shownAgent && attempt.agent_id && html`<code>${attempt.agent_id}</code>`],
      ]} />
      ${!!step.earlier?.length && html`<${Attempts} step=${step} shown=${attempt} now=${now} />`}
      ${isForked && html`
        <p class="note">Below is the forked agent <code>${agent}</code>. <${Link} to=${toStep(step.index)}>Show the step's own transcript<//></p>
      `}
      ${run.source === 'claude' && shownAgent && (data || error || !entry) && html`
        <${TranscriptView} key=${shownAgent} runId=${run.id} agent=${shownAgent} live=${isOpen(attempt.status) && !run.at} activeAt=${step.active_at}
          toolErrors=${step.tool_errors} entry=${entry} mark=${mark} scroller=${scroller} />
      `}
    </div>
  `;
}
