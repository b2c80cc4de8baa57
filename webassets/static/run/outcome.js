import { moment } from '../lib/format.js';
import { html } from '../lib/html.js';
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

/** How a run ended, and what it was given. @param {{run: Run}} props */
export function Outcome({ run }) {
  const { data, error } = useDetails(run, run.log_count);
  if (!data) return html`<${Pending} what="the result" error=${error} />`;
  const noResult = run.status === 'running' ? `The result ${data.logs?.length ? 'comes' : 'and the logs come'} when the run ends.` : 'This run gave no result.';
  const resultTitle = run.rehearsal ? 'Result, made from stand-in answers' : 'Result';
  const argsTitle = run.rehearsal?.args_inferred ? 'Arguments, made up for the rehearsal' : 'Arguments';
  return html`
    <div class="document" tabindex="0" role="group" aria-label="Result">
      ${data.error && html`
        <${Section} title="Error" actions=${!!data.error_line && html`<${Link} to=${toLine(data.error_line)}>Script line ${data.error_line}<//>`}>
          <div class="well tinted" data-look="error"><${LongText} text=${data.error} class="code" /></div>
          ${!!data.error_line && html`<${Excerpt} script=${data.script} line=${data.error_line} before=${2} after=${2} />`}
        <//>
      `}
      ${data.resume_steps && html`<${Resume} steps=${data.resume_steps} />`}
      ${data.result !== undefined
        ? html`<${ValueSection} title=${resultTitle} value=${data.result} cut=${data.result_cut} lines=${40} />`
        : !data.error && html`<${Section} title="Result"><p class="note">${noResult}</p><//>`}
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
