import { stepOfAction } from '../controls/actions.js';
import { exact, plural } from '../lib/format.js';
import { repeatLine, resetWords, toolLine } from '../lib/step-words.js';

/**
 * Steps that need a look for the same reason. `filter` finds them in the table of steps.
 * @typedef {{key: string, kind: string, look: Status, title: string, reason: string, steps: Step[], filter: Partial<Route>}} StepGroup
 */

/** More causes than this are gathered in one row, so that a thousand different errors do not make a thousand rows. */
const MOST_ROWS_A_KIND = 4;

/** The server's reason for attention, told apart further where the user has something else to do. @param {Step} step @returns {string | undefined} */
function kindOf(step) {
  if (step.attention === 'waiting' && step.waits_until) return 'limit';
  return step.attention === 'error' && step.by_user ? 'stopped' : step.attention;
}

/**
 * The kinds of attention, the most urgent first. `filter` is the kind of step to list for it, where that has another name.
 * @type {{kind: string, filter?: string, look: Status, title: (count: number) => string, reason: (step: Step) => string}[]}
 */
const KINDS = [
  { kind: 'waiting', look: 'waiting', title: (n) => `${exact(n)} waiting for you`, reason: (step) => step.cause || toolLine(step) },
  { kind: 'limit', filter: 'waiting', look: 'waiting', title: (n) => `${exact(n)} at a usage limit`, reason: resetWords },
  { kind: 'error', look: 'error', title: (n) => `${plural(n, 'agent')} died`, reason: (step) => step.cause || 'No cause was recorded' },
  { kind: 'fail', look: 'fail', title: (n) => plural(n, 'failed verdict'), reason: (step) => step.verdict || step.cause || '' },
  { kind: 'stopped', filter: 'error', look: 'interrupted', title: (n) => `${exact(n)} stopped by you`, reason: (step) => step.cause ?? '' },
  { kind: 'repeating', look: 'fail', title: (n) => `${exact(n)} repeating a failing call`, reason: repeatLine },
  { kind: 'quiet', look: 'running', title: (n) => `${plural(n, 'agent')} quiet`, reason: (step) => toolLine(step) || 'Not in a tool call' },
  { kind: 'restarted', look: 'retry', title: (n) => `${exact(n)} restarted`, reason: (step) => step.earlier?.at(-1)?.cause ?? '' },
];

/**
 * Groups the steps that the server marked by kind and then by cause, the commonest cause first. Held steps have rows of their own.
 * @param {Step[]} steps
 * @returns {StepGroup[]}
 */
export function groupsOf(steps) {
  const byKind = Map.groupBy(steps.filter((step) => step.attention && !step.held), kindOf);
  return KINDS.flatMap(({ kind, filter: listed = kind, look, title, reason }) => {
    const causes = [...Map.groupBy(byKind.get(kind) ?? [], reason)].sort(([, a], [, b]) => b.length - a.length);
    if (causes.length > MOST_ROWS_A_KIND) {
      const rest = causes.splice(MOST_ROWS_A_KIND - 1);
      causes.push([`${exact(rest.length)} other causes`, rest.flatMap(([, ofCause]) => ofCause)]);
    }
    return causes.map(([cause, ofCause]) => {
      const searchable = causes.length > 1 && ofCause.every((step) => step.cause === cause || step.verdict === cause);
      const filter = { status: listed, label: searchable ? cause : '' };
      return { key: `${kind} ${cause}`, kind, look, title: title(ofCause.length), reason: cause, steps: ofCause, filter };
    });
  });
}

/** The agents that the user has stopped and that are still at work, if there are any. @param {Run} run @returns {StepGroup[]} */
export function queuedStops(run) {
  const steps = run.actions.flatMap((action) => (action.kind === 'stop' && action.delivery === 'queued' && stepOfAction(run, action)) || []);
  const title = `${plural(steps.length, 'stop')} queued`;
  const reason = 'An agent ends at its next tool call';
  return steps.length ? [{ key: 'stopping', kind: 'stopping', look: 'running', title, reason, steps, filter: { status: 'running' } }] : [];
}
