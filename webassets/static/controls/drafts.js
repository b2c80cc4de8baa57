// What was typed and not yet sent. It outlives its field, a reload and a lost server.
import { tabStorage } from '../lib/storage.js';
import { createStore, useStore } from '../lib/store.js';

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {(text: string) => void} write
 * @property {(sent?: string) => void} removeSent Takes out what the server has taken: by default, all of `text`.
 */

const drafts = createStore(/** @type {Record<string, string | undefined>} */ ({}));

/** @param {string} key */
const read = (key) => drafts.get()[key] ?? tabStorage.get(key);

/** The name of the note for a step. It goes by the step's index, so that it outlasts a restart of the agent. @param {Step} step */
export const stepDraft = (step) => `step ${step.index}`;

/** The name of the note for a node. @param {string} id */
export const nodeDraft = (id) => `node ${id}`;

/** A draft as it stands now. @param {string} runId @param {string} name @returns {Draft} */
export function draftOf(runId, name) {
  const key = `draft ${runId} ${name}`;
  const text = read(key);
  /** @param {string} next */
  const write = (next) => {
    tabStorage.set(key, next);
    drafts.set({ ...drafts.get(), [key]: next });
  };
  // Whatever was typed while the text was on its way stays.
  const removeSent = (sent = text) => write(read(key).startsWith(sent) ? read(key).slice(sent.length) : read(key));
  return { text, write, removeSent };
}

/** A draft, for a component that shows it. @param {string} runId @param {string} name */
export function useDraft(runId, name) {
  useStore(drafts);
  return draftOf(runId, name);
}
