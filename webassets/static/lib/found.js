// Words for what agents found. The server counts; this only words its counts.
import { exact } from './format.js';

/** "38 yes", or "no findings". @param {{word: string, count: number}} count */
export const countWords = ({ word, count }) => `${count ? exact(count) : 'no'} ${word}`;

/** The counts that say most about a node's results: those of one column, else those of its verdicts. @param {GraphNode} node @returns {Count[]} */
export const foundAt = (node) => node.found ?? node.tally ?? [];
