import { connection } from './connection.js';
import { exported, readExported } from './exported.js';
import { token } from './session.js';

/** A request that failed. Its status is zero when the server could not be reached. */
export class ApiError extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const unreachable = () => new ApiError(0, 'The server cannot be reached.');

/**
 * Sends a request under /api/. Segments are escaped here, so ids may hold any characters.
 * @param {string[]} segments
 * @param {Query} query
 * @param {RequestInit} [init]
 */
export async function request(segments, query, init) {
  // While the stream is down, another program may have the port, and must not be sent the token.
  if (connection.get().lostAt) throw unreachable();
  const search = new URLSearchParams(Object.entries(query).flatMap(([key, value]) => (value ? [[key, String(value)]] : [])));
  const address = `/api/${segments.map(encodeURIComponent).join('/')}${search.size ? `?${search}` : ''}`;
  const headers = { ...init?.headers, Authorization: `Bearer ${token.get()}` };
  const response = await fetch(address, { ...init, headers, cache: 'no-store' }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new ApiError(response.status, body?.error?.message ?? `The server answered ${response.status}.`);
}

/**
 * Reads JSON from the server, or from the file in an export.
 * @param {string[]} segments
 * @param {Query} [query]
 * @returns {Promise<any>}
 */
export async function get(segments, query = {}) {
  if (!exported) return (await request(segments, query)).json();
  const value = readExported(segments, query);
  if (value === undefined) throw new ApiError(404, 'This export does not hold that.');
  return value;
}
