// Token counts in words. A count that the server marks as a lower bound is never shown as exact, and never as zero.
import { compact } from './format.js';

/** A run, a phase, a node or a step. @typedef {{tokens?: Tokens | null, tokens_at_least?: boolean}} Counted */

/** @type {[keyof Tokens, string][]} */
export const TOKEN_KINDS = [['input', 'Input'], ['output', 'Output'], ['cache_read', 'Cache read'], ['cache_write', 'Cache written']];

export const WHY_AT_LEAST = "Claude Code's files do not record all of the use, so the true figure may be higher.";

/** @param {Tokens | null | undefined} tokens */
export const totalTokens = (tokens) => (tokens ? tokens.input + tokens.output + tokens.cache_read + tokens.cache_write : 0);

/** Whether the files record none of the use. @param {Counted} counted */
export const isUseUnknown = ({ tokens, tokens_at_least }) => Boolean(tokens && tokens_at_least && !totalTokens(tokens));

/**
 * One figure, such as "1.2k", "≥1.2k" or "unknown". A lower bound is rounded down, so that it stays true.
 * @param {number} n
 * @param {boolean | undefined} atLeast
 * @param {typeof compact} format
 */
export function tokenFigure(n, atLeast, format = compact) {
  if (!atLeast) return format(n);
  return n ? `≥${format(n, Math.floor)}` : 'unknown';
}

/** The total in short, or nothing while it is not counted. @param {Counted} counted */
export const shortTokens = ({ tokens, tokens_at_least }) => (tokens ? tokenFigure(totalTokens(tokens), tokens_at_least) : '');

/** The total with its unit, such as "1.2k tokens" or "tokens unknown". @param {Counted} counted @param {string} unit */
export function tokensWithUnit(counted, unit = 'tokens') {
  if (!counted.tokens) return '';
  return isUseUnknown(counted) ? 'tokens unknown' : `${shortTokens(counted)} ${unit}`;
}

/** The rate of a run that is seen to be running, or nothing where it is not known. @param {Run} run */
export function rateWords({ status, unseen_since, tokens, tokens_at_least, tokens_per_minute: rate }) {
  const known = status === 'running' && !unseen_since && tokens && (rate > 0 || !tokens_at_least);
  return known ? tokenFigure(rate, tokens_at_least) : '';
}

/** The sum of several counts, which is a lower bound if any is. @param {Counted[]} parts @returns {Counted} */
export function sumTokens(parts) {
  const tokens = { input: 0, output: 0, cache_read: 0, cache_write: 0 };
  for (const part of parts) {
    for (const [kind] of TOKEN_KINDS) tokens[kind] += part.tokens?.[kind] ?? 0;
  }
  return { tokens, tokens_at_least: parts.some((part) => part.tokens_at_least) };
}
