import { whichPrices, whyCostAtLeast } from '../lib/dollars.js';
import { useThrottled } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { isUseUnknown } from '../lib/tokens.js';
import { criticalPathNote, useProfile } from '../state/profile.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Empty } from '../ui/empty.js';
import { Pending } from '../ui/pending.js';
import { AgentTable } from './agent-table.js';
import { ProfileFindings } from './findings.js';
import { Flame } from './flame.js';
import { GroupTables } from './group-tables.js';
import { Totals } from './totals.js';

/** Why a run has only its time to show, or nothing. @param {Run} run */
function whyNoUse(run) {
  if (run.source === 'posted') return 'No tokens to count: posted events carry none.';
  return isUseUnknown(run) ? "Tokens unknown: Claude Code's files do not record this run's use." : '';
}

/** What the figures rest on. @param {Run} run @param {Profile} profile @param {string} noUse */
function notes(run, profile, noUse) {
  if (noUse) return [criticalPathNote(profile)];
  const whyAtLeast = whyCostAtLeast(run);
  return [criticalPathNote(profile), whichPrices(run), whyAtLeast && `≥ means at least. ${whyAtLeast} Shares are of what is known.`];
}

/** Where the dollars and the time went, under what to change. @param {{run: Run}} props */
export function CostView({ run }) {
  const { data, error } = useProfile(run);
  const steps = useThrottled(run.steps, 500);
  const [marked, mark] = useState(/** @type {number[]} */ ([]));
  // A profile can be ahead of the steps that the page has.
  const profile = useMemo(() => data && { ...data, agents: data.agents.slice(0, steps.length) }, [data, steps.length]);
  if (!run.steps.length) {
    return html`<${Empty} state="no-cost" icon="tokens" title="Nothing spent"><p>No agent has started.</p><//>`;
  }
  const noUse = whyNoUse(run);
  return html`
    <div class="document wide cost" tabindex="0" role="group" aria-label="Cost">
      ${noUse ? html`<p class="note" data-state="no-tokens">${noUse}</p>` : run.tokens && html`<${Totals} run=${run} kinds=${profile?.kinds} />`}
      ${error && html`<${Pending} what="the profile" error=${error} />`}
      ${profile ? html`
        <${ProfileFindings} run=${run} profile=${profile} onMark=${mark} />
        <${Flame} profile=${profile} steps=${steps} marked=${marked} first=${run.unpriced ? 'time' : 'dollars'} />
        <${AgentTable} profile=${profile} steps=${steps} />
        <${GroupTables} run=${run} profile=${profile} steps=${steps} />
        <p class="note">
          ${notes(run, profile, noUse).filter(Boolean).join(' ')}
        </p>
      ` : !error && html`<${Pending} what="the profile" />`}
    </div>
  `;
}
