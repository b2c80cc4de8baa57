import { createStore } from '../lib/store.js';

/** The steps that the open "Redo from here" would run again and reuse, for the graph to mark, or null. */
export const redoPreview = createStore(/** @type {{redone: Step[], reused: Step[]} | null} */ (null));
