// Where the reader is in the drawer's transcript. That of a forked agent, which lies within it, has ids of its own.

const OWN_ENTRIES = '.transcript [data-id]:not(.fork *)';
/** The height of the transcript's heading, which stays at the top. */
const HEADING_PX = 36;

/** @param {string} id */
export const entryElement = (id) => document.querySelector(`${OWN_ENTRIES}[data-id="${CSS.escape(id)}"]`);

/** Scrolls to an entry, and on to its first mark if that is then out of sight. @param {Element | null} element */
export function reveal(element) {
  const scroller = element?.closest('.document');
  if (!element || !scroller) return;
  const row = element.closest('.tool-call') ?? element;
  const view = scroller.getBoundingClientRect();
  scroller.scrollTop += row.getBoundingClientRect().top - view.top - 3 * HEADING_PX;
  const goal = element.querySelector('mark') ?? element;
  if (goal.getBoundingClientRect().top > view.bottom - 3 * HEADING_PX) scroller.scrollTop += goal.getBoundingClientRect().top - view.top - view.height / 2;
}

/** The entries that are in sight, from the top. @param {Element} scroller */
export function entriesInSight(scroller) {
  const { top, bottom } = scroller.getBoundingClientRect();
  return [...scroller.querySelectorAll(OWN_ENTRIES)]
    .map((element) => ({ id: element.getAttribute('data-id') ?? '', box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > top + HEADING_PX && box.top < bottom);
}

/** Scrolls so that what was in sight is where it was. @param {Element} scroller @param {ReturnType<typeof entriesInSight>} before */
export function keepPlace(scroller, before) {
  // A result that stood alone may since have joined its call, and changed its look.
  const kept = before.find(({ id }) => entryElement(id)?.matches('.transcript > *')) ?? before[0];
  const element = kept && entryElement(kept.id);
  if (element) scroller.scrollTop += element.getBoundingClientRect().top - kept.box.top;
}
