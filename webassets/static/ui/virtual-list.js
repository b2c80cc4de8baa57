import { useElement, useSize } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from '../third_party/preact.js';

/** Rows are drawn this far beyond the edges, so that scrolling shows no gap and Tab always finds a next row. */
const OVERSCAN_PX = 160;

/** The index of the row that is `y` pixels from the top of the list. @param {Float64Array} tops @param {number} y */
function rowAt(tops, y) {
  let low = 0;
  let high = tops.length - 2;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (tops[middle] <= y) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * A scrolling list that draws only the rows in sight.
 * @template T
 * @param {object} props
 * @param {T[]} props.items
 * @param {string} props.label
 * @param {(item: T) => number} props.heightOf
 * @param {(item: T) => string | number} props.keyOf
 * @param {(item: T) => Children} props.row
 * @param {string | number} [props.reveal] The key of a row to bring into sight.
 * @param {boolean} [props.anchored] Keeps the rows in sight where they are when others are put in above them.
 * @param {() => void} [props.onNearEnd]
 */
export function VirtualList({ items, label, heightOf, keyOf, row, reveal, anchored, onNearEnd }) {
  const scroller = useElement();
  const { height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const tops = useMemo(() => {
    const sums = new Float64Array(items.length + 1);
    for (let i = 0; i < items.length; i++) sums[i + 1] = sums[i] + heightOf(items[i]);
    return sums;
  }, [items]);
  const first = rowAt(tops, scrollTop - OVERSCAN_PX);
  const last = rowAt(tops, scrollTop + height + OVERSCAN_PX);
  /** @param {string | number | undefined} key */
  const placeOf = (key) => (key === undefined ? -1 : items.findIndex((item) => keyOf(item) === key));
  /** @param {number} y */
  const scrollTo = (y) => {
    scroller.current.scrollTop = y;
    setScrollTop(scroller.current.scrollTop);
  };

  const anchor = useRef(/** @type {{key: string | number, top: number} | null} */ (null));
  useLayoutEffect(() => {
    const place = placeOf(anchor.current?.key);
    if (anchor.current && place >= 0 && tops[place] !== anchor.current.top) scrollTo(scroller.current.scrollTop + tops[place] - anchor.current.top);
  }, [tops]);
  useLayoutEffect(() => {
    const place = rowAt(tops, scrollTop);
    anchor.current = anchored && scrollTop > 0 && items.length ? { key: keyOf(items[place]), top: tops[place] } : null;
  });

  useLayoutEffect(() => {
    const place = placeOf(reveal);
    if (place < 0 || !height) return;
    const above = scrollTop - tops[place];
    const below = tops[place + 1] - scrollTop - height;
    if (Math.max(above, below) > OVERSCAN_PX) scrollTo(tops[place] - height / 3);
    else if (above > 0) scrollTo(scrollTop - above);
    else if (below > 0) scrollTo(scrollTop + below);
  }, [reveal, height > 0, items.length > 0]);

  const nearEnd = height > 0 && last >= items.length - 10;
  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, items]);

  return html`
    <div class="virtual" ref=${scroller} role="group" aria-label=${label} tabindex="0" onScroll=${() => setScrollTop(scroller.current.scrollTop)}>
      <div class="virtual-rows" style=${{ height: `${tops[items.length]}px`, paddingTop: `${tops[first]}px` }}>
        ${items.slice(first, last + 1).map((item) => html`<div key=${keyOf(item)} style=${{ height: `${heightOf(item)}px` }}>${row(item)}</div>`)}
      </div>
    </div>
  `;
}
