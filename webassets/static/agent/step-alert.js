import { dotted, duration } from '../lib/format.js';
import { html } from '../lib/html.js';
import { doingLine, repeatLine, repeatWords, resetWords } from '../lib/step-words.js';
import { LongText } from '../ui/long-text.js';

/** @param {Step} step @param {number} now @param {boolean} stopped */
function headline(step, now, stopped) {
  if (step.hold?.passed) return 'Finished without being held';
  if (step.hold?.faulty) return 'Held because of a fault';
  if (step.hold?.at_cap) return 'Held by the cap';
  if (step.held) return 'Held until you approve it';
  if (step.waits_until) return 'Waiting for a usage limit';
  if (step.status === 'waiting') return 'Waiting for you';
  if (step.status === 'error' && !step.agent_id && !step.started_at) return 'This agent could not start';
  if (step.status === 'error') return stopped || step.by_user ? 'This agent was stopped' : 'This agent died';
  if (step.status === 'interrupted') return 'The run ended while this agent was at work';
  if (step.repeating) return repeatWords(step);
  if (step.status === 'fail' && step.reason) return 'Why it failed';
  if (step.attention === 'quiet' && step.active_at) return `Quiet for ${duration(now - step.active_at)}`;
  if (step.tool) return `In a tool call${step.tool.since ? ` for ${duration(now - step.tool.since)}` : ''}`;
  if (step.last_action) return `${step.last_action.tool ? 'Last call' : 'Last words'}, ${duration(now - (step.last_action.at ?? now))} ago`;
  return step.cause ? 'Summary' : '';
}

/** Why a step died or failed, what it waits for, or the call that it is in. @param {{step: Step, now: number, stopped: boolean}} props */
export function StepAlert({ step, now, stopped }) {
  const title = headline(step, now, stopped);
  const text = resetWords(step) || (step.cause && step.held ? `It waits for ${step.cause}.` : dotted(step.reason, step.cause));
  // A step that waits for permission names the call in its cause, and the controls below list a held step's calls.
  const doing = !step.held && step.status !== 'waiting' && (repeatLine(step) || doingLine(step));
  return title && html`
    <div class="well tinted step-alert" data-look=${step.status}>
      <b>${title}</b>
      ${text && html`<${LongText} text=${text} lines=${6} />`}
      ${doing && html`<${LongText} class="code" text=${doing} lines=${3} />`}
      ${!doing && step.last_call && html`
        <p class="last-call"><span class="muted">Last call</span> <code>${step.last_call.name}: ${step.last_call.input}</code></p>
      `}
    </div>
  `;
}
