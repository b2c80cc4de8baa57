import { createStore } from '../lib/store.js';

/** Below this width the run list covers the run instead of standing beside it. shell.css has the same figure. */
const narrow = matchMedia('(max-width: 1000px)');

export const sidebarShown = createStore(!narrow.matches);

narrow.addEventListener('change', () => sidebarShown.set(!narrow.matches));

export function toggleSidebar() {
  sidebarShown.set(!sidebarShown.get());
  // A list that covers the run takes the focus, once it is rendered.
  if (narrow.matches && sidebarShown.get()) queueMicrotask(() => document.querySelector('nav')?.focus());
}

/** Closes the run list if it covers the run, and moves the focus past it: it can be thousands of tab stops long. */
export function leaveRunList() {
  if (narrow.matches) sidebarShown.set(false);
  document.querySelector('main')?.focus({ preventScroll: true });
}

export const shortcutsShown = createStore(false);

export const showShortcuts = () => shortcutsShown.set(true);

/** False until the run has been drawn once. The run list and the scrubber's chart wait for it, so that the run appears sooner. */
export const extrasShown = createStore(false);
