// The frames of the flame: a run split by phase, node and agent, and each agent by model or by what its time went to.
import { shortCost, sumCost } from '../lib/dollars.js';
import { duration, exact } from '../lib/format.js';
import { stepName } from '../lib/step-words.js';

/**
 * @typedef {'dollars' | 'time'} Measure
 * @typedef {{key: string, name: string, value: number, figure: string, agents: AgentProfile[], step?: Step, took?: number, rest?: boolean, kind?: string}} Part
 * @typedef {Part & {id: string, level: number, left: number, width: number, parent?: Frame, children: Frame[]}} Frame
 */

export const AGENT_LEVEL = 3;

/** Thinner parts are drawn as one. */
const THINNEST_PX = 5;

/** What an agent's time goes to. @type {[keyof AgentWork, string][]} */
export const TIME_KINDS = [['model_ms', 'Model'], ['tool_ms', 'Tools'], ['stalled_ms', 'Stalled']];

/** @param {AgentProfile[]} agents @param {(agent: AgentProfile) => number} valueOf */
export const sumOf = (agents, valueOf) => agents.reduce((sum, agent) => sum + valueOf(agent), 0);

/** @param {string} key @param {string} name @param {AgentProfile[]} agents @param {Measure} measure @returns {Part} */
function partOf(key, name, agents, measure) {
  if (measure === 'dollars') return { key, name, agents, value: sumOf(agents, (agent) => agent.cost_usd ?? 0), figure: shortCost(sumCost(agents)) };
  const value = sumOf(agents, (agent) => agent.duration_ms);
  return { key, name, agents, value, figure: duration(value) };
}

/** @param {AgentProfile[]} agents @param {Measure} measure @returns {Part[]} */
function lowestParts(agents, measure) {
  if (measure === 'time') {
    return TIME_KINDS.map(([kind, name]) => {
      const value = sumOf(agents, (agent) => agent.work?.[kind] ?? 0);
      return { key: kind, kind, name, agents, value, figure: duration(value) };
    });
  }
  return [...Map.groupBy(agents.flatMap((agent) => agent.models), ({ model }) => model)].map(([model, uses]) => {
    const cost = sumCost(uses);
    return { key: model, name: model.replace(/^.*claude-/, ''), agents, value: cost.cost_usd ?? 0, figure: shortCost(cost) };
  });
}

/** The parts of a frame: phases and nodes in the run's order, and agents with the largest first. @param {Frame} frame @param {Flamed} run */
function partsOf({ level, agents }, { profile, steps, measure }) {
  /** @param {ProfileGroup[]} groups @param {'phase' | 'node'} field */
  const grouped = (groups, field) => {
    const members = Map.groupBy(agents, (agent) => agent[field]);
    return groups.flatMap(({ id, label, agents: count, duration_ms: took }) => {
      const some = members.get(id);
      return some ? { ...partOf(id, label, some, measure), took: some.length === count ? took : undefined } : [];
    });
  };
  if (level === 0) return grouped(profile.phases, 'phase');
  if (level === 1) return grouped(profile.nodes, 'node');
  if (level === AGENT_LEVEL) return lowestParts(agents, measure);
  if (level > AGENT_LEVEL) return [];
  return agents
    .map((agent) => ({ ...partOf(String(agent.step), stepName(steps[agent.step]), [agent], measure), step: steps[agent.step] }))
    .sort((a, b) => b.value - a.value);
}

/** @typedef {{profile: Profile, steps: Step[], measure: Measure}} Flamed */

/**
 * Lays the frames out, each with its place as a share of the whole width.
 * @param {Flamed} run
 * @param {string[]} zoom The keys of the phase and the node that fill the width.
 * @param {number} pixels
 * @returns {Frame[]} Each frame comes before its children.
 */
export function layFrames(run, zoom, pixels) {
  const { profile, measure } = run;
  /** @type {Frame[]} */
  const frames = [];
  /** @param {Frame} frame */
  const lay = (frame) => {
    frames.push(frame);
    let parts = partsOf(frame, run).filter(({ value }) => value > 0);
    const zoomed = frame.width === 1 && parts.find(({ key }) => key === zoom[frame.level]);
    const scale = frame.width / (zoomed ? zoomed.value : Math.max(frame.value, parts.reduce((sum, { value }) => sum + value, 0)));
    /** @param {Part} part */
    const isThin = ({ value }) => value * scale * pixels < THINNEST_PX;
    const thin = frame.level < AGENT_LEVEL ? parts.filter(isThin) : [];
    if (zoomed) {
      parts = [zoomed];
    } else if (thin.length > 1) {
      const name = `${exact(thin.length)} ${thin.length < parts.length ? 'more ' : ''}${['phases', 'nodes', 'agents'][frame.level]}`;
      parts = [...parts.filter((part) => !isThin(part)), { ...partOf('\n', name, thin.flatMap(({ agents }) => agents), measure), rest: true }];
    }
    let { left } = frame;
    for (const part of parts) {
      const width = zoomed ? 1 : part.value * scale;
      const child = { ...part, id: `${frame.id}\t${part.key}`, level: frame.level + 1, left, width, parent: frame, children: [] };
      frame.children.push(child);
      left += child.width;
      lay(child);
    }
  };
  lay({ ...partOf('', 'Whole run', profile.agents, measure), took: profile.duration_ms, id: '', level: 0, left: 0, width: 1, children: [] });
  return frames;
}

/** The keys that zoom to a frame. @param {Frame} frame @returns {string[]} */
export const zoomOf = (frame) => (frame.parent ? [...zoomOf(frame.parent), frame.key] : []);
