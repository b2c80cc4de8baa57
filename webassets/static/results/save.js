import { saveFile } from '../lib/download.js';
import { html } from '../lib/html.js';
import { get, request } from '../state/api.js';
import { exported } from '../state/exported.js';
import { useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';

/** Without this mark, Excel reads a CSV file in the system's old encoding. */
const BYTE_ORDER_MARK = '\ufeff';

/** Saves all rows of a node's table, as the server writes them. @param {{run: Run, node: string}} props */
export function SaveButtons({ run, node }) {
  const [failure, setFailure] = useState('');
  /** @param {string} format */
  const save = async (format) => {
    const route = ['runs', run.id, 'results'];
    try {
      const text = exported ? await get(route, { node, format }) : await (await request(route, { node, format })).text();
      saveFile(new Blob([format === 'csv' ? BYTE_ORDER_MARK : '', text]), `${run.name}-${run.id}-${node}.${format}`);
      setFailure('');
    } catch (error) {
      setFailure(`Saving failed: ${/** @type {Error} */ (error).message}`);
    }
  };
  return html`
    ${[['csv', 'CSV'], ['md', 'Markdown']].map(([format, name]) => html`
      <button class="button quiet" title=${`Save all rows as ${name}`} data-format=${format} onClick=${() => save(format)}>
        <${Icon} name="download" />${name}
      </button>
    `)}
    ${failure && html`<span role="alert">${failure}</span>`}
  `;
}
