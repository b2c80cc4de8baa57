/**
 * @typedef {object} CodeLine
 * @property {string} text
 * @property {number} [number]
 * @property {string} [sign] In a diff: "+", "-" or a space.
 * @property {[number, number]} [changed] The part of the text that differs from the line that it replaces.
 * @property {boolean} [gap] Stands between two stretches; its text says what is left out.
 * @property {() => void} [onOpen] Shows what a gap leaves out.
 */

const WORD = /[\p{L}\p{N}_\p{Cs}]/u;

/** Notes the part in which two lines differ, widened to whole words, unless they have little in common. @param {CodeLine} old @param {CodeLine} next */
function noteChange(old, next) {
  const [a, b] = [old.text, next.text];
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  /** @param {number} at */
  const isWord = (at) => WORD.test(a.at(at) ?? '') || WORD.test(b.at(at) ?? '');
  while (head && isWord(head) && isWord(head - 1)) head--;
  while (tail && isWord(-1 - tail) && isWord(-tail)) tail--;
  const common = (a.slice(0, head) + a.slice(a.length - tail)).trim().length;
  if (common * 2 < Math.min(a.trim().length, b.trim().length) || !common) return;
  old.changed = [head, a.length - tail];
  next.changed = [head, b.length - tail];
}

/** A hunk's lines, numbered as in the new file, or as in the old one if they were removed. @param {Hunk} hunk @returns {CodeLine[]} */
export function hunkRows(hunk) {
  let [old, next] = [hunk.old_start, hunk.new_start];
  const rows = hunk.lines.map((line) => {
    const row = { sign: line[0], text: line.slice(1), number: line[0] === '-' ? old : next };
    if (old && row.sign !== '+') old++;
    if (next && row.sign !== '-') next++;
    return row;
  });
  for (const { index, 1: removed, 2: added } of rows.map(({ sign }) => sign).join('').matchAll(/(-+)(\+*)/g)) {
    for (let i = index; i < index + Math.min(removed.length, added.length); i++) noteChange(rows[i], rows[i + removed.length]);
  }
  return rows;
}

const CONTEXT = 3;

/** The stretches of unchanged lines that are far from any change, as [from, to). @param {CodeLine[]} rows */
export function farFromChanges(rows) {
  return [...rows.map(({ sign }) => sign).join('').matchAll(/ +/g)]
    .map(({ index, 0: { length } }) => [index ? index + CONTEXT : 0, index + length - (index + length < rows.length ? CONTEXT : 0)])
    .filter(([from, to]) => to - from > 2);
}
