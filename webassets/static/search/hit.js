import { dotted, timeOfDay } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { current } from '../state/current.js';
import { notePicked } from '../state/launches.js';
import { uncoverRun } from '../state/panels.js';
import { NO_DRAWER, toRun, toStep } from '../state/route.js';
import { Link } from '../ui/link.js';
import { findMark, marked } from '../ui/marked-text.js';

/** A hit shows about this many characters before its match, so that the match is in sight in a narrow list. */
const LEAD_IN = 24;

/** @type {Record<string, string>} */
const KIND_WORDS = { prompt: 'Prompt', user: 'Told', text: 'Said', thinking: 'Thought', tool_result: 'Output', error: 'Error', result: 'Result' };

/** @param {Hit} hit */
function kindOf({ kind, tool, is_error: isError }) {
  if (kind === 'tool_call') return tool === 'StructuredOutput' ? KIND_WORDS.result : tool;
  return isError ? KIND_WORDS.error : KIND_WORDS[kind];
}

/** @param {Hit} hit */
const isInOpenRun = (hit) => hit.run === current.get().run?.id;

/** @param {Hit} hit */
export const whoHad = ({ label = '', step }) => (step === undefined ? 'The run' : stepName(/** @type {Step} */ ({ label, index: step })));

/** A link that opens a hit's entry, unfolded and marked. @param {{hit: Hit, text: string, children: Children}} props */
export function HitLink({ hit, text, children, ...attributes }) {
  const inRun = hit.step === undefined
    ? { ...NO_DRAWER, view: 'result' }
    : { ...toStep(hit.step), agent: hit.entry && hit.agent_id, entry: hit.entry };
  const to = { ...(!isInOpenRun(hit) && toRun(hit.run)), ...inRun, mark: text };
  const onFollow = () => {
    if (!isInOpenRun(hit)) notePicked(hit.run);
    uncoverRun();
  };
  return html`<${Link} to=${to} onFollow=${onFollow} ...${attributes}>${children}<//>`;
}

/** @param {{hit: Hit, text: string, place: Route}} props */
export function HitRow({ hit, text, place }) {
  const from = findMark(hit.text, text) - LEAD_IN;
  const isOpen = isInOpenRun(hit) && place.step === String(hit.step) && hit.entry === place.entry && (!hit.entry || hit.agent_id === place.agent);
  return html`
    <li>
      <${HitLink} class="hit" hit=${hit} text=${text} aria-current=${isOpen || undefined}>
        <span class="hit-head">
          <b class="clip" title=${whoHad(hit)}>${whoHad(hit)}</b><span class="muted end">${dotted(kindOf(hit), timeOfDay(hit.at))}</span>
        </span>
        <span class="hit-text">${marked(from > 1 ? `…${hit.text.slice(from).toWellFormed()}` : hit.text, text)}</span>
      <//>
    </li>
  `;
}
