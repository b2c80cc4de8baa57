import { createStore } from '../lib/store.js';

/** The run list's filters, which stay when another run is opened. */
const LIST_FIELDS = ['search', 'state', 'project', 'within', 'first'];
const RUN_FIELDS = ['run', 'workflow', 'view', 'node', 'step', 'agent', 'entry', 'mark', 'slice', 'at', 'line', 'file', 'before', 'after'];
const RESULT_FIELDS = ['table', 'where', 'find', 'order'];
const STEP_FILTER_FIELDS = ['label', 'status', 'phase', 'longer', 'heavier', 'sort'];
const FIELDS = [...RUN_FIELDS, ...RESULT_FIELDS, ...STEP_FILTER_FIELDS, ...LIST_FIELDS];

/** @param {string[]} fields @returns {Partial<Route>} */
const cleared = (fields) => Object.fromEntries(fields.map((field) => [field, '']));

function readAddress() {
  const query = new URLSearchParams(location.search);
  if (query.get('view') === 'tokens') query.set('view', 'cost');
  return /** @type {Route} */ (Object.fromEntries(FIELDS.map((field) => [field, query.get(field) ?? ''])));
}

/** Everything that says what is on screen. It lives in the address, so every view has a link. */
export const route = createStore(readAddress());

addEventListener('popstate', () => route.set(readAddress()));

/** The address of the current view with some fields changed. @param {Partial<Route>} changes */
export function addressOf(changes) {
  const query = new URLSearchParams(Object.entries({ ...route.get(), ...changes }).filter(([, value]) => value));
  return location.pathname + (query.size ? `?${query}` : '');
}

let pendingWrite = 0;

/** Writes the route into the address bar, which leaves out any token or ticket. */
export function writeAddress() {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  history.replaceState(null, '', addressOf({}));
}

/** Goes to another view; Back returns. @param {Partial<Route>} changes */
export function navigate(changes) {
  if (pendingWrite) writeAddress();
  const address = addressOf(changes);
  if (address === addressOf({})) return;
  history.pushState(null, '', address);
  route.set({ ...route.get(), ...changes });
}

/**
 * Changes the view with no entry in the history, for typing and dragging. The address follows a moment later, since
 * browsers refuse a fast stream of changes.
 * @param {Partial<Route>} changes
 */
export function adjust(changes) {
  route.set({ ...route.get(), ...changes });
  pendingWrite ||= setTimeout(writeAddress, 300);
}

addEventListener('popstate', () => {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
});

export const NO_DRAWER = cleared(['node', 'step', 'agent', 'entry', 'mark']);
export const NO_LIST_FILTERS = cleared(LIST_FIELDS);
export const NO_STEP_FILTERS = cleared(STEP_FILTER_FIELDS);

/** @param {string} id */
export const toRun = (id) => ({ ...cleared([...RUN_FIELDS, ...RESULT_FIELDS, ...STEP_FILTER_FIELDS]), run: id });

/** @param {number} index */
export const toStep = (index) => ({ ...NO_DRAWER, step: String(index) });

/** @param {string} id */
export const toNode = (id) => ({ ...NO_DRAWER, node: id });

/** The table of steps, with one filter. @param {Partial<Route>} filter */
export const toSteps = (filter) => ({ ...NO_DRAWER, ...NO_STEP_FILTERS, view: 'steps', ...filter });

/** @param {number} line */
export const toLine = (line) => ({ ...NO_DRAWER, view: 'script', line: String(line) });
