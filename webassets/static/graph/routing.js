// Finds a way for each link, before rows have heights. A route is one upright line, its lane, and a way to it at each end:
//
//   straight     ┌───┐      side     ┌───┐        track   ┌───┐
//                └─┬─┘             ┌─┤   │                └─┬─┘
//                  │               │ └───┘              ┌───┘     in the gap between two rows
import { captionWidth, isJunction } from './sizes.js';

/** @import { Block } from './blocks.js' */
/** @import { Link } from './chart.js' */

/**
 * `beside` is where the caption is, if it is level with the route's start.
 * @typedef {'straight' | 'side' | 'track'} Way
 * @typedef {{link: Link, from: Block, to: Block, x: number, start: Way, end: Way, beside?: Stretch}} Routed
 * @typedef {{left: number, right: number}} Stretch
 */

/**
 * What takes up room in a row: a block's box, its tags, a caption, or the lane of a `route`.
 * @typedef {Stretch & {block?: Block, route?: Routed, clearance?: number}} Obstacle
 */

const BOX_CLEARANCE = 14;
const LANE_CLEARANCE = 9;
/** A line meets a box no nearer to its corner than this. */
const CORNER = 16;
/** In pixels of detour. */
const COST = { straight: 0, side: 60, track: 200, crossing: 150, wrongSide: 30, shared: -120 };

/**
 * The obstacles in the upper and the lower half of each row. A lane that ends in a row takes only one half, so that another
 * can start where it ends.
 */
class Ground {
  /** @param {Block[][]} rows */
  constructor(rows) {
    /** @type {Obstacle[][]} */
    this.halves = rows.flatMap((row) => {
      const solid = row.flatMap((block) => {
        const box = { block, left: block.x + block.box.x, right: block.x - block.box.x };
        return block.right > -block.box.x ? [box, { left: box.right, right: block.x + block.right }] : [box];
      });
      return [solid, [...solid]];
    });
  }

  /** The halves that a lane between two blocks runs through. @param {Block} from @param {Block} to */
  along(from, to) {
    return from.row < to.row ? this.halves.slice(2 * from.row + 1, 2 * to.row + 1) : this.halves.slice(2 * to.row, 2 * from.row + 2);
  }

  /** The obstacles in a block's row between its side and x. @param {Block} block @param {number} x @param {number} half */
  between(block, x, half) {
    const [left, right] = x < block.x ? [x, block.x + block.box.x] : [block.x - block.box.x, x];
    return this.halves[2 * block.row + half].filter((each) => each.block !== block && each.right > left && each.left < right);
  }
}

/** @param {Obstacle} obstacle */
const clearance = (obstacle) => obstacle.clearance ?? (obstacle.route ? LANE_CLEARANCE : BOX_CLEARANCE);

/** @param {Obstacle} obstacle @param {number} x */
const blocks = (obstacle, x) => x > obstacle.left - clearance(obstacle) && x < obstacle.right + clearance(obstacle);

/** The nearest free place from x towards a side, -1 or 1. @param {Obstacle[]} obstacles @param {number} x @param {number} side */
function nearestFree(obstacles, x, side) {
  const near = (/** @type {Obstacle} */ each) => (side < 0 ? -each.right : each.left) - clearance(each);
  return obstacles.toSorted((a, b) => near(a) - near(b))
    .reduce((free, each) => (blocks(each, free) ? (side < 0 ? each.left : each.right) + side * clearance(each) : free), x);
}

/**
 * Two routes can share a lane when that cannot be misread: they end alike, or start at one fork.
 * @param {Routed} a
 * @param {Pick<Routed, 'from' | 'to' | 'link'>} b
 */
const canShare = (a, b) => a.link.back === b.link.back && (a.to === b.to || (a.from === b.from && isJunction(a.from.item)));

/** Whether an upright line at x meets the top or the bottom of a block. @param {Block} block @param {number} x */
const meets = (block, x) => x === block.x
  || (Math.abs(x - block.x) <= block.box.width / 2 - CORNER && block.box.height > 22 && !block.tags.some(({ under }) => under));

/** @param {Block} block @param {number} x */
export const sideKey = (block, x) => `${x < block.x ? '<' : '>'}${block.item.id}`;

class Router {
  /** The last loop, and the last other route, that left by each side of a block. @type {Map<string, Routed>} */
  leaving = new Map();

  /** @param {Block[][]} rows @param {boolean} narrow */
  constructor(rows, narrow) {
    this.ground = new Ground(rows);
    this.narrow = narrow;
  }

