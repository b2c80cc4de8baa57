import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { showSearch } from '../state/panels.js';
import { adjust, route } from '../state/route.js';
import { SearchField } from '../ui/search-field.js';
import { Hits } from './hits.js';

/** An export has no run list, so its sidebar holds only the search. */
export function ExportSidebar() {
  const { search } = useStore(route);
  useKeys({ '/': showSearch });
  return html`
    <div class="run-filters export-search">
      <${SearchField} id="run-search" label="Search this run" value=${search} onInput=${(/** @type {string} */ text) => adjust({ search: text })} />
    </div>
    <${Hits} />
  `;
}
