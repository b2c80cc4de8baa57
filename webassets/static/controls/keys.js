import { useKeys } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useStore } from '../lib/store.js';
import { useLayoutEffect } from '../third_party/preact.js';
import { useCanControl } from './act.js';
import { heldSteps, isAnswerable } from './actions.js';
import { isSteerable, isStoppable } from './agent-controls.js';
import { ask, question, QuestionDialog } from './question.js';
import { useNoteArrivals } from './sent-notes.js';

/** The open question, and the keys that ask one. No single key approves or ends an agent. @param {{run: Run, place: Route}} props */
export function ControlKeys({ run, place }) {
  const asked = useStore(question);
  useLayoutEffect(() => () => question.set(null), []);
  useNoteArrivals(run);
  const step = place.step ? run.steps[Number(place.step)] : undefined;

  /** Answers for the open agent, the open node, or else the first that is held. @param {'approve' | 'refuse'} kind */
  const answer = (kind) => {
    const held = heldSteps(run).filter(isAnswerable);
    let steps = held.slice(0, 1);
    if (step) steps = held.filter((other) => other === step);
    else if (place.node) steps = held.filter((other) => other.held && other.node === place.node);
    if (steps.length) ask(kind, steps, !step && place.node ? { node: place.node } : {});
  };
  const end = () => (step && isStoppable(step) && isSteerable(run, step) ? ask('stop', [step]) : answer('refuse'));
  useKeys(useCanControl(run) ? { a: () => answer('approve'), x: end } : {});

  // A question stays up when the run ends under it, so that its answer gets a reason and its text is not swept away.
  return asked && html`<${QuestionDialog} key=${asked} run=${run} asked=${asked} />`;
}
