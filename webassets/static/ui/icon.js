import { html, memo } from '../lib/html.js';

export const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5';

/** Outlines on a 16 by 16 grid. */
const ICONS = {
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9M10.5 10.5l3 3',
  close: 'M4 4l8 8M12 4l-8 8',
  down: 'M4.5 6.5L8 10l3.5-3.5',
  up: 'M4.5 9.5L8 6l3.5 3.5',
  right: 'M6.5 4.5L10 8l-3.5 3.5',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  fold: 'M5 2.5l3 3 3-3M5 13.5l3-3 3 3M3 8h10',
  unfold: 'M5 5l3-3 3 3M5 11l3 3 3-3M3 8h10',
  exit: 'M2 8h8M7 4.75L10.25 8 7 11.25M13.5 3.5v9',
  follow: 'M8 4a4 4 0 1 0 0 8a4 4 0 1 0 0-8M8 1.5V4M8 12v2.5M1.5 8H4M12 8h2.5M8 8h.01',
  legend: 'M6 4h7.5M6 8h7.5M6 12h7.5M2.75 4h.01M2.75 8h.01M2.75 12h.01',
  sidebar: 'M2 3h12v10H2zM6 3v10',
  bell: 'M4 11.5V7a4 4 0 0 1 8 0v4.5M2.5 11.5h11M6.75 14h2.5',
  theme: 'M13.5 9.5A5.75 5.75 0 1 1 6.5 2.5a4.75 4.75 0 0 0 7 7z',
  keyboard: 'M1.5 4h13v8h-13zM4.5 6.75h.01M7 6.75h.01M9.25 6.75h.01M11.5 6.75h.01M5.5 9.5h5',
  download: 'M8 2.5v7.5M5 7.25l3 3 3-3M3 13.25h10',
  copy: 'M5.75 5.75h7.5v7.5h-7.5zM10.25 3.5v-.75h-7.5v7.5h.75',
  check: 'M3.5 8.5l3 3 6-7',
  play: 'M5 3.25v9.5L12.5 8z',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  loop: 'M13 8a5 5 0 1 1-1.7-3.75M12 1.75v3H9',
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  info: `${RING}M8 7.5V11M8 5h.01`,
  warning: 'M8 2.25l6.25 11H1.75zM8 6.75v2.75M8 11.4h.01',
  code: 'M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5',
  branch: 'M8 2.5L13.5 8 8 13.5 2.5 8z',
  flow: 'M5.5 1.75h5v3.5h-5zM1.5 10.75h5v3.5h-5zM9.5 10.75h5v3.5h-5zM8 5.25V8M4 10.75V8h8v2.75',
  timeline: 'M2 3.5h6M5 8h7M9 12.5h5',
  table: 'M2 3h12v10H2zM2 6.5h12M2 9.75h12',
  tokens: 'M3.5 13.5v-4M8 13.5v-11M12.5 13.5v-7',
  compare: 'M2 13.5h12M4 11V7M8 11V2.5M12 11V5.5',
  diff: 'M3.5 2h5.75l3.25 3.25V14h-9zM6.25 7h3.5M8 5.25v3.5M6.25 11.25h3.5',
  file: 'M3.5 2h5.75l3.25 3.25V14h-9zM6 8.25h4M6 11h4',
  lock: 'M3.5 7.25h9V14h-9zM5.5 7.25V4.75a2.5 2.5 0 0 1 5 0v2.5',
  unlock: 'M3.5 7.25h9V14h-9zM5.5 7.25V4.5a2.5 2.5 0 0 1 4.85-.85',
  note: 'M2.5 3h11v8H7.5l-3 2.5V11h-2z',
  stop: 'M5.5 2h5L14 5.5v5L10.5 14h-5L2 10.5v-5zM5.5 8h5',
  offline: `${RING}M3.75 3.75l8.5 8.5`,
};

/** A decoration; whatever holds it carries the words. */
export const Icon = memo((/** @type {{name: keyof typeof ICONS}} */ { name }) => html`
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>
`);
