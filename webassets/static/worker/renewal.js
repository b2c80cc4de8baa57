// Gets the token of a server that has started again. Renewal in vizserver/internal/web/server explains why this is safe.

const NONCE_BYTES = 12;
/** A program that takes the connection and never answers must not keep the tabs from the real server. */
const PATIENCE_MS = 3000;

/** @param {string} base64 */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** Browsers offer cryptography only to pages from localhost or HTTPS. */
export const canRenew = Boolean(crypto.subtle);

/**
 * Gives the current token, or the empty string unless the answer proves to be from a server of the same user.
 * The request holds no secret, as any program may have the port by now.
 * @param {RenewalKey} renewal
 */
export async function renewToken({ key, read_only }) {
  const challenge = crypto.randomUUID();
  try {
    const response = await fetch('/api/renewal', {
      method: 'POST',
      body: JSON.stringify({ challenge, read_only }),
      redirect: 'error',
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    /** @type {Renewal} */
    const answer = await response.json();
    const sealed = bytesOf(answer.sealed_token);
    const token = await crypto.subtle.decrypt(
      { name: 'AES-GCM', iv: sealed.subarray(0, NONCE_BYTES), additionalData: new TextEncoder().encode(challenge) },
      await crypto.subtle.importKey('raw', bytesOf(key), 'AES-GCM', false, ['decrypt']),
      sealed.subarray(NONCE_BYTES),
    );
    return new TextDecoder().decode(token);
  } catch {
    return '';
  }
}
