import { exact, plural } from '../lib/format.js';

/** @type {Record<string, string | undefined>} */
const TITLES = {
  'crash-on-dead-agent': 'Crashes if an agent dies',
  'null-in-prompt': 'Missing value in a prompt',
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

/** What was tried. @param {Rehearsal} rehearsal */
export function triedWords({ routes = 0, deaths = 0 }) {
  if (!routes) return '';
  return `Tried ${plural(routes, 'route')}${deaths ? `, and ${exact(deaths)} more on which an agent dies` : ''}`;
}

/** The findings about one node, the fatal ones first. @param {Rehearsal | null | undefined} rehearsal @param {string} id */
export const findingsAt = (rehearsal, id) => rehearsal?.findings?.filter(({ node }) => id && node === id) ?? [];

/** The status whose colour a node takes: that of its worst finding, else its own. @param {GraphNode} node @param {Rehearsal} [rehearsal] */
export function nodeLook(node, rehearsal) {
  const [worst] = findingsAt(rehearsal, node.id);
  return worst ? findingLook(worst) : node.status;
}
