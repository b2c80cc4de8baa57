import { get } from '../state/api.js';
import { useLayoutEffect, useState } from '../third_party/preact.js';

/**
 * An entry as it is shown.
 * @typedef {object} Shown
 * @property {Entry} entry
 * @property {() => Promise<void>} [onMore] Fetches the whole of an entry that a page has cut.
 * @property {boolean} isTarget The address or a jump leads to it, so it is unfolded.
 * @property {boolean} settled All that a target needs has come, or will not.
 * @property {string} [mark]
 */

/** The entry to go to, and the text to mark in it. Each new object is a new jump. @typedef {{entry: string, mark?: string}} Target */

/** @param {Entry} entry */
const isCut = (entry) => Boolean(entry.size || entry.diff?.cut || entry.saved?.size || entry.images?.some(({ size, data }) => size && !data));

/**
 * @param {Entry | undefined} paged
 * @param {string[]} segments The transcript's route.
 * @param {Target} [target]
 * @returns {Shown | undefined}
 */
export function useWholeEntry(paged, segments, target) {
  const [whole, setWhole] = useState(/** @type {Entry | null} */ (null));
  const [failed, setFailed] = useState(false);
  const isTarget = Boolean(paged) && target?.entry === paged?.id;
  const onMore = paged && !whole && isCut(paged) ? async () => setWhole(await get([...segments, paged.id])) : undefined;
  // If this fails, the entry's own button tries again and says why.
  useLayoutEffect(() => void (isTarget && onMore?.().catch(() => setFailed(true))), [isTarget]);
  return paged && { entry: whole ?? paged, onMore, isTarget, settled: !onMore || failed, mark: isTarget ? target?.mark : undefined };
}

const UNFOLDED_LINES = 250;

/** The props by which a text of an entry folds. @param {Shown} shown @param {number} lines @param {Excerpt} [excerpt] */
export function folding({ entry, onMore, isTarget, mark }, lines, excerpt = entry) {
  const cut = excerpt.size ? Math.max(1, excerpt.size - excerpt.text.length) : 0;
  return { key: `${isTarget} ${mark}`, text: excerpt.text, lines: isTarget ? UNFOLDED_LINES : lines, mark, cut, onMore };
}
