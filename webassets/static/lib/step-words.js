import { dotted, moment } from './format.js';
import { STATUS_WORDS } from './status.js';

/** Stands for the empty phase title in an address, where empty means no filter. */
export const NO_PHASE = '(none)';

/** @param {string} title */
export const phaseName = (title) => (title && title !== NO_PHASE ? title : 'No phase');

/** A step with no label has a name from the server once its prompt has been read. @param {Step} step */
export const stepName = (step) => step.name || step.label.trim() || `Agent ${step.index + 1}`;

/** A step's verdict as the agent spelled it, else its status. @param {Step} step */
export const stepWords = (step) => step.verdict || (step.by_user ? STATUS_WORDS.stopped : STATUS_WORDS[step.status]);

/** When the usage limit that a step waits for resets, if it waits for one. @param {Step} step */
export const resetWords = (step) => (step.waits_until ? `The limit resets at ${moment(step.waits_until)}` : '');

/** The call that a step is in, if any. @param {Step} step */
export const toolLine = (step) => (step.tool ? `${step.tool.name}: ${step.tool.input}` : '');

/** @param {Step} step */
export const isUnmapped = (step) => !step.node && !step.replaced && !step.placing;

/** @param {Step} step */
export const stepMarks = (step) => [
  step.cached && 'cached',
  step.attempts > 1 && `${step.attempts} attempts`,
  step.accepted && 'accepted by the script',
  step.superseded && (step.replaced ? 'replaced by a resume' : 'done again later'),
];

/** What sets a step apart, in one line. @param {Step} step */
export const stepNote = (step) => dotted(step.found, ...stepMarks(step), resetWords(step) || step.cause || toolLine(step));
