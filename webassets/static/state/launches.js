import { createStore } from '../lib/store.js';
import { current } from './current.js';
import { navigate, route, toRun } from './route.js';

/** How long after their last input someone is taken to be still reading a run that they picked. */
const READING_MS = 60_000;

/** The id of a launched run that was not followed, which the page offers instead. */
export const offered = createStore('');

let inputAt = 0;
let pickedRun = '';

function noteInput() {
  inputAt = Date.now();
}

for (const type of ['pointerdown', 'keydown', 'wheel']) {
  addEventListener(type, noteInput, { capture: true, passive: true });
}

/** Notes that the user chose a run, as opposed to the page. @param {string} id */
export function notePicked(id) {
  pickedRun = id;
  noteInput();
}

function isReading() {
  const { run, view, node, step, at } = route.get();
  // Switching runs now could put another run's Approve button where the user is about to click.
  if (current.get().run?.steps.some(({ held }) => held) || document.querySelector('dialog[open]')) return true;
  return Boolean(view || node || step || at) || (run === pickedRun && Date.now() - inputAt < READING_MS);
}

/**
 * Follows a launch, or offers it to a user who is reading something else.
 * @param {string} id
 * @param {boolean} lead Whether this is the one tab that may follow.
 */
export function onLaunch(id, lead) {
  if (id === route.get().run) return;
  if (lead && !isReading()) navigate(toRun(id));
  else offered.set(id);
}

route.subscribe(({ run }) => run === offered.get() && offered.set(''));
