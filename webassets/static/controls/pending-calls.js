import { html } from '../lib/html.js';

/** Characters that show as nothing or reorder the text around them, so that a command could look like another. */
const UNSEEN = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}]/gu;

/** @param {string} text */
const spelledOut = (text) => text.replace(UNSEEN, (character) => `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`);

/** The calls of a held step on one line, which a row may have to cut. @param {Step} step */
export const callsLine = (step) => (step.hold?.calls ?? [])
  .map(({ tool, input = [] }) => `${tool} ${input.map(({ name, value }) => `${name}: ${spelledOut(value.slice(0, 200))}`).join(', ')}`)
  .join(' · ');

/** Whether that line is short and leaves nothing out. @param {Step} step */
export function fitsOneLine(step) {
  const calls = step.hold?.calls ?? [];
  return calls.length === 1 && !calls[0].unknown && /^.{1,80}$/.test(callsLine(step));
}

/** All that a held agent is waiting to do, with nothing cut or folded. @param {{step: Step}} props */
export function PendingCalls({ step }) {
  const calls = step.hold?.calls ?? [];
  if (!calls.length) return html`<p class="muted">Its calls are not known.</p>`;
  return html`
    <ol class="pending-calls">
      ${calls.map(({ tool, input = [], unknown }, i) => html`
        <li>
          <p><b>${tool}</b>${calls.length > 1 && html` <span class="muted">call ${i + 1} of ${calls.length}</span>`}</p>
          ${unknown && html`<p class="muted">Its input is too large to be shown.</p>`}
          <dl>${input.map(({ name, value }) => html`<dt class="muted">${spelledOut(name)}</dt><dd><code>${spelledOut(value)}</code></dd>`)}</dl>
        </li>
      `)}
    </ol>
  `;
}
