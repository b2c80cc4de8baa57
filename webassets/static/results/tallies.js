import { exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { writeChoices } from '../state/result-links.js';
import { navigate } from '../state/route.js';
import { isSameWord } from './rows.js';

/** @import { Choice } from '../state/result-links.js' */

/** The tally of each column that has one. A count filters the table on a click. @param {{columns: ResultColumn[], choices: Choice[]}} props */
export function Tallies({ columns, choices }) {
  /** @param {Choice} choice @param {string} word @param {number | undefined} count @param {boolean} [grave] */
  const chip = (choice, word, count, grave) => {
    const others = choices.filter(([name, value]) => name !== choice[0] || !isSameWord(value, choice[1]));
    const chosen = others.length < choices.length;
    return !!count && html`
      <button key=${word} class="chip" aria-pressed=${chosen} data-grave=${grave}
        onClick=${() => navigate({ where: writeChoices(chosen ? others : [...others, choice]) })}>
        <b>${exact(count)}</b>${' '}<span class="clip">${word}</span>
      </button>
    `;
  };
  const groups = columns.flatMap(({ name, tally }) => (tally ? [html`
    <div key=${name} class="tally" role="group" aria-label=${`Filter by ${name}`} data-column=${name}>
      <span class="json-key">${name}</span>
      ${tally.values.map(({ value = '', count, grave }) => chip([name, value], value, count, grave))}
      ${chip([name, true], '(other)', tally.others)}
      ${chip([name, null], '(none)', tally.missing)}
    </div>
  `] : []));
  return groups.length ? html`<div class="tallies">${groups}</div>` : null;
}
