import { dotted, plural } from '../lib/format.js';
import { boxStyle, html } from '../lib/html.js';
import { countAll, isOpen, STATUS_WORDS } from '../lib/status.js';
import { FindingIcon } from '../rehearsal/finding-list.js';
import { findingsAt, findingTitle, nodeLook } from '../rehearsal/words.js';
import { Icon } from '../ui/icon.js';
import { StatusCounts } from '../ui/status-counts.js';
import { StatusIcon } from '../ui/status-icon.js';
import { idsIn } from './chart.js';
import { urgency } from './folding.js';
import { hasSteps } from './nodes.js';

/** A fold has the first of these that one of its calls has, so it is finished only when all are. @type {Status[]} */
const FOLD_ORDER = ['waiting', 'retry', 'running', 'error', 'fail', 'interrupted', 'rehearsed', 'pending', 'done', 'pass', 'skipped'];
/** A progress bar has a piece for each call up to this many, and beyond that for each stretch of calls with one status. */
const MOST_PIECES = 16;

/** The nodes of a fold that agents run at. @param {Graph} graph @param {Fold} fold @param {Map<string, GraphNode>} nodes */
export const callsIn = (graph, fold, nodes) => idsIn(graph, fold).flatMap((id) => nodes.get(id) ?? []).filter(hasSteps);

/** @param {GraphNode[]} calls */
const foldStatus = (calls) => FOLD_ORDER.find((status) => calls.some((call) => call.status === status)) ?? 'pending';

/** The call of a fold that most needs a look. @param {GraphNode[]} calls @param {Rehearsal} [rehearsal] */
function mostUrgent(calls, rehearsal) {
  return calls.filter((call) => urgency(call, rehearsal)).sort((a, b) => urgency(b, rehearsal) - urgency(a, rehearsal)).at(0);
}

/** The status whose colour a fold takes: that of its worst finding, else its own. @param {GraphNode[]} calls @param {Rehearsal} [rehearsal] */
export function foldLook(calls, rehearsal) {
  const marked = mostUrgent(calls.filter(({ id }) => findingsAt(rehearsal, id).length), rehearsal);
  return marked ? nodeLook(marked, rehearsal) : foldStatus(calls);
}

/** The steps of all calls by status. A call that went wrong or waits counts even where no step of it says so. @param {GraphNode[]} calls */
function countsOf(calls) {
  /** @type {Record<string, number>} */
  const sum = {};
  for (const { counts, status } of calls) {
    const isTrouble = ['waiting', 'error', 'fail', 'interrupted'].includes(status);
    const own = { ...(isTrouble && { [status]: 1 }), ...counts };
    for (const [key, n] of Object.entries(own)) sum[key] = (sum[key] ?? 0) + n;
  }
  return sum;
}

/** @param {{calls: GraphNode[], rehearsal?: Rehearsal}} props */
function Progress({ calls, rehearsal }) {
  /** @type {{look: string, count: number}[]} */
  const pieces = [];
  for (const call of calls) {
    const [look, last] = [nodeLook(call, rehearsal), pieces.at(-1)];
    if (calls.length > MOST_PIECES && last?.look === look) last.count++;
    else pieces.push({ look, count: 1 });
  }
  return html`
    <span class="fold-progress" aria-hidden="true">${pieces.map(({ look, count }) => html`<i data-look=${look} style=${{ flexGrow: count }}></i>`)}</span>
  `;
}

/**
 * A closed fold: its status, how far it is, and whatever in it needs a look.
 * @param {{fold: Fold, calls: GraphNode[], box: import('./sizes.js').NodeBox, rehearsal?: Rehearsal, onToggle: (id: string) => void}} props
 */
export function FoldCard({ fold, calls, box, rehearsal, onToggle }) {
  const status = foldStatus(calls);
  const urgent = mostUrgent(calls, rehearsal);
  const findings = calls.flatMap(({ id }) => findingsAt(rehearsal, id)).sort((a, b) => Number(Boolean(b.fatal)) - Number(Boolean(a.fatal)));
  const counts = countsOf(calls);
  const passed = calls.filter((call) => !isOpen(call.status) && call.status !== 'pending').length;
  const isUnderWay = !rehearsal && passed < calls.length && calls.some((call) => call.status !== 'pending');
  const names = calls.slice(0, 12).map((call) => dotted(call.label, !rehearsal && STATUS_WORDS[call.status]));
  return html`
    <button class="node card" data-fold=${fold.id} data-node=${fold.id} data-status=${status} data-form=${box.form} aria-expanded="false"
      data-look=${foldLook(calls, rehearsal)} data-marked=${findings.length ? '' : undefined}
      title=${[fold.label, '', ...names, ...(calls.length > names.length ? ['…'] : [])].join('\n')} style=${boxStyle(box)} onClick=${() => onToggle(fold.id)}>
      <${StatusIcon} status=${status} />
      <b class="clip node-label">${fold.label}</b>
      <span class="muted fold-size">${isUnderWay && `${passed} of `}${plural(calls.length, 'call')}</span>
      ${findings.length > 0 && html`
        <span class="finding-mark">
          <${FindingIcon} finding=${findings[0]} /><span class="clip">${findingTitle(findings[0])}</span>${findings.length > 1 && `+${findings.length - 1}`}
        </span>
      `}
      ${!rehearsal && urgent?.status === status && status !== 'pending' && html`<span class="card-status clip">${urgent.label}</span>`}
      <span class="end">${!rehearsal && countAll(counts) > 0 && html`<${StatusCounts} counts=${counts} />`}</span>
      <${Progress} calls=${calls} rehearsal=${rehearsal} />
      <${Icon} name="down" />
      ${calls.some(({ gate }) => gate) && html`<span class="gate-tag"><${Icon} name="lock" />Gate</span>`}
    </button>
  `;
}
