import { html } from '../lib/html.js';
import { useState } from '../third_party/preact.js';

/**
 * The buttons under something that is folded. A failure to show more is said beside them.
 * @param {object} props
 * @param {string | false} props.left What is still hidden, such as "12 lines".
 * @param {() => unknown} props.onMore
 * @param {false | (() => void)} props.onFold
 */
export function Folds({ left, onMore, onFold }) {
  const [failure, setFailure] = useState('');
  const showMore = async () => {
    try {
      await onMore();
      setFailure('');
    } catch (error) {
      setFailure(/** @type {Error} */ (error).message);
    }
  };
  return (left || onFold) && html`
    <div class="folds">
      ${left && html`<button class="text-button" onClick=${showMore}>Show more (${left})</button>`}
      ${onFold && html`<button class="text-button" onClick=${onFold}>Fold</button>`}
      ${failure && html`<span role="alert">${failure}</span>`}
    </div>
  `;
}
