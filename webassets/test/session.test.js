import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';
import { dispatch } from './browser.js';
import { get } from '../static/state/api.js';
import { connection } from '../static/state/connection.js';
import { shareToken, signIn, token, tryOtherToken } from '../static/state/session.js';

/** Signs in as a new tab would. */
async function openTab(address) {
  for (const key of ['token', 'kind']) sessionStorage.removeItem(`cwviz.${key}`);
  history.replaceState(null, '', address);
  await signIn();
}

beforeEach(() => {
  for (const key of ['token', 'read-token']) localStorage.removeItem(`cwviz.${key}`);
});

test('a token leaves the address, and is shared only once the server has accepted it', async () => {
  await openTab('/?token=full');
  assert.equal(location.search, '');
  assert.equal(localStorage.getItem('cwviz.token'), null);
  shareToken(false);
  await openTab('/');
  assert.equal(token.get(), 'full');
});

test('a read-only tab stays read-only beside a full one', async () => {
  await openTab('/?token=read');
  shareToken(true);
  localStorage.setItem('cwviz.token', 'full');
  dispatch('storage', { key: 'cwviz.token', newValue: 'full' });
  assert.equal(token.get(), 'read');
  await signIn();
  assert.equal(token.get(), 'read');
  dispatch('storage', { key: 'cwviz.read-token', newValue: 'renewed' });
  assert.equal(token.get(), 'renewed');
});

test('a new tab falls back from an old full token to the read-only one, once', async () => {
  localStorage.setItem('cwviz.token', 'old');
  localStorage.setItem('cwviz.read-token', 'read');
  await openTab('/');
  assert.deepEqual([token.get(), tryOtherToken(), token.get(), tryOtherToken()], ['old', true, 'read', false]);
  await openTab('/?token=wrong');
  assert.equal(tryOtherToken(), false);
});

test('no request is sent while the stream is down', async (t) => {
  const fetch = t.mock.method(globalThis, 'fetch', async () => Response.json({}));
  await get(['runs']);
  connection.set({ ...connection.get(), state: 'offline', lostAt: 1 });
  await assert.rejects(get(['runs']), { status: 0 });
  assert.equal(fetch.mock.callCount(), 1);
});
