import { compact, dotted } from '../lib/format.js';
import { useElement } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { useEffect, useState } from '../third_party/preact.js';

const DRAWABLE = /^image\/(png|jpeg|gif|webp)$/;

/** An entry's text without the words that stand for its pictures. @param {Entry} entry */
export const besideImages = ({ text, images }) => (images ? text.replace(/^\[image\]$\n?/gm, '') : text);

/** @param {{image: TranscriptImage, missing: string}} props */
function Picture({ image: { media_type: type, size, data }, missing }) {
  const [large, setLarge] = useState(false);
  const words = dotted('Image', type.replace('image/', '').toUpperCase(), size && `${compact(size)} bytes`);
  if (!size || !DRAWABLE.test(type)) return html`<p class="muted">${words}, not shown</p>`;
  return html`
    <figure class="picture">
      <button aria-expanded=${large} title=${large ? 'Make it smaller' : 'Make it larger'} onClick=${() => setLarge(!large)}>
        ${data ? html`<img src=${`data:${type};base64,${data}`} alt="What the agent was shown" />` : html`<span class="muted">${missing}</span>`}
      </button>
      <figcaption class="muted">${words}</figcaption>
    </figure>
  `;
}

/** An entry's pictures, which are fetched when they scroll into view. @param {{shown: import('./whole-entry.js').Shown}} props */
export function EntryImages({ shown: { entry, onMore } }) {
  const element = useElement();
  const [failure, setFailure] = useState('');
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => {
      if (changes.some((change) => change.isIntersecting)) onMore?.().catch((error) => setFailure(error.message));
    });
    if (onMore) observer.observe(element.current);
    return () => observer.disconnect();
  }, [Boolean(onMore)]);
  const missing = onMore ? failure || 'Loading…' : 'Too large to show';
  return html`<div class="pictures" ref=${element}>${entry.images?.map((image) => html`<${Picture} image=${image} missing=${missing} />`)}</div>`;
}