  /** @param {Link} link @param {Block} from @param {Block} to */
  route(link, from, to) {
    const halves = this.ground.along(from, to);
    const obstacles = [...new Set(halves.flat())];
    const wanted = { link, from, to };
    const sharable = (/** @type {Obstacle} */ { route }) => Boolean(route && canShare(route, wanted));
    const inner = from.row + 1 === to.row ? [] : [...halves.slice(1, -1).flat(), ...obstacles.filter(({ route }) => route)];
    const direct = link.back ? [] : [to.x, from.x].filter((x) => inner.every((each) => sharable(each) || !blocks(each, x)));
    const shared = obstacles.filter(sharable).map(({ left }) => left)
      .filter((x) => obstacles.every((each) => (sharable(each) && each.left === x) || !blocks(each, x)));
    const around = direct.length && from.row + 1 === to.row ? [] : [-1, 1].map((side) => nearestFree(obstacles, from.x, side));

    const [{ route }] = [...direct, ...shared, ...around]
      .map((x) => this.by({ ...wanted, x }, shared.includes(x)))
      .sort((a, b) => a.cost - b.cost);
    if (route.start === 'side') this.leaving.set(link.back + sideKey(from, route.x), route);
    if (from.row + 1 !== to.row) {
      const lane = { left: route.x, right: route.x, route };
      for (const half of halves) half.push(lane);
    }
    if (route.start === 'side' && route.end !== 'straight' && !this.narrow && !isJunction(from.item)) this.captionBeside(route);
    return route;
  }

  /** The route along a lane, and what it costs. @param {Pick<Routed, 'link' | 'from' | 'to' | 'x'>} lane @param {boolean} isShared */
  by(lane, isShared) {
    const { link, from, to, x } = lane;
    const [out, into] = [this.ground.between(from, x, 1), this.ground.between(to, x, 0)];
    /** @param {Block} block @param {Obstacle[]} inTheWay @returns {Way} */
    const way = (block, inTheWay) => {
      if (!link.back && meets(block, x)) return 'straight';
      return Math.abs(x - block.x) >= block.box.width / 2 + BOX_CLEARANCE && inTheWay.every(({ route }) => route) ? 'side' : 'track';
    };
    const end = way(to, into);
    let start = way(from, out);
    // A second route from one side could not be told from the first, unless each has its caption over its own end.
    const rival = this.leaving.get(link.back + sideKey(from, x));
    if (start === 'side' && rival && !isJunction(from.item) && !(end === 'straight' && rival.end === 'straight')) start = 'track';

    const crossed = [...(start === 'straight' ? [] : out), ...(end === 'straight' ? [] : into)].filter((each) => each.route && each.left !== x);
    // Shortcuts keep to the left and loops to the right, where the choice is otherwise even.
    const isWrongSide = x !== from.x && x !== to.x && (x > from.x) !== link.back;
    const cost = Math.abs(x - from.x) + Math.abs(x - to.x) + COST[start] + COST[end] + crossed.length * COST.crossing
      + (isWrongSide ? COST.wrongSide : 0) + (isShared ? COST.shared : 0);
    return { route: { ...lane, start, end }, cost };
  }

  /** Puts a caption on the line from a side to its lane, or else just beyond the lane, if there is room. @param {Routed} route */
  captionBeside(route) {
    const width = captionWidth(route.link);
    const { from, x } = route;
    const side = Math.sign(x - from.x);
    const halves = this.ground.halves.slice(2 * from.row, 2 * from.row + 2);
    const [beside] = [from.x + side * (from.box.width / 2 + 10), x + side * 4]
      .map((near) => ({ left: Math.min(near, near + side * width), right: Math.max(near, near + side * width) }))
      .filter(({ left, right }) => halves.flat().every((each) => each.right + 3 <= left || each.left - 3 >= right));
    if (!width || !beside) return;
    route.beside = beside;
    for (const half of halves) half.push({ ...beside, clearance: 3 });
  }
}

/**
 * Routes the spine first, and then the shortest links, so that longer ones go round them.
 * @param {Block[][]} rows
 * @param {Link[]} links
 * @param {boolean} narrow
 * @returns {Routed[]}
 */
export function routeLinks(rows, links, narrow) {
  const blockOf = new Map(rows.flat().map((block) => [block.item.id, block]));
  const spine = rows.flat().filter(({ item }) => item.onSpine);
  const nextOnSpine = new Map(spine.map((block, i) => [block, spine[i + 1]]));
  const router = new Router(rows, narrow);
  return links
    .map((link) => {
      const [from, to] = [link.from, link.to].map((id) => /** @type {Block} */ (blockOf.get(id)));
      return { link, from, to, rank: nextOnSpine.get(from) === to ? 0 : Math.abs(to.row - from.row) + Number(link.back) };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ link, from, to }) => router.route(link, from, to));
}
