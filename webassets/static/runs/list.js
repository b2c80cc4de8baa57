import { exact } from '../lib/format.js';
import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { neighbour } from '../lib/lists.js';
import { useStore } from '../lib/store.js';
import { useNow } from '../state/connection.js';
import { notePicked } from '../state/launches.js';
import { navigate, NO_LIST_FILTERS, route, toRun } from '../state/route.js';
import { isFiltered, loadMoreRuns } from '../state/runs.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { VirtualList } from '../ui/virtual-list.js';
import { linesOf } from './grouping.js';
import { RunRow } from './row.js';

/** @import { Line } from './grouping.js' */

/** @param {{list: import('../state/runs.js').RunList}} props */
export function RunList({ list }) {
  const openId = useStore(route).run;
  const [closed, setClosed] = useState(/** @type {Set<string>} */ (new Set()));
  const lines = useMemo(() => linesOf(list, closed), [list, closed]);
  const now = useNow(lines[0]?.kind === 'group' && lines[0].name === 'running');

  /** @param {1 | -1} direction */
  const move = (direction) => {
    const ids = lines.flatMap((line) => (line.kind === 'run' ? [line.run.id] : []));
    const id = neighbour(ids, ids.indexOf(openId), direction);
    if (!id) return;
    notePicked(id);
    navigate(toRun(id));
  };
  useKeys({ '[': () => move(-1), ']': () => move(1) });

  /** @param {string} group */
  const toggle = (group) => setClosed(new Set(closed.has(group) ? [...closed].filter((other) => other !== group) : [...closed, group]));

  /** @param {Line} line */
  const row = (line) => {
    if (line.kind === 'run') {
      return html`<${RunRow} run=${line.run} selected=${line.run.id === openId} now=${line.run.status === 'running' ? now : 0} />`;
    }
    if (line.kind === 'session') return html`<div class="run-session" title=${line.id}>Session ${line.id.slice(0, 8)}</div>`;
    return html`
      <button class="run-group" title=${line.path} aria-expanded=${line.open} onClick=${() => toggle(line.name)}>
        <${Icon} name=${line.open ? 'down' : 'right'} /><span class="clip">${line.title}</span>
        <span class="muted">${exact(line.count)}${list.next && line.path !== undefined ? '+' : ''}</span>
      </button>
    `;
  };

  if (!list.filter) return html`<${Pending} what="the runs" error=${list.error} />`;
  if (!lines.length) {
    return isFiltered()
      ? html`<p class="note">No run matches. <${Link} to=${NO_LIST_FILTERS}>Clear the filters<//></p>`
      : html`<p class="note">Runs appear here as they start.</p>`;
  }
  return html`
    <${VirtualList} key=${list.filter} label="Run list" items=${lines} row=${row} reveal=${`run ${openId}`} anchored onNearEnd=${loadMoreRuns}
      heightOf=${(/** @type {Line} */ line) => line.height} keyOf=${(/** @type {Line} */ line) => line.key} />
    ${list.error && html`<${Pending} what="more runs" error=${list.error} />`}
  `;
}
