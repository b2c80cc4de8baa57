import { childWorkflowOf } from '../graph/nodes.js';
import { html } from '../lib/html.js';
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
  if (!node.line) return null;
  if (child) return html`<${Section} title="Script"><p class="note">Line ${node.line} of the child workflow ${child}.</p><//>`;

  const throughHelper = Boolean(node.call_line) && node.call_line !== node.line;
  /** @type {[title: string, line: number][]} */
  const places = throughHelper ? [['Script', node.call_line ?? 0], ['In the helper', node.line]] : [['Script', node.line]];
  return places.map(([title, line]) => html`
    <${Section} title=${title} actions=${html`<${Link} to=${toLine(line)}>Line ${line}<//>`}>
      ${data
        ? html`<${Excerpt} script=${data.script} line=${line} before=${throughHelper ? 0 : 1} after=${throughHelper ? 1 : 3} />`
        : html`<${Pending} what="the script" error=${error} />`}
    <//>
  `);
}
