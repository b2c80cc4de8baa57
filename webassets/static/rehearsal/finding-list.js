import { html } from '../lib/html.js';
import { toLine, toNode } from '../state/route.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { StatusIcon } from '../ui/status-icon.js';
import { Message } from './message.js';
import { findingLook, findingTitle } from './words.js';

/** A fatal finding has a shape of its own, so that colour is not the only sign. @param {{finding: RehearsalFinding}} props */
export function FindingIcon({ finding }) {
  return finding.fatal ? html`<${StatusIcon} status="error" label="" />` : html`<${Icon} name="warning" />`;
}

/** The page has no child workflow's text to link to. @param {{at: ScriptLine, words: string}} props */
function LineLink({ at, words }) {
  if (!at.line) return null;
  return at.script
    ? html`<span class="muted clip" title=${at.script}>${words} ${at.line} of ${at.script}</span>`
    : html`<${Link} class="chip" to=${toLine(at.line)}>${words} ${at.line}<//>`;
}

/** @param {{node: GraphNode}} props */
const NodeLink = ({ node }) => html`
  <${Link} class="chip" to=${{ ...toNode(node.id), view: '' }} title=${node.label}><${Icon} name="flow" /><span class="clip">${node.label}</span><//>
`;

/**
 * Findings, each with links to its lines and to its node among `nodes`. Of those that are mended alike, only the first is
 * spelled out. The others are links to their nodes, whose drawers have them in full.
 * @param {{findings: RehearsalFinding[], nodes?: GraphNode[]}} props
 */
export function FindingList({ findings, nodes }) {
  if (!findings.length) return null;
  /** @param {RehearsalFinding} finding */
  const nodeOf = (finding) => nodes?.find(({ id }) => id === finding.node);
  const groups = Map.groupBy(findings, (finding) => (finding.mend && nodeOf(finding) ? `${finding.code} ${finding.fatal} ${finding.mend}` : finding));
  return html`
    <ul class="finding-list" aria-label="Findings" tabindex="0">
      ${[...groups.values()].map(([finding, ...alike]) => {
        const { message, mend = '' } = finding;
        const node = nodeOf(finding);
        return html`
          <li data-finding=${finding.code} data-look=${findingLook(finding)}>
            <${FindingIcon} finding=${finding} />
            <div class="finding-line">
              <b title=${finding.code}>${findingTitle(finding)}</b>
              ${node && html`<${NodeLink} node=${node} />`}
              <${LineLink} at=${finding} words="Line" />
              ${finding.effect && html`<${LineLink} at=${finding.effect} words="Shows at line" />`}
            </div>
            <p>
              <${Message} text=${message.slice(0, message.length - mend.length)} />
              <span class="finding-mend"><${Message} text=${mend} /></span>
            </p>
            ${alike.length > 0 && html`
              <div class="finding-line" data-alike>
                <span class="muted">${alike.length} more like it:</span>
                ${[...new Set(alike.map(nodeOf))].map((other) => html`<${NodeLink} node=${other} />`)}
              </div>
            `}
          </li>
        `;
      })}
    </ul>
  `;
}
