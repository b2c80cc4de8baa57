import { moment, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { ResultNodes } from '../results/node-list.js';
import { ResultTableView } from '../results/table-view.js';
import { useDetails } from '../state/resource.js';
import { toLine } from '../state/route.js';
import { Excerpt } from '../ui/excerpt.js';
import { Facts } from '../ui/facts.js';
import { Link } from '../ui/link.js';
import { LongText } from '../ui/long-text.js';
import { Pending } from '../ui/pending.js';
import { Section } from '../ui/section.js';
import { ValueSection } from '../ui/value-section.js';
import { Resume } from './resume.js';

/** The Results tab: one node's table, or the run as a whole. @param {{run: Run, place: Route}} props */
export function ResultsView({ run, place }) {
  const showsTable = place.view === 'results' && place.table && run.status !== 'preview';
  return showsTable ? html`<${ResultTableView} run=${run} place=${place} />` : html`<${Outcome} run=${run} />`;
}

/** Why the script has no result. @param {Run} run @param {Details} details */
function noResultWords(run, details) {
  if (run.status === 'running') return `The script's result ${details.logs?.length ? 'comes' : 'and its logs come'} when the run ends.`;
  if (run.source === 'posted') return 'The run posted no result of its own.';
  return run.status === 'completed' || run.status === 'preview' ? 'The script returned nothing.' : 'The run ended before its script could return a result.';
}

/** The calls that lacked a permission in a run that cwviz started. @param {{byTool: Record<string, number>}} props */
function Denied({ byTool }) {
  return html`
    <${Section} title="Denied tools">
      <div class="well tinted denied-tools" data-look="fail">
        <p>Agents were denied for lack of permission, so their work may be incomplete.</p>
        ${Object.entries(byTool).map(([tool, calls]) => html`<p key=${tool}><code>${tool}</code> (${plural(calls, 'call')})</p>`)}
      </div>
    <//>
  `;
}

/** How a run ended, what its agents returned, and what it was given. @param {{run: Run}} props */
function Outcome({ run }) {
  const { data, error } = useDetails(run, run.log_count);
  if (!data) return html`<${Pending} what="the result" error=${error} />`;
  const resultTitle = run.rehearsal ? 'Result, made from stand-in answers' : 'Result';
  const argsTitle = run.rehearsal?.args_inferred ? 'Arguments, made up for the rehearsal' : 'Arguments';
  return html`
    <div class="document" tabindex="0" role="group" aria-label="Results">
      <h2 class="hidden-text">Results</h2>
      ${data.error && html`
        <${Section} title="Error" actions=${!!data.error_line && html`<${Link} to=${toLine(data.error_line)}>Script line ${data.error_line}<//>`}>
          <div class="well tinted" data-look="error"><${LongText} text=${data.error} class="code" /></div>
          ${!!data.error_line && html`<${Excerpt} script=${data.script} line=${data.error_line} before=${2} after=${2} />`}
        <//>
      `}
      ${data.denied && html`<${Denied} byTool=${data.denied} />`}
      ${data.resume_steps && html`<${Resume} steps=${data.resume_steps} />`}
      <${ResultNodes} run=${run} />
      ${data.result !== undefined
        ? html`<${ValueSection} title=${resultTitle} value=${data.result} cut=${data.result_cut} lines=${40} />`
        : !data.error && html`<${Section} title="Result"><p class="note">${noResultWords(run, data)}</p><//>`}
      ${!!data.logs?.length && html`<${ValueSection} title="Logs" value=${data.logs.join('\n')} lines=${20} />`}
      ${data.args !== undefined && html`<${ValueSection} title=${argsTitle} value=${data.args} />`}
      <${Section} title="About">
        <${Facts} rows=${[
          ['Description', run.description],
          [run.rehearsal ? 'Preview' : 'Run', html`<code>${run.id}</code>`],
          ['Session', run.session_id && html`<code>${run.session_id}</code>`],
          ['Project', run.project],
          ['Script', data.script_path],
          ['Started', moment(run.started_at)],
          ['Ended', moment(run.ended_at)],
        ]} />
      <//>
    </div>
  `;
}
