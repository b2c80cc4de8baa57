import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { projectNames } from '../lib/projects.js';
import { useStore } from '../lib/store.js';
import { showSearch } from '../state/panels.js';
import { useResource } from '../state/resource.js';
import { adjust, navigate, route } from '../state/route.js';
import { RUN_FILTERS, runList } from '../state/runs.js';
import { Icon } from '../ui/icon.js';
import { Preferences } from '../ui/preferences.js';
import { SearchField } from '../ui/search-field.js';
import { Select } from '../ui/select.js';
import { RunList } from './list.js';

const STATE_OPTIONS = [['', 'Any status'], ...Object.entries(RUN_FILTERS).map(([value, { label }]) => [value, label])];

/** @param {string[]} paths */
function projectOptions(paths) {
  const names = projectNames(paths);
  return [['', 'All projects'], ...paths.map((path) => [path, names.get(path) ?? path])];
}

/** @param {{shown: boolean}} props */
export function Sidebar({ shown }) {
  const { search, state, project } = useStore(route);
  const list = useStore(runList);
  const projectsSeen = new Set([...list.runs.values()].map((run) => run.project)).size;
  /** @type {{data?: {projects: string[] | null}}} */
  const { data } = useResource(list.filter && shown ? ['projects'] : null, {}, projectsSeen);

  useKeys({ '/': showSearch });
  return html`
    <div class="brand"><span class="brand-mark"><${Icon} name="flow" /></span><b>cwviz</b><${Preferences} /></div>
    <div class="run-filters">
      <${SearchField} id="run-search" label="Search runs and their contents" value=${search} onInput=${(/** @type {string} */ v) => adjust({ search: v })} />
      <${Select} label="Run status" value=${state} options=${STATE_OPTIONS} onChange=${(/** @type {string} */ v) => navigate({ state: v })} />
      <${Select} label="Project" value=${project} options=${projectOptions((data?.projects ?? []).filter(Boolean))}
        onChange=${(/** @type {string} */ v) => navigate({ project: v })} />
    </div>
    <${RunList} list=${list} />
  `;
}
