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

/** What a step is at: the call that it is in, or else its last call or words. @param {Step} step */
export function doingLine(step) {
  const last = step.last_action;
  if (step.tool || !last) return toolLine(step);
  return last.tool ? `${last.tool}: ${last.text}` : `“${last.text}”`;
}

/** The call that a step keeps failing at, with its error. An export may have only the tool's name. @param {Step} step */
export const repeatLine = ({ repeating }) => (repeating ? dotted([repeating.tool, repeating.input].filter(Boolean).join(': '), repeating.error) : '');

/** @param {Step} step */
export const repeatWords = ({ repeating }) => (repeating ? `The same call has failed ${repeating.times} times` : '');

/** An attempt's status, but for one that stalled, whose status says only that it was interrupted. @param {Attempt} attempt */
export const attemptWords = (attempt) => (attempt.stalled ? 'Stalled' : STATUS_WORDS[attempt.status]);

/** "2 attempts" or "3 attempts, 2 stalled"; nothing for a single one. @param {Step} step */
export const attemptsWords = ({ attempts, stalls }) => (attempts > 1 ? `${attempts} attempts${stalls ? `, ${stalls} stalled` : ''}` : '');

/** @param {Step} step */
export const isUnmapped = (step) => !step.node && !step.replaced && !step.placing;

/** @param {Step} step */
export const stepMarks = (step) => [
  step.cached && 'cached',
  attemptsWords(step),
  step.accepted && 'accepted by the script',
  step.superseded && (step.replaced ? 'replaced by a resume' : 'done again later'),
];

/** What sets a step apart, in one line. @param {Step} step */
export const stepNote = (step) => dotted(step.found, ...stepMarks(step), repeatWords(step), resetWords(step) || step.reason || step.cause || doingLine(step));
