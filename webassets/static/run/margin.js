import { hasSteps } from '../graph/nodes.js';
import { html } from '../lib/html.js';
import { hasOwnLines } from '../lib/lines.js';
import { STATUS_WORDS } from '../lib/status.js';
import { stepName } from '../lib/step-words.js';
import { toNode, toStep } from '../state/route.js';
import { Link } from '../ui/link.js';
import { StatusIcon } from '../ui/status-icon.js';

/** A node or a step that a line of the script starts. @typedef {{name: string, status: Status, to: Partial<Route>}} Call */

/** A failure comes before work that goes on, which would otherwise hide it. @type {Status[]} */
const MOST_TELLING_FIRST = ['error', 'fail', 'waiting', 'interrupted', 'retry', 'running', 'done', 'pass', 'rehearsed', 'pending', 'skipped'];
const MOST_NAMED = 4;

/** The calls of each line, the most telling first: its nodes, or else the steps that the retrace proves. @param {Run} run @returns {Map<number, Call[]>} */
export function callsByLine(run) {
  /** @type {(Call & {line: number})[]} */
  const calls = run.graph_source === 'script' && hasOwnLines(run)
    ? run.graph.nodes.filter(hasSteps).map((node) => ({ line: node.call_line || node.line, name: node.label, status: node.status, to: toNode(node.id) }))
    : run.steps.filter((step) => !step.superseded && !step.replaced)
      .map((step) => ({ line: step.line ?? 0, name: stepName(step), status: step.status, to: toStep(step.index) }));
  calls.sort((a, b) => MOST_TELLING_FIRST.indexOf(a.status) - MOST_TELLING_FIRST.indexOf(b.status));
  return Map.groupBy(calls, ({ line }) => line);
}

/** The status of a line's most telling call, which names the others too. @param {{calls: Call[]}} props */
export function CallsMark({ calls }) {
  const named = calls.slice(0, MOST_NAMED).map(({ name, status }) => `${name}: ${STATUS_WORDS[status]}`);
  const words = [...named, ...(calls.length > MOST_NAMED ? [`and ${calls.length - MOST_NAMED} more`] : [])].join(', ');
  return html`<${Link} to=${calls[0].to} title=${words}><${StatusIcon} status=${calls[0].status} label=${words} /><//>`;
}
