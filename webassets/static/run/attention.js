import { heldSteps } from '../controls/actions.js';
import { CapRow, isAtCap } from '../controls/cap.js';
import { HeldRows } from '../controls/held-rows.js';
import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { navigate, toStep } from '../state/route.js';
import { useMemo } from '../third_party/preact.js';
import { AttentionRow } from '../ui/attention-row.js';
import { runRows } from './run-rows.js';
import { StepGroupRow } from './step-group-row.js';
import { groupsOf, queuedStops } from './step-groups.js';

/** What needs a look, above every view. It takes no room when nothing does. @param {{run: Run, openStep: string}} props */
export function Attention({ run, openStep }) {
  const held = useMemo(() => heldSteps(run), [run.steps]);
  const groups = useMemo(() => [...groupsOf(run.steps), ...queuedStops(run)], [run.steps, run.actions]);
  useKeys({
    n() {
      const steps = [...new Set([...held, ...run.steps.filter((step) => step.hold?.at_cap), ...groups.flatMap((group) => group.steps)])];
      const next = steps[(steps.findIndex(({ index }) => String(index) === openStep) + 1) % steps.length];
      if (next) navigate(toStep(next.index));
    },
  });

  const ofRun = runRows(run);
  const problems = [...(run.problems ?? []), ...(run.prices?.problem ? [run.prices.problem] : [])];
  if (!isAtCap(run) && !held.length && !groups.length && !ofRun.length && !problems.length) return null;
  return html`
    <section class="attention" aria-label="Needs attention">
      <ul tabindex="0" aria-label="Needs attention">
        ${isAtCap(run) && html`<${CapRow} run=${run} cap=${run.cap} />`}
        <${HeldRows} run=${run} held=${held} openStep=${openStep} />
        ${ofRun}
        ${groups.map((group) => html`<${StepGroupRow} key=${group.key} group=${group} openStep=${openStep} />`)}
        ${problems.map((problem) => html`<${AttentionRow} kind="problem" look="skipped" title="Warning" reason=${problem} />`)}
      </ul>
    </section>
  `;
}
