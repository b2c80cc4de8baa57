// Finds the run that the address asks for, and reads it once, which is quicker than starting the stream.
import { get } from './api.js';
import { current, showRun } from './current.js';
import { adjust, route, writeAddress } from './route.js';
import { filterQuery, loadRuns, runList } from './runs.js';
import { token } from './session.js';

/** Puts a run's id into the address, in place of whatever stood for it. @param {string} id */
function settleOn(id) {
  adjust({ run: id, workflow: '' });
  writeAddress();
}

/** Opens the newest run, or the named workflow's, when the address names no run. */
async function openNewest() {
  if (route.get().run || !token.get()) return;
  const query = () => ({ ...filterQuery(), name: route.get().workflow, limit: 1 });
  const asked = query();
  /** @type {RunPage | null} */
  const page = await get(['runs'], asked).catch(() => null);
  if (page?.runs?.length && !route.get().run && JSON.stringify(asked) === JSON.stringify(query())) settleOn(page.runs[0].id);
}

/** Shows the run that the address names by its id, a prefix or "last". What goes wrong is left for the stream to say. */
async function fetchRun() {
  const name = route.get().run;
  /** @type {RunResponse | null} */
  const run = await get(['runs', name], { wait: 'false' }).catch(() => null);
  if (!run || name !== route.get().run) return;
  if (run.id !== name) settleOn(run.id);
  if (!current.get().run) showRun(run, { fetched: true });
}

/** Keeps the open run to the address. It resolves when the first run has come, or none will. */
export async function openRun() {
  let opened = route.get().run;
  route.subscribe(({ run }) => {
    if (run === opened) return;
    opened = run;
    current.set({});
    openNewest();
  });
  runList.subscribe(openNewest);
  // Someone who named no run has come for the list, so that does not wait for the stream either.
  if (!opened && token.get()) loadRuns({ keep: false });
  await openNewest();
  if (opened && token.get()) await fetchRun();
}
