import { useStore } from '../lib/store.js';
import { past } from '../state/current.js';
import { useEffect, useMemo } from '../third_party/preact.js';

/**
 * A window's pages without what was written after the moment that the page shows. The window moves to that moment.
 * @param {import('./transcript-window.js').TranscriptWindow} transcript
 * @param {Transcript[]} pages
 */
export function usePagesSoFar(transcript, pages) {
  const at = useStore(past).run?.at ?? Infinity;
  const entries = pages.flatMap((page) => page.entries);
  const later = entries.findIndex((entry) => (entry.at ?? 0) > at);
  const isAhead = later === 0 && Boolean(pages[0].before);
  const isBehind = later < 0 && at < Infinity && Boolean(pages.at(-1)?.more);
  useEffect(() => void (isAhead && transcript.showEarlier()), [isAhead, pages]);
  // Only a move of the moment moves the window on, so that someone who has gone back to read can stay there.
  useEffect(() => void (isBehind && transcript.showLater()), [at]);

  return useMemo(() => {
    if (later < 0) return pages;
    return [{ ...pages[0], entries: entries.slice(0, later), more: false, forks: pages.at(-1)?.forks }];
  }, [pages, later]);
}
