import { baseName, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { AttentionRow } from '../ui/attention-row.js';
import { Link } from '../ui/link.js';

/** The attention list's row for files that agents edited at the same time. @param {{overlaps: Overlaps}} props */
export function OverlapRow({ overlaps: { count, files } }) {
  const reason = count > 1
    ? `Agents that were at work at the same time edited the same ${plural(count, 'file')}`
    : `${files[0].agents} agents that were at work at the same time edited one file`;
  return html`
    <${AttentionRow} kind="overlap" look="waiting" icon="warning" title="Overlap" reason=${reason}>
      ${files.map(({ path }) => html`
        <${Link} key=${path} class="chip" to=${{ view: 'files', file: path }} title=${path}><span class="clip">${baseName(path)}</span><//>
      `)}
      ${count > files.length && html`<${Link} class="chip more" to=${{ view: 'files', file: '' }}>See all<//>`}
    <//>
  `;
}
