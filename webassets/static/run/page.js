import { Drawer } from '../agent/drawer.js';
import { heldSteps } from '../controls/actions.js';
import { ControlKeys } from '../controls/keys.js';
import { CostView } from '../cost/view.js';
import { FilesView } from '../files/view.js';
import { GraphView } from '../graph/view.js';
import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { neighbour } from '../lib/lists.js';
import { useStore } from '../lib/store.js';
import { RehearsalBanner } from '../rehearsal/banner.js';
import { NoRoute } from '../rehearsal/no-route.js';
import { useSteadyRehearsal } from '../rehearsal/steady.js';
import { serverNow } from '../state/connection.js';
import { useMoment } from '../state/past.js';
import { navigate, NO_DRAWER, route, toStep } from '../state/route.js';
import { Scrubber } from '../steps/scrubber.js';
import { listedSteps } from '../steps/selection.js';
import { StepTable } from '../steps/table.js';
import { Timeline } from '../steps/timeline.js';
import { Attention } from './attention.js';
import { RunHeader } from './header.js';
import { ResultsView } from './outcome.js';
import { ScriptView } from './script.js';
import { Tabs, viewsOf } from './tabs.js';

/** @type {Record<string, (props: {run: Run, place: Route}) => Children>} */
const VIEWS = { '': GraphView, timeline: Timeline, steps: StepTable, cost: CostView, result: ResultsView, files: FilesView, script: ScriptView };

/** @param {{run: Run}} props */
export function RunPage({ run: latest }) {
  const run = useSteadyRehearsal(latest);
  const { rehearsal } = run;
  const place = useStore(route);
  // A node's table of results is a page of the Results tab.
  const tab = place.view === 'results' ? 'result' : place.view;
  const view = viewsOf(run).some(({ id }) => id === tab) ? tab : '';
  const lacksRoute = rehearsal && rehearsal.state !== 'finished' && (view === 'steps' || view === 'result');
  const replayable = !rehearsal && run.steps.length > 0 && (view === '' || view === 'timeline' || view === 'script');
  const { shown, error } = useMoment(run, replayable ? Number(place.at) || 0 : 0, place.slice);
  // Whatever moment is shown, agents that are held now need their answer.
  const needsAttention = shown !== run && heldSteps(run).length ? run : shown;

  /** @param {1 | -1} direction */
  const move = (direction) => {
    const steps = listedSteps(run, place, serverNow());
    const step = neighbour(steps, steps.findIndex(({ index }) => String(index) === place.step), direction);
    if (step) navigate(toStep(step.index));
  };
  useKeys({ j: () => move(1), k: () => move(-1), Escape: () => navigate(NO_DRAWER) });

  return html`
    <${RunHeader} run=${shown} />
    <div class="workspace" data-rehearsed=${rehearsal ? '' : undefined}>
      <div class="centre">
        ${rehearsal && html`<${RehearsalBanner} run=${run} rehearsal=${rehearsal} />`}
        <${Attention} run=${needsAttention} openStep=${place.step} />
        <${Tabs} run=${run} view=${view} />
        <div class="view" data-view=${view || 'graph'}>
          ${view === 'timeline' && place.at && html`<${GraphView} run=${shown} place=${place} inset />`}
          ${lacksRoute ? html`<${NoRoute} rehearsal=${rehearsal} />` : html`<${VIEWS[view]} run=${view === 'timeline' ? run : shown} place=${place} />`}
        </div>
        ${replayable && html`<${Scrubber} run=${run} at=${Number(place.at)} slice=${place.slice} error=${error} />`}
      </div>
      ${(place.step || place.agent || place.node) && html`<${Drawer} run=${shown} place=${place} />`}
    </div>
    <${ControlKeys} run=${run} place=${place} />
  `;
}
