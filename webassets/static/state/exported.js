// An exported file holds one run's responses in place of a server.

/** @param {string} id */
const readData = (id) => JSON.parse(document.getElementById(id)?.textContent ?? 'null');

/** The run of an exported file and the paths that it holds, or null in the served page. @type {{run: string, paths: string[]} | null} */
export const exported = readData('export');

/** The fields of a query that are part of a response's name in the file, in the order in which they stand there. */
const NAMING_FIELDS = ['slice', 'node', 'format'];

/** @type {{path: string, value: any} | undefined} */
let lastRead;

/**
 * Answers a request from the file, or gives undefined for what the file does not hold.
 * @param {string[]} segments
 * @param {Query} query
 * @returns {any}
 */
export function readExported(segments, query) {
  if (segments.at(-1) === 'failed-calls') {
    /** @type {Transcript | undefined} */
    const whole = readExported(segments.with(-1, 'transcript'), { limit: Infinity });
    return whole && { entries: whole.entries.filter((entry) => entry.kind === 'tool_result' && entry.is_error).map(({ id }) => id) };
  }
  const search = NAMING_FIELDS.flatMap((field) => (query[field] ? [`${field}=${query[field]}`] : [])).join('&');
  const path = `/api/${segments.join('/')}${search && `?${search}`}`;
  const place = exported?.paths.indexOf(path) ?? -1;
  if (place < 0) return undefined;
  if (lastRead?.path !== path) lastRead = { path, value: readData(`response-${place}`) };
  return segments.at(-1) === 'transcript' ? pageOf(lastRead.value, query) : lastRead.value;
}

/**
 * Pages a whole transcript as the server would. A cursor is an entry's id, or a place in the list.
 * @param {Transcript} whole
 * @param {Query} query
 * @returns {Transcript}
 */
function pageOf({ entries, forks }, query) {
  /** @param {Query[string]} cursor */
  const placeOf = (cursor) => (/^\d+$/.test(String(cursor)) ? Number(cursor) : Math.max(0, entries.findIndex(({ id }) => id === cursor)));
  const limit = Number(query.limit);
  const end = Math.min(entries.length, query.after ? placeOf(query.after) + limit : placeOf(query.before ?? entries.length));
  let start = query.after ? placeOf(query.after) : Math.max(0, end - limit);
  while (!query.after && start > 0 && entries[start].kind === 'tool_result') start--;
  return { entries: entries.slice(start, end), before: start ? String(start) : null, after: String(end), more: end < entries.length, forks };
}
