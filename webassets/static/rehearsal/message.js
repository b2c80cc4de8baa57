import { html } from '../lib/html.js';

/** A sentence in which code stands between backticks. A backtick with no partner stays as it is. @param {{text: string}} props */
export const Message = ({ text }) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html`<code>${part}</code>` : part));
