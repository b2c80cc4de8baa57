import { heldSteps } from '../controls/actions.js';
import { HeldRows } from '../controls/held-rows.js';
import { plural } from '../lib/format.js';
import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { endedOnBadVerdict, runLook, runWords } from '../lib/status.js';
import { navigate, toStep, toSteps } from '../state/route.js';
import { useMemo } from '../third_party/preact.js';
import { AttentionRow } from '../ui/attention-row.js';
import { Link } from '../ui/link.js';
import { ConcernRow } from './concern-row.js';
import { concernsOf, queuedStops } from './concerns.js';

/** What needs a look, above every view. It takes no room when nothing does. @param {{run: Run, openStep: string}} props */
export function Attention({ run, openStep }) {
  const held = useMemo(() => heldSteps(run), [run.steps]);
  const concerns = useMemo(() => [...concernsOf(run.steps), ...queuedStops(run)], [run.steps, run.actions]);
  useKeys({
    n() {
      const steps = [...new Set([...held, ...concerns.flatMap((concern) => concern.steps)])];
      const next = steps[(steps.findIndex(({ index }) => String(index) === openStep) + 1) % steps.length];
      if (next) navigate(toStep(next.index));
    },
  });

  const resumable = run.status === 'failed' || run.status === 'stopped' || run.status === 'interrupted';
  const endedBadly = resumable || endedOnBadVerdict(run);
  const leftOpen = run.status === 'completed' && Boolean(run.counts.interrupted);
  const problems = run.problems ?? [];
  if (!held.length && !concerns.length && !endedBadly && !leftOpen && !run.waiting && !problems.length) return null;
  return html`
    <section class="attention" aria-label="Needs attention">
      <ul tabindex="0" aria-label="Needs attention">
        <${HeldRows} run=${run} held=${held} openStep=${openStep} />
        ${run.waiting && html`
          <${AttentionRow} kind="run-waiting" look="waiting" title="Waiting for you" reason=${run.waiting}>
            <span class="muted">Answer it in Claude Code</span>
          <//>
        `}
        ${endedBadly && html`
          <${AttentionRow} kind="ended" look=${runLook(run)} title="Run" reason=${run.cause || runWords(run).toLowerCase()}>
            <${Link} class="chip" to=${{ view: 'result' }}>${resumable && run.source === 'claude' ? 'Details and resume' : 'See the result'}<//>
          <//>
        `}
        ${leftOpen && html`
          <${AttentionRow} kind="interrupted" look="interrupted" title=${`${plural(run.counts.interrupted ?? 0, 'agent')} did not finish`}
            reason="Still at work when the run ended">
            <${Link} class="chip" to=${toSteps({ status: 'interrupted' })}>See all<//>
          <//>
        `}
        ${concerns.map((concern) => html`<${ConcernRow} key=${concern.key} concern=${concern} openStep=${openStep} />`)}
        ${problems.map((problem) => html`<${AttentionRow} kind="problem" look="skipped" title="Not read" reason=${problem} />`)}
      </ul>
    </section>
  `;
}
