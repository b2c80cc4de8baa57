// A note whose request timed out may have arrived all the same. Each note has a key, by which the server takes it
// only once, and by which the page learns that it arrived and takes it out of its field.
import { useLayoutEffect } from '../third_party/preact.js';
import { act } from './act.js';
import { draftOf } from './drafts.js';

/** @typedef {{key: string, draftName: string, text: string}} SentNote */

/** The notes of a run that are not known to have arrived. @param {string} runId @returns {SentNote[]} */
const unconfirmed = (runId) => JSON.parse(draftOf(runId, 'sent').text || '[]');

/** @param {string} runId @param {SentNote[]} notes */
const keepUnconfirmed = (runId, notes) => draftOf(runId, 'sent').write(notes.length ? JSON.stringify(notes) : '');

/** @param {string} runId @param {SentNote} note */
function confirm(runId, note) {
  keepUnconfirmed(runId, unconfirmed(runId).filter(({ key }) => key !== note.key));
  draftOf(runId, note.draftName).removeSent(note.text);
}

/** Sends a draft as a note. @param {string} runId @param {{agent_id: string} | {node: string}} target @param {string} draftName */
export async function sendNote(runId, target, draftName) {
  const { text } = draftOf(runId, draftName);
  const earlier = unconfirmed(runId).find((sent) => sent.draftName === draftName && sent.text === text);
  const note = earlier ?? { key: crypto.getRandomValues(new Uint32Array(3)).join('-'), draftName, text };
  if (!earlier) keepUnconfirmed(runId, [...unconfirmed(runId), note]);
  await act(runId, { kind: 'note', ...target, text, key: note.key });
  // The stream can bring the note back before this request ends.
  if (unconfirmed(runId).some(({ key }) => key === note.key)) confirm(runId, note);
}

/** Confirms each note that turns up among the run's actions. @param {Run} run */
export function useNoteArrivals(run) {
  useLayoutEffect(() => {
    for (const note of unconfirmed(run.id)) {
      if (run.actions.some(({ key }) => key === note.key)) confirm(run.id, note);
    }
  }, [run.id, run.actions]);
}
