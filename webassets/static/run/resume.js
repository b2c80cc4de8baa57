import { html } from '../lib/html.js';
import { CopyButton } from '../ui/copy-button.js';
import { LongText } from '../ui/long-text.js';
import { Section } from '../ui/section.js';

/** How to go on with a run that ended early. @param {{steps: ResumeStep[]}} props */
export function Resume({ steps }) {
  return html`
    <${Section} title="Resume">
      <ol class="resume-steps">
        ${steps.map(({ text, code }, i) => html`
          <li>
            <p>${text}</p>
            ${code && html`<div class="well"><${LongText} text=${code} class="code" /><${CopyButton} what=${`step ${i + 1}`} text=${code} /></div>`}
          </li>
        `)}
      </ol>
    <//>
  `;
}
