import { createStore } from '../lib/store.js';
import { exported } from './exported.js';
import { route } from './route.js';

/** Below this width the run list covers the run instead of standing beside it. shell.css has the same figure. */
const narrow = matchMedia('(max-width: 1000px)');

/** An export's sidebar holds only the search, and stays away until that is wanted. */
const showsByItself = () => !narrow.matches && (!exported || route.get().search !== '');

export const sidebarShown = createStore(showsByItself());

narrow.addEventListener('change', () => sidebarShown.set(showsByItself()));

export function showSearch() {
  sidebarShown.set(true);
  queueMicrotask(() => document.getElementById('run-search')?.focus());
}

export const toggleSearch = () => (sidebarShown.get() ? toggleSidebar() : showSearch());

/** Closes the sidebar if it covers the run. */
export function uncoverRun() {
  if (narrow.matches) leaveRunList();
}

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
