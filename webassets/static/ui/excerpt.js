import { html } from '../lib/html.js';
import { useMemo } from '../third_party/preact.js';
import { SourceLine, splitLines } from './source-line.js';

/** One line of a script, marked, with those around it. @param {{script: string, line: number, before: number, after: number}} props */
export function Excerpt({ script, line, before, after }) {
  const lines = useMemo(() => splitLines(script), [script]);
  if (!script || line > lines.length) return null;
  const first = Math.max(1, line - before);
  return html`
    <div class="excerpt" tabindex="0" role="group" aria-label=${`Script around line ${line}`}>
      ${lines.slice(first - 1, line + after).map((text, i) => html`<${SourceLine} number=${first + i} text=${text} marked=${first + i === line} />`)}
    </div>
  `;
}
