// Which token this tab uses. One from the address stays in the tab's own storage until the server has accepted it, and
// is then shared with the browser's other tabs. Full and read-only tokens are shared apart, so neither replaces the other.
import { browserStorage, onStored, tabStorage } from '../lib/storage.js';
import { createStore } from '../lib/store.js';
import { writeAddress } from './route.js';

const FULL = 'token';
const READ_ONLY = 'read-token';

/** The token that this tab uses, or empty when it has none. */
export const token = createStore('');

/** Where the shared token of this tab's kind is stored. A tab that was read-only stays so until it is given a link. */
const ownKind = () => tabStorage.get('kind') || FULL;

/** Takes the token from the address, or a ticket there, or else from storage. */
export async function signIn() {
  const query = new URLSearchParams(location.search);
  writeAddress();
  const ticket = query.get('ticket');
  const given = query.get('token') || (ticket ? await redeem(ticket) : '');
  if (given) tabStorage.set('token', given);
  token.set(given || tabStorage.get('token') || browserStorage.get(ownKind()) || browserStorage.get(READ_ONLY));
}

/** Gives the token for a ticket, or nothing for one that was used before. @param {string} ticket */
async function redeem(ticket) {
  try {
    const response = await fetch('/api/session', {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify({ ticket }),
    });
    return response.ok ? String((await response.json()).token) : '';
  } catch {
    return '';
  }
}

/** Shares the token, which the server has accepted, with other tabs. @param {boolean} readOnly */
export function shareToken(readOnly) {
  const kind = readOnly ? READ_ONLY : FULL;
  browserStorage.set(kind, token.get());
  tabStorage.set('kind', kind);
  tabStorage.set('token', '');
}

/**
 * Deals with a token that the server refused, and returns whether there is another to try. That is so in a new tab that
 * found the full token of an earlier server in storage, and a read-only one beside it.
 */
export function tryOtherToken() {
  const wasChosen = Boolean(tabStorage.get('token') || tabStorage.get('kind'));
  const other = browserStorage.get(READ_ONLY);
  // A reload then tries the shared token.
  tabStorage.set('token', '');
  if (wasChosen || !other || other === token.get()) return false;
  token.set(other);
  return true;
}

// A tab that cannot renew its token comes back when another tab gets a link to the new server.
onStored((key, value) => {
  if (key === ownKind() && value && !tabStorage.get('token')) token.set(value);
});
