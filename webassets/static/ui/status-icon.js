import { html, memo } from '../lib/html.js';
import { STATUS_WORDS } from '../lib/status.js';
import { RING } from './icon.js';

const DISC = 'M8 1a7 7 0 1 0 0 14A7 7 0 1 0 8 1';
const TICK = 'M5.1 8.2l2 2 3.8-4.2';

/**
 * Each status has its own shape, so that colour is never the only sign. A `solid` shape has its `mark` cut out of it.
 * @type {Record<string, {solid?: string, line?: string, mark?: string, faint?: string}>}
 */
export const STATUS_SHAPES = {
  running: { faint: RING, line: 'M8 1.75A6.25 6.25 0 0 1 14.25 8', solid: 'M8 5.25a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 1 0 0-5.5' },
  retry: { line: 'M13.75 8A5.75 5.75 0 1 1 11.8 3.7M12.6 1.2v3.2H9.4' },
  waiting: { solid: DISC, mark: 'M6.3 5.6v4.8M9.7 5.6v4.8' },
  pass: { solid: DISC, mark: TICK },
  done: { line: RING + TICK },
  fail: { solid: DISC, mark: 'M5.7 5.7l4.6 4.6M10.3 5.7l-4.6 4.6' },
  error: { solid: 'M6.7 1.9a1.5 1.5 0 0 1 2.6 0l6 10.6a1.5 1.5 0 0 1-1.3 2.2H2a1.5 1.5 0 0 1-1.3-2.2z', mark: 'M8 5.6v3.3M8 11.7h.01' },
  interrupted: { line: RING, solid: 'M5.6 5.6h4.8v4.8H5.6z' },
  pending: { line: RING },
  skipped: { line: `${RING}M5.5 10.5l5-5` },
  rehearsed: {
    line: 'M6.2 2a6.25 6.25 0 0 1 3.6 0M14 6.2a6.25 6.25 0 0 1 0 3.6M9.8 14a6.25 6.25 0 0 1-3.6 0M2 9.8a6.25 6.25 0 0 1 0-3.6'
      + 'M12.4 3.6h.01M12.4 12.4h.01M3.6 12.4h.01M3.6 3.6h.01',
    solid: 'M6.5 5.5l4 2.5-4 2.5z',
  },
  preview: { line: 'M1.25 8S3.75 3.25 8 3.25 14.75 8 14.75 8 12.25 12.75 8 12.75 1.25 8 1.25 8M8 6.25a1.75 1.75 0 1 0 0 3.5a1.75 1.75 0 1 0 0-3.5' },
};

/** An empty label hides the icon from screen readers. */
export const StatusIcon = memo((/** @type {{status: Status, label?: string}} */ { status, label = STATUS_WORDS[status] }) => {
  const parts = Object.entries(STATUS_SHAPES[status] ?? STATUS_SHAPES.pending);
  return html`
    <span class="status-icon" data-look=${status} role=${label ? 'img' : undefined} aria-label=${label || undefined}>
      <svg viewBox="0 0 16 16" aria-hidden="true">${parts.map(([part, path]) => html`<path class=${part} d=${path} />`)}</svg>
    </span>
  `;
});
