import { projectNames } from '../lib/projects.js';

/** @import { RunList } from '../state/runs.js' */

/**
 * A line of the run list.
 * @typedef {{key: string, height: number} & (
 *   {kind: 'group', name: string, title: string, path?: string, count: number, open: boolean} |
 *   {kind: 'session', id: string} |
 *   {kind: 'run', run: Summary})} Line
 */

/** runs.css lays rows out to fill these. */
const HEIGHTS = { group: 38, session: 22, run: 54, phase: 20, cause: 18 };

/** The room beside a row's time and tokens, in digits. Each count needs its own digits, and three more for its icon. */
const ROOM_FOR_COUNTS = 18;

/** Whether a run's counts get a line to themselves. @param {Summary} run */
export const isExpanded = (run) => run.status === 'running'
  || Object.values(run.counts ?? {}).reduce((room, count) => room + 3 + String(count).length, 0) > ROOM_FOR_COUNTS;

/** @param {Summary} run @returns {Line} */
function runLine(run) {
  const height = HEIGHTS.run + (isExpanded(run) ? HEIGHTS.phase : 0) + (run.cause ? HEIGHTS.cause : 0);
  return { kind: 'run', key: `run ${run.id}`, height, run };
}

/** The server's order: the running runs, then the newest. @param {Summary} a @param {Summary} b */
const listOrder = (a, b) => Number(b.status === 'running') - Number(a.status === 'running')
  || (b.started_at ?? 0) - (a.started_at ?? 0)
  || Number(a.id > b.id) - Number(a.id < b.id);

/**
 * Splits runs that are in the server's order into the pages that were loaded. A run that the stream told of, and whose
 * page is not loaded yet, is left out until it is.
 * @param {Summary[]} runs
 * @param {RunList} list
 */
function byPage(runs, { pageEnds, next }) {
  /** @type {Summary[][]} */
  const pages = Array.from({ length: pageEnds.length + 1 }, () => []);
  let page = 0;
  for (const run of runs) {
    while (page < pageEnds.length && listOrder(run, pageEnds[page]) > 0) page++;
    pages[page].push(run);
  }
  return next ? pages.slice(0, -1) : pages;
}

/**
 * Groups runs by a field. The group that the lines so far ended with comes first, so that it goes on with no new heading.
 * @param {Summary[]} runs
 * @param {'project' | 'session_id'} field
 * @param {string | undefined} last
 */
const groupsAfter = (runs, field, last) => [...Map.groupBy(runs, (run) => run[field])].sort(([a], [b]) => Number(b === last) - Number(a === last));

/**
 * The lines of the run list: the running runs, then each project with its sessions, the newest first throughout.
 *
 * Each loaded page is grouped by itself, so a project's heading can come again further down. Merging a later page into the
 * groups above would put its runs where the user has already scrolled past.
 * @param {RunList} list
 * @param {Set<string>} closed The names of the groups that are folded.
 * @returns {Line[]}
 */
export function linesOf(list, closed) {
  const runs = [...list.runs.values()].sort(listOrder);
  const running = runs.filter((run) => run.status === 'running');
  /** @type {Line[]} */
  const lines = [];
  /** @param {string} name @param {number} page @param {string} title @param {string} [path] */
  const addHeading = (name, page, title, path) => {
    /** @type {Line} */
    const line = { kind: 'group', key: `${page} ${name}`, height: HEIGHTS.group, name, title, path, count: 0, open: !closed.has(name) };
    lines.push(line);
    return line;
  };

  let heading = running.length ? addHeading('running', 0, 'Running') : undefined;
  if (heading) heading.count = running.length;
  if (heading?.open) lines.push(...running.map(runLine));

  const names = projectNames(runs.map((run) => run.project));
  let session = '';
  for (const [page, ofPage] of byPage(runs.slice(running.length), list).entries()) {
    for (const [path, ofProject] of groupsAfter(ofPage, 'project', heading?.path)) {
      if (heading?.path !== path) {
        heading = addHeading(`project ${path}`, page, names.get(path) || 'No project', path);
        session = '';
      }
      heading.count += ofProject.length;
      if (!heading.open) continue;
      for (const [id, ofSession] of groupsAfter(ofProject, 'session_id', session || undefined)) {
        if (id && id !== session) lines.push({ kind: 'session', key: `${page} session ${path} ${id}`, height: HEIGHTS.session, id });
        session = id;
        lines.push(...ofSession.map(runLine));
      }
    }
  }
  return lines;
}
