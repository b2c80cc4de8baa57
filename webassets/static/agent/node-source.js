import { childWorkflowOf } from '../graph/nodes.js';
import { html } from '../lib/html.js';
import { hasOwnLines } from '../lib/lines.js';
import { useDetails } from '../state/resource.js';
import { toLine } from '../state/route.js';
import { Excerpt } from '../ui/excerpt.js';
import { Link } from '../ui/link.js';
import { Pending } from '../ui/pending.js';
import { Section } from '../ui/section.js';

/** A node's call in the script; for one inside a helper, also the line that called the helper. @param {{run: Run, node: GraphNode}} props */
export function NodeSource({ run, node }) {
  const { data, error } = useDetails(run);
  const child = childWorkflowOf(node, run.graph);
  const { line: own, call_line: caller } = hasOwnLines(run) ? node : { line: run.steps.find((step) => step.node === node.id && step.line)?.line, call_line: 0 };
  if (!own) return null;

  const throughHelper = Boolean(caller) && caller !== own;
  /** @type {[title: string, line: number][]} */
  const places = throughHelper ? [['Script', caller ?? 0], ['In the helper', own]] : [[child ? `The call of ${child}` : 'Script', own]];
  return places.map(([title, line]) => html`
    <${Section} title=${title} actions=${html`<${Link} to=${toLine(line)}>Line ${line}<//>`}>
      ${data
        ? html`<${Excerpt} script=${data.script} line=${line} before=${throughHelper ? 0 : 1} after=${throughHelper ? 1 : 3} />`
        : html`<${Pending} what="the script" error=${error} />`}
    <//>
  `);
}
