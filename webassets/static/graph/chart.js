// What there is to draw once some folds are closed. The server has decided the rows, the spine, the folds and each edge's form.
import { plural } from '../lib/format.js';

/**
 * An item is a node, a closed fold, or a grid of `cells` that run at once. Its `badge` and `exits` stand for edges.
 * @typedef {object} Item
 * @property {string} id
 * @property {GraphNode} [node]
 * @property {Fold} [fold]
 * @property {Item[]} [cells]
 * @property {boolean} onSpine
 * @property {Link} [badge]
 * @property {Link[]} exits
 */

/**
 * A link stands for all the edges between two items. `edges` are their places in the graph's list.
 * @typedef {{id: string, from: string, to: string, back: boolean, label: string, edges: number[]}} Link
 */

/** A band is an open fold, over the chart's rows. @typedef {{fold: Fold, from: number, to: number, depth: number}} Band */

/** @typedef {{rows: Item[][], links: Link[], bands: Band[]}} Chart */

/** The ids of the nodes in a fold. @param {Graph} graph @param {Fold} fold */
export const idsIn = (graph, fold) => (graph.rows ?? []).slice(fold.from, fold.to).flat();

/** What the tag of a closed fold says while none of its several exits was taken. @param {number} count */
export const exitsWords = (count) => plural(count, 'early exit');

/**
 * Makes one link of those that have the same ends. It keeps a label only if they agree on it.
 * @param {Link[]} links
 * @returns {Link[]}
 */
export function mergeLinks(links) {
  return [...Map.groupBy(links, ({ from, to, back }) => JSON.stringify([from, to, back])).values()].map(([first, ...others]) => ({
    ...first,
    label: others.every(({ label }) => label === first.label) ? first.label : '',
    edges: [first, ...others].flatMap(({ edges }) => edges),
  }));
}

/** @param {Graph} graph @param {Set<string>} closed @returns {Chart} */
export function chartOf(graph, closed) {
  const { rows: planned = [], folds = [] } = graph;
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const spine = new Set(graph.spine);
  const foldsAt = Map.groupBy(folds, ({ from }) => from);
  /** @type {Map<string, Item>} */
  const itemOf = new Map();
  /** @type {Chart} */
  const chart = { rows: [], links: [], bands: [] };

  /** @type {Band[]} */
  let open = [];
  for (let at = 0; at < planned.length;) {
    const starting = foldsAt.get(at) ?? [];
    const fold = starting.find(({ id }) => closed.has(id));
    for (const each of fold ? starting.slice(0, starting.indexOf(fold)) : starting) {
      const band = { fold: each, from: chart.rows.length, to: 0, depth: open.filter((outer) => outer.fold.group).length };
      open.push(band);
      chart.bands.push(band);
    }
    const ids = fold ? idsIn(graph, fold) : planned[at];
    /** @type {Item[]} */
    const row = fold
      ? [{ id: fold.id, fold, onSpine: true, exits: [] }]
      : ids.map((id) => ({ id, node: nodes.get(id), onSpine: spine.has(id), exits: [] }));
    ids.forEach((id, i) => itemOf.set(id, row[fold ? 0 : i]));
    chart.rows.push(row);
    at = fold ? fold.to : at + 1;
    for (const band of open) band.to = chart.rows.length;
    open = open.filter((band) => band.fold.to > at);
  }

  graph.edges.forEach((edge, i) => {
    const [from, to] = [itemOf.get(edge.from), itemOf.get(edge.to)];
    const link = { id: edge.id, from: from?.id ?? '', to: edge.to, back: Boolean(edge.back), label: edge.label ?? '', edges: [i] };
    if (edge.form === 'exit') {
      from?.exits.push(link);
    } else if (edge.form) {
      if (to?.node) to.badge = { ...link, edges: [...(to.badge?.edges ?? []), i] };
    } else if (from && to && from !== to) {
      // The condition is about a call that a closed fold does not show. A loop's still says why the whole is done again.
      chart.links.push({ ...link, to: to.id, label: from.fold && !edge.back ? '' : link.label });
    }
  });
  for (const item of chart.rows.flat()) {
    // A closed fold has one tag for all its exits.
    item.exits = mergeLinks(item.exits.map((exit) => (item.fold ? { ...exit, to: item.exits[0].to, back: false, label: '' } : exit)));
  }
  return { ...chart, links: mergeLinks(chart.links) };
}
