import { timeOfDay } from '../lib/format.js';
import { html } from '../lib/html.js';
import { LineNote, MarginMark, marksByLine } from '../rehearsal/line-marks.js';
import { useDetails } from '../state/resource.js';
import { useMemo } from '../third_party/preact.js';
import { CopyButton } from '../ui/copy-button.js';
import { Empty } from '../ui/empty.js';
import { Pending } from '../ui/pending.js';
import { SourceLine, splitLines } from '../ui/source-line.js';
import { VirtualList } from '../ui/virtual-list.js';
import { callsByLine, CallsMark } from './margin.js';

const LINE_HEIGHT = 21;

/** The script as it was launched, with each call's status in the margin. @param {{run: Run, place: Route}} props */
export function ScriptView({ run, place }) {
  const { data, error } = useDetails(run);
  const lines = useMemo(() => splitLines(data?.script ?? '').map((text, i) => ({ text, number: i + 1 })), [data?.script]);
  if (!data) return html`<${Pending} what="the script" error=${error} />`;
  if (!data.script) {
    const why = run.source === 'posted' ? 'This run was posted as events, which carry none.' : 'Claude Code kept no copy of it.';
    return html`<${Empty} state="no-script" icon="code" title="No script"><p>${why}</p><//>`;
  }

  const byLine = callsByLine(run);
  const findings = marksByLine(run.rehearsal);
  /** @param {{text: string, number: number}} line */
  const row = ({ text, number }) => {
    const marks = findings.get(number);
    const calls = !marks && byLine.get(number);
    return html`
      <${SourceLine} number=${number} text=${text} marked=${String(number) === place.line} note=${marks && html`<${LineNote} marks=${marks} />`}>
        <span class="line-margin">
          ${marks && html`<${MarginMark} marks=${marks} />`}
          ${calls && html`<${CallsMark} calls=${calls} />`}
        </span>
      <//>
    `;
  };
  return html`
    <div class="view-bar">
      <span class="muted clip" title=${data.script_path}>${data.script_path || 'The script as this run launched it'}</span>
      ${!!run.at && html`<span class="replay-mark">As it was at ${timeOfDay(run.at)}</span>`}
      <span class="end"><${CopyButton} what="the script" text=${data.script} /></span>
    </div>
    <${VirtualList} label="Script" items=${lines} row=${row} heightOf=${() => LINE_HEIGHT} reveal=${Number(place.line)}
      keyOf=${(/** @type {{number: number}} */ line) => line.number} />
  `;
}
