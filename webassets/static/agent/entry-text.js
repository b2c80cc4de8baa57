import { html } from '../lib/html.js';
import { get } from '../state/api.js';
import { useState } from '../third_party/preact.js';
import { LongText } from '../ui/long-text.js';

/** An entry's text, folded. What the server cut is fetched when it is unfolded. @param {{entry: Entry, lines: number, segments: string[]}} props */
export function EntryText({ entry, lines, segments }) {
  const [whole, setWhole] = useState('');
  return html`
    <${LongText} text=${whole || entry.text} cut=${whole || !entry.size ? 0 : entry.size - entry.text.length} lines=${lines}
      class=${entry.kind.startsWith('tool') ? 'code' : ''} onMore=${async () => setWhole((await get([...segments, entry.id])).text)} />
  `;
}
