import { dotted, duration } from '../lib/format.js';
import { html } from '../lib/html.js';
import { attemptWords } from '../lib/step-words.js';
import { attemptsOf, elapsed } from '../lib/times.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';
import { StatusIcon } from '../ui/status-icon.js';

/** A step's attempts. Picking one shows its transcript. @param {{step: Step, shown: Attempt, now: number}} props */
export function Attempts({ step, shown, now }) {
  return html`
    <${Section} title="Attempts">
      <div class="attempts">
        ${attemptsOf(step).map((attempt, i) => html`
          <${Link} class="row" to=${{ agent: attempt === step ? '' : attempt.agent_id, entry: '', mark: '' }} aria-current=${attempt === shown}>
            <${StatusIcon} status=${attempt.status} label="" /><b>Attempt ${i + 1}</b>
            <span class="clip muted" title=${attempt.cause}>${dotted(attemptWords(attempt), attempt.cause?.replace(/^stalled: /, ''))}</span>
            <span class="end">${duration(elapsed(attempt, now))}</span>
          <//>
        `)}
      </div>
    <//>
  `;
}
