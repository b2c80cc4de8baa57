import { exact, plural } from '../lib/format.js';

/** @type {Record<string, string | undefined>} */
const TITLES = {
  'crash-on-dead-agent': 'Crashes if an agent dies',
  'null-in-prompt': 'Bad value reaches a prompt',
  crash: 'Crashes',
  'never-ends': 'Never ends',
  'too-many-agents': 'Too many agents',
  'unknown-option': 'Unknown option',
  'invalid-schema': 'Invalid schema',
  'needs-args': 'Needs arguments',
  'syntax-error': 'Syntax error',
  'missing-meta': 'No meta',
  'invalid-meta': 'Invalid meta',
  'not-deterministic': 'Not deterministic',
  'control-character': 'Control character',
  'too-large': 'Too large',
};

/** @param {RehearsalFinding} finding */
export const findingTitle = ({ code }) => TITLES[code] ?? code;

/** The status whose colour a finding takes. @param {RehearsalFinding} finding */
export const findingLook = ({ fatal }) => (fatal ? 'error' : 'waiting');

/** "3 agents", "2 to 8 agents" or "2 or more agents". @param {AgentRange} range */
export function rangeWords({ min, max, unbounded }) {
  if (unbounded) return `${exact(min)} or more agents`;
  return min === max ? plural(min, 'agent') : `${exact(min)} to ${plural(max, 'agent')}`;
}

/** The same in the room that a card has: "× 3", "× 2–8" or "× 2+". @param {AgentRange} range */
export function rangeSign({ min, max, unbounded }) {
  if (unbounded) return `× ${exact(min)}+`;
  return min === max ? `× ${exact(min)}` : `× ${exact(min)}–${exact(max)}`;
}

/** Whether a node is a call that no route of a rehearsal came to. @param {GraphNode} node @param {Rehearsal} rehearsal */
export const isUnreached = (node, rehearsal) => Boolean(rehearsal.routes) && node.kind === 'agent' && !rehearsal.nodes?.[node.id]?.max;

/** What was tried, and what was not. @param {Rehearsal} rehearsal @param {GraphNode[]} nodes */
export function triedWords(rehearsal, nodes) {
  const { routes, deaths } = rehearsal;
  if (!routes) return '';
  const tried = `Tried ${plural(routes, 'route')}${deaths ? `, and ${exact(deaths)} more on which an agent dies` : ''}.`;
  const unreached = nodes.filter((node) => isUnreached(node, rehearsal)).length;
  return unreached ? `${tried} ${plural(unreached, 'call')} on the graph ${unreached === 1 ? 'was' : 'were'} not reached.` : tried;
}

/** The findings about one node, the fatal ones first. @param {Rehearsal | null | undefined} rehearsal @param {string} id */
export const findingsAt = (rehearsal, id) => rehearsal?.findings?.filter(({ node }) => id && node === id) ?? [];

/** The status whose colour a node takes: that of its worst finding, else its own. @param {GraphNode} node @param {Rehearsal} [rehearsal] */
export function nodeLook(node, rehearsal) {
  const [worst] = findingsAt(rehearsal, node.id);
  return worst ? findingLook(worst) : node.status;
}
