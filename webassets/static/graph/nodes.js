import { plural } from '../lib/format.js';
import { countAll, STATUS_WORDS } from '../lib/status.js';

/** Whether a node is one that agents run at. @param {GraphNode} node */
export const hasSteps = (node) => node.kind === 'agent' || node.kind === 'workflow';

/** The groups that hold a node, the outermost first. @param {GraphNode} node @param {Graph} graph */
export function groupsAround(node, graph) {
  const find = (/** @type {string | undefined} */ id) => graph.groups.find((group) => group.id === id);
  /** @type {Group[]} */
  const chain = [];
  for (let group = find(node.group); group && !chain.includes(group); group = find(group.parent)) chain.unshift(group);
  return chain;
}

/** The child workflow whose script a node's line is in, if any. @param {GraphNode} node @param {Graph} graph */
export function childWorkflowOf(node, graph) {
  return (node.kind !== 'workflow' && groupsAround(node, graph).findLast((group) => group.workflow)?.workflow) || '';
}

/** A node's status in words. @param {GraphNode} node */
export const nodeWords = (node) => (node.may_have_run ? 'May have run' : STATUS_WORDS[node.status]);

/** "round 2 of 3", for a node that loops. @param {GraphNode} node */
export function roundWords({ looped, round = 0, max_rounds: most }) {
  if (!round) return looped && most ? `up to ${plural(most, 'round')}` : '';
  if (!looped && round === 1) return '';
  return `round ${round}${most ? ` of ${most}` : ''}`;
}

/** What a fan-out runs over. @param {GraphNode} node */
export const fanOutWords = (node) => (node.over ? `fans out over ${node.over}` : 'one agent for each item');

/** The steps of each node; those of no node are under the empty id. @param {Step[]} steps @param {string} slice */
export const stepsByNode = (steps, slice) => Map.groupBy(
  slice ? steps.filter((step) => !step.slice || step.slice === slice) : steps,
  (step) => step.node,
);

/**
 * The steps that a node's counts cover. Usually those are the steps of its latest round. Where each item of a fan-out loops
 * by itself, the items are at different rounds, and the counts cover the latest step of each.
 * @param {GraphNode} node
 * @param {Step[]} steps All of the node's steps.
 */
export function countedSteps(node, steps) {
  const standing = steps.filter((step) => !step.superseded);
  return node.counts && standing.length === countAll(node.counts) ? standing : steps.filter((step) => !node.round || step.round === node.round);
}
