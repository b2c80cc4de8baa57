import { shortCost } from '../lib/dollars.js';
import { duration, exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { toLine, toStep } from '../state/route.js';
import { useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';

/** @typedef {(steps: number[]) => void} OnMark */

const FIRST_LINKS = 3;
const MOST_LINKS = 60;

/** What to change, the dearest first. Pointing at a finding marks its agents. @param {{run: Run, profile: Profile, onMark: OnMark}} props */
export function ProfileFindings({ run, profile: { findings }, onMark }) {
  const none = run.status === 'running' ? 'No findings so far.' : 'No findings.';
  /** A finding stays open while its figures and its rank change. @param {ProfileFinding} finding */
  const keyOf = (finding) => {
    const alike = findings.filter(({ code, line }) => code === finding.code && line === finding.line);
    return `${finding.code} ${finding.line} ${alike.indexOf(finding)}`;
  };
  return html`
    <${Section} title="Findings">
      ${findings.length ? html`
        <ul class="waste">
          ${findings.map((finding, i) => html`<${FindingItem} key=${keyOf(finding)} run=${run} finding=${finding} first=${i === 0} onMark=${onMark} />`)}
        </ul>
      ` : html`<p class="note" data-state="no-findings">${none}</p>`}
    <//>
  `;
}

/** @param {{run: Run, finding: ProfileFinding, first: boolean, onMark: OnMark}} props */
function FindingItem({ run, finding, first, onMark }) {
  const [open, setOpen] = useState(first);
  const [links, setLinks] = useState(FIRST_LINKS);
  const steps = finding.steps.flatMap((index) => run.steps[index] ?? []);
  const rest = steps.length - links;
  const [mark, unmark] = [() => onMark(finding.steps), () => onMark([])];
  return html`
    <li data-code=${finding.code} onPointerEnter=${mark} onPointerLeave=${unmark} onfocusin=${mark} onfocusout=${unmark}>
      <button class="waste-head" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <b class="waste-cost">${finding.duration_ms ? duration(finding.duration_ms) : shortCost(finding)}</b>
        <span class="waste-message">${finding.message}</span>
        <${Icon} name=${open ? 'down' : 'right'} />
      </button>
      <div class="waste-body" hidden=${!open}>
        <ul class="muted">${finding.evidence.map((evidence) => html`<li>${evidence}</li>`)}</ul>
        ${finding.example && html`<code class="clip muted" title=${finding.example}>${finding.example}</code>`}
        <p><b>What to change.</b> ${finding.advice}</p>
        <div class="waste-links">
          ${finding.line > 0 && html`<${Link} class="chip" to=${toLine(finding.line)}><${Icon} name="code" />Line ${finding.line}<//>`}
          ${steps.slice(0, links).map((step) => html`
            <${Link} key=${step.index} class="chip" to=${toStep(step.index)} title=${step.label}><span class="clip">${stepName(step)}</span><//>
          `)}
          ${rest > 0 && html`<button class="text-button" onClick=${() => setLinks(links + MOST_LINKS)}>${exact(rest)} more</button>`}
        </div>
      </div>
    </li>
  `;
}
