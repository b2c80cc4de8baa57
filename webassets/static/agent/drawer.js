import { useElement } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { attemptsOf } from '../lib/times.js';
import { useLayoutEffect } from '../third_party/preact.js';
import { AgentPanel } from './agent-panel.js';
import { DrawerHead, drawerIsWide } from './drawer-head.js';
import { NodePanel } from './node-panel.js';
import { RehearsedStepPanel } from './rehearsed-panel.js';

/** The step or the node that the address names. It takes the focus, and gives it back. @param {{run: Run, place: Route}} props */
export function Drawer({ run, place }) {
  const element = useElement();
  const wide = useStore(drawerIsWide);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    return () => opener instanceof HTMLElement && opener.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => element.current.focus({ preventScroll: true }), [place.step, place.node]);

  const hasAgent = (/** @type {Step} */ some) => place.agent && attemptsOf(some).some(({ agent_id: id }) => id === place.agent);
  const step = place.step ? run.steps[Number(place.step)] : run.steps.find(hasAgent);
  const node = run.graph.nodes.find(({ id }) => id === place.node);
  let body = html`<${DrawerHead} status="skipped" title="Not in this run" /><p class="note">Close this and pick another from the graph.</p>`;
  if (run.at) body = html`<${DrawerHead} status="pending" title="Not started yet" /><p class="note">This agent had not started at this moment.</p>`;
  const StepPanel = run.rehearsal ? RehearsedStepPanel : AgentPanel;
  if (step) body = html`<${StepPanel} key=${step.index} run=${run} step=${step} place=${place} />`;
  else if (node) body = html`<${NodePanel} key=${node.id} run=${run} nodeId=${node.id} place=${place} />`;
  return html`
    <aside class="drawer" data-wide=${wide} ref=${element} tabindex="-1" aria-label=${place.step || place.agent ? 'Agent' : 'Node'}>${body}</aside>
  `;
}
