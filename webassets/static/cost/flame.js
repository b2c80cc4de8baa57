import { dotted, duration, percent, plural } from '../lib/format.js';
import { useElement, useSize } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { attemptsWords } from '../lib/step-words.js';
import { navigate, toStep } from '../state/route.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Section } from '../ui/section.js';
import { AGENT_LEVEL, layFrames, sumOf, zoomOf } from './frames.js';

/** @typedef {import('./frames.js').Frame} Frame */
/** @typedef {import('./frames.js').Measure} Measure */

/** @type {[Measure, string][]} */
const MEASURES = [['dollars', 'Dollars'], ['time', 'Time']];

/** From these widths on, a frame has room for its name and figure, and for how long it took as well. */
const FIGURE_PX = 120;
const TOOK_PX = 300;

const LETTER_PX = 7.8;
const PADDING_PX = 9;

/** The statuses that tint an agent's frame. */
const TINTED = ['running', 'waiting', 'fail', 'error'];

/** The frame that an arrow key leads to. @param {Frame[]} frames @param {Frame} from @param {string} key */
function frameToward(frames, from, key) {
  const row = frames.filter(({ level }) => level === from.level);
  return { ArrowUp: from.parent, ArrowDown: from.children[0], ArrowLeft: row[row.indexOf(from) - 1], ArrowRight: row[row.indexOf(from) + 1] }[key];
}

/** @param {Frame} frame @param {number} pixels @param {Measure} measure */
function frameText({ name, figure, step, took, agents }, pixels, measure) {
  if (pixels < FIGURE_PX) {
    // The first letters of a fan-out's names are all the same, and a word that is cut short is only noise.
    const word = step ? figure : name;
    return pixels >= LETTER_PX * word.length + PADDING_PX ? html`<span class="clip">${word}</span>` : null;
  }
  const sideBySide = took && agents.length > 1 && measure === 'time' && pixels >= TOOK_PX;
  return html`<span class="clip">${name}</span><b>${figure}</b>${sideBySide && html`<span class="took">of work, in ${duration(took)}</span>`}`;
}

/** @param {Frame} frame @param {Frame} whole @param {Measure} measure */
function describe(frame, whole, measure) {
  const isGroup = frame.level <= AGENT_LEVEL && !frame.step;
  return dotted(
    measure === 'time' && isGroup ? `${frame.figure} of agent time` : frame.figure,
    frame !== whole && `${((100 * frame.value) / whole.value).toFixed(1)}% of the run`,
    isGroup && plural(frame.agents.length, 'agent'),
    frame.took && `at work for ${duration(frame.took)}`,
    frame.step && attemptsWords(frame.step),
  );
}

/**
 * The run as a flame graph that hangs from its total: phases, nodes, agents, and under each agent its models or its time.
 * It is one stop for Tab, and arrows move within it.
 * @param {{profile: Profile, steps: Step[], marked: number[], first: Measure}} props `first` is the measure until one is chosen.
 */
export function Flame({ profile, steps, marked, first }) {
  const [chosen, choose] = useState(/** @type {Measure | null} */ (null));
  const [zoom, setZoom] = useState(/** @type {string[]} */ ([]));
  const [pointedId, point] = useState('');
  const track = useElement();
  const { width: pixels } = useSize(track);
  const measure = profile.cost_usd ? chosen ?? first : 'time';
  const frames = useMemo(() => layFrames({ profile, steps, measure }, zoom, pixels), [profile, steps, measure, zoom, pixels]);
  const pointed = frames.find(({ id }) => id === pointedId) ?? frames[0];
  const markedSteps = useMemo(() => new Set(marked), [marked]);
  const critical = useMemo(() => new Set(profile.critical_path), [profile]);

  /** @param {Frame} frame */
  const open = (frame) => {
    const step = frame.step ?? frame.parent?.step;
    if (step) navigate(toStep(step.index));
    else if (frame.level < AGENT_LEVEL && !frame.rest) setZoom(zoomOf(frame));
    else if (frame.parent) open(frame.parent);
  };
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    if (event.key === 'Enter' || event.key === ' ') open(pointed);
    else if (event.key.startsWith('Arrow')) point((frameToward(frames, pointed, event.key) ?? pointed).id);
    else return;
    event.preventDefault();
  };
  /** The share of a frame's dollars that went into stalls. @param {Frame} frame */
  const stalledShare = ({ level, agents, value }) => (
    measure === 'dollars' && level <= AGENT_LEVEL ? sumOf(agents, (agent) => agent.stalled_usd ?? 0) / value : 0
  );
  const hasStalls = profile.agents.some((agent) => agent.stalled_usd || agent.work?.stalled_ms);

  const measures = Boolean(profile.cost_usd) && html`
    <span class="switch" role="group" aria-label="Measure">
      ${MEASURES.map(([id, label]) => html`<button aria-pressed=${id === measure} onClick=${() => choose(id)}>${label}</button>`)}
    </span>
  `;
  return html`
    <${Section} title=${measure === 'dollars' ? 'Where the dollars went' : `Where the agents' time went`} actions=${measures}>
      <div class="flame">
        <div class="flame-levels muted" aria-hidden="true">
          ${['Run', 'Phase', 'Node', 'Agent', measure === 'dollars' ? 'Model' : 'Spent in'].map((level) => html`<span>${level}</span>`)}
        </div>
        <div class="flame-frames" ref=${track} tabindex="0" role="application" onKeyDown=${onKeyDown} onPointerLeave=${() => point('')}
          aria-label="Flame graph. Arrows move between its parts, and Enter zooms in or opens an agent.">
          ${pixels > 0 && frames[0].value > 0 && frames.map((frame) => html`
            <div key=${frame.id} class="frame" aria-hidden="true" data-level=${frame.level} data-kind=${frame.kind} data-rest=${frame.rest}
              data-look=${frame.step && TINTED.includes(frame.step.status) ? frame.step.status : undefined}
              data-critical=${frame.step && critical.has(frame.step.index) ? '' : undefined} data-pointed=${frame === pointed ? '' : undefined}
              data-dim=${marked.length && !frame.agents.some(({ step }) => markedSteps.has(step)) ? '' : undefined}
              style=${{ left: percent(frame.left), width: percent(frame.width), '--level': frame.level, '--stalled': percent(stalledShare(frame)) }}
              onPointerEnter=${() => point(frame.id)} onClick=${() => open(frame)}>
              ${frameText(frame, frame.width * pixels, measure)}
            </div>
          `)}
        </div>
        <p class="flame-caption">
          <span class="flame-pointed" role="status">
            <b class="clip">${pointed.name}</b> <span class="muted clip">${describe(pointed, frames[0], measure)}</span>
          </span>
          ${zoom.length > 0 && html`<button class="text-button" onClick=${() => setZoom([])}>Zoom out</button>`}
          ${hasStalls && html`<span class="key" data-key="stalled">Stalled</span>`}
          <span class="key" data-key="critical">Critical path${profile.critical_path_inferred && ', inferred'}</span>
        </p>
      </div>
    <//>
  `;
}
