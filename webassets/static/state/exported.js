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
 */
export function readExported(segments, query) {
  const search = NAMING_FIELDS.flatMap((field) => (query[field] ? [`${field}=${query[field]}`] : [])).join('&');
  const path = `/api/${segments.join('/')}${search && `?${search}`}`;
  const place = exported?.paths.indexOf(path) ?? -1;
  if (place < 0) return undefined;
  if (lastRead?.path !== path) lastRead = { path, value: readData(`response-${place}`) };
  return segments.at(-1) === 'transcript' ? pageOf(lastRead.value.entries ?? [], query) : lastRead.value;
}

/**
 * Pages a whole transcript as the server would, with places in the list as cursors.
 * @param {Entry[]} entries
 * @param {Query} query
 * @returns {Transcript}
 */
function pageOf(entries, query) {
  const limit = Number(query.limit);
  const end = Math.min(entries.length, query.after ? Number(query.after) + limit : Number(query.before ?? entries.length));
  const start = query.after ? Number(query.after) : Math.max(0, end - limit);
  return { entries: entries.slice(start, end), before: start ? String(start) : null, after: String(end), more: end < entries.length };
}
