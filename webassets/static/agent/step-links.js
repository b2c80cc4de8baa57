import { exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { toStep } from '../state/route.js';
import { Link } from '../ui/link.js';

const MOST_LINKS = 3;

/** The rounds of a loop mostly share one label. @param {Step} step */
const nameWithRound = (step) => (step.round > 1 ? `${stepName(step)} (round ${step.round})` : stepName(step));

/** Links to the first few of some steps, and the number of the others. @param {{run: Run, indexes: number[]}} props */
export function StepLinks({ run, indexes }) {
  const steps = indexes.slice(0, MOST_LINKS).flatMap((index) => run.steps[index] ?? []);
  const others = indexes.length - steps.length;
  return [
    ...steps.map((step, i) => html`${i > 0 && ', '}<${Link} to=${toStep(step.index)}>${nameWithRound(step)}<//>`),
    others > 0 && ` and ${exact(others)} more`,
  ];
}
