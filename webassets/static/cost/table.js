import { html } from '../lib/html.js';

/**
 * A table of figures. Where it has too little room it scrolls sideways, so that none is lost.
 * @param {{label: string, columns: number, class?: string, children: Children}} props `columns` counts those of figures.
 */
export function CostTable({ label, columns, class: more = '', children }) {
  return html`
    <div class="cost-scroll" tabindex="0" role="group" aria-label=${label}>
      <table class=${`cost-table ${more}`} style=${{ '--columns': columns }}>${children}</table>
    </div>
  `;
}
