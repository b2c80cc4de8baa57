// Finds and names the actions of a run. The server decides how far each has got.
import { dollars } from '../lib/dollars.js';
import { dotted, exact, plural, timeOfDay } from '../lib/format.js';
import { stepName } from '../lib/step-words.js';
import { attemptsOf } from '../lib/times.js';

/** @type {Record<ActionKind, {word: string, icon: string}>} */
export const ACTION_KINDS = {
  note: { word: 'Note', icon: 'note' },
  stop: { word: 'Stop', icon: 'stop' },
  gate: { word: 'Gate set', icon: 'lock' },
  ungate: { word: 'Gate removed', icon: 'unlock' },
  approve: { word: 'Approval', icon: 'check' },
  continue: { word: 'Went on', icon: 'unlock' },
  refuse: { word: 'Refusal', icon: 'close' },
  cap: { word: 'Cap set', icon: 'lock' },
  uncap: { word: 'Cap removed', icon: 'unlock' },
  stop_all: { word: 'Stop all', icon: 'stop' },
};

/** Unlike a cost, a cap is never rounded. @param {number} usd */
export const capWords = (usd) => (Number(usd.toFixed(2)) === usd ? dollars(usd) : `$${usd}`);

/** What the user wrote, or the cap. @param {Action} action */
export const actionText = ({ text, usd }) => (usd ? capWords(usd) : text);

/** @param {Action} action */
export function deliveryWords({ delivery, agent_id: agent, reached = 0 }) {
  if (delivery === 'delivered') return agent ? 'Delivered' : `Delivered to ${exact(reached)}`;
  return delivery ? { queued: 'Queued', too_late: 'Too late', withheld: 'Not delivered' }[delivery] : '';
}

/** Which agents a note for a node was kept from, and why. @param {Action} action */
export const withheldWords = ({ withheld_from: count }) => (
  count ? `Kept from ${plural(count, 'agent')} that may be on another node. Send it to an agent to be sure.` : ''
);

/** All of an action in one line. @param {Action} action */
export const actionWords = (action) => (
  dotted(ACTION_KINDS[action.kind].word, timeOfDay(action.at), deliveryWords(action), withheldWords(action), actionText(action))
);

/** The actions aimed at any attempt of a step. @param {Run} run @param {Step} step */
export function actionsOnStep(run, step) {
  const attempts = attemptsOf(step);
  return run.actions.filter(({ agent_id: id }) => id && attempts.some((attempt) => attempt.agent_id === id));
}

/** The step that an action was aimed at, if any. @param {Run} run @param {Action} action */
export const stepOfAction = (run, { agent_id: id }) => (
  id ? run.steps.find((step) => attemptsOf(step).some((attempt) => attempt.agent_id === id)) : undefined
);

/** @param {Run} run @param {string} id */
export const nodeName = (run, id) => run.graph.nodes.find((node) => node.id === id)?.label || id;

/** The name of what an action was aimed at. @param {Run} run @param {Action} action */
export function targetName(run, action) {
  const step = stepOfAction(run, action);
  return step ? stepName(step) : nodeName(run, action.node ?? action.agent_id ?? '');
}

/** How far the stop or refusal of a step's latest attempt has got, if it has one. @param {Run} run @param {Step} step */
export const stopDelivery = (run, step) => (
  run.actions.find(({ kind, agent_id: id }) => id === step.agent_id && (kind === 'stop' || kind === 'refuse'))?.delivery
);

/** The steps that wait at a gate, and those that passed one unheld and so keep later agents waiting. @param {Run} run */
export const heldSteps = (run) => run.steps.filter((step) => (step.held && !step.hold?.at_cap) || step.hold?.unanswered);

/** Whether an answer for this step can take effect now. @param {Step} step */
export const isAnswerable = (step) => Boolean(step.held ? !step.hold?.faulty && !step.hold?.at_cap : step.hold?.unanswered);
