import { html } from '../lib/html.js';
import { Icon } from './icon.js';
import { StatusIcon } from './status-icon.js';

/**
 * One line of the attention list; its children are what can be done about it.
 * @param {{kind: string, look: Status, icon?: string, title: string, reason?: Children, children?: Children}} props
 */
export function AttentionRow({ kind, look, icon, title, reason, children }) {
  return html`
    <li data-attention=${kind} data-look=${look}>
      ${icon ? html`<${Icon} name=${icon} />` : html`<${StatusIcon} status=${look} label="" />`}
      <b>${title}</b>
      <span class="attention-reason clip" title=${typeof reason === 'string' ? reason : undefined}>${reason}</span>
      <span class="attention-actions">${children}</span>
    </li>
  `;
}
