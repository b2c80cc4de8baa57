// Dollars in words. A cost that the server marks as a lower bound is never shown as exact, and never as zero.
import { exact } from './format.js';
import { WHY_AT_LEAST } from './tokens.js';

/** A run, a phase, a node, a model or a step. @typedef {{cost_usd?: number | null, cost_at_least?: boolean, unpriced?: string[]}} Priced */

export const LIST_PRICES = 'Dollars are API list prices, which a subscription does not bill.';

/** What a run's dollars rest on, in a sentence. @param {{prices?: Prices}} run */
export const whichPrices = (run) => (run.prices?.own ? 'Dollars are at your own prices.' : LIST_PRICES);

const HALF_A_CENT = 0.005;

/** 1234.5 gives "$1,234.50", and what would round to nothing "<$0.01". @param {number} usd */
export function dollars(usd) {
  if (usd > 0 && usd < HALF_A_CENT) return '<$0.01';
  const [whole, cents] = usd.toFixed(2).split('.');
  return `$${exact(Number(whole))}.${cents}`;
}

/** "$1.20", "≥$1.20" or "unknown"; nothing while it is not counted. @param {Priced} priced */
export function shortCost({ cost_usd: usd, cost_at_least: atLeast }) {
  if (!atLeast) return typeof usd === 'number' ? dollars(usd) : '';
  if (!usd) return 'unknown';
  return usd < HALF_A_CENT ? '>$0' : `≥${dollars(usd)}`;
}

/** As shortCost, for a place where no heading says what "unknown" is about. @param {Priced} priced */
export const costWords = (priced) => (priced.cost_at_least && !priced.cost_usd ? 'cost unknown' : shortCost(priced));

/** Why a cost is a lower bound, or nothing. @param {Priced & {tokens_at_least?: boolean}} priced */
export function whyCostAtLeast({ cost_at_least: atLeast, tokens_at_least: missing, unpriced }) {
  if (!atLeast) return undefined;
  const noPrice = (unpriced || !missing) && `No price is known for ${unpriced?.join(', ') ?? 'some of the use'}.`;
  return [noPrice, missing && WHY_AT_LEAST].filter(Boolean).join(' ');
}

/** The sum of several costs, which is a lower bound if any is, and uncounted if any is. @param {Priced[]} parts @returns {Priced} */
export function sumCost(parts) {
  if (parts.some((part) => !shortCost(part))) return { cost_usd: null };
  return { cost_usd: parts.reduce((sum, part) => sum + (part.cost_usd ?? 0), 0), cost_at_least: parts.some((part) => part.cost_at_least) };
}
