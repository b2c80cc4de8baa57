import { shortCost } from '../lib/dollars.js';
import { compact, duration, exact } from '../lib/format.js';
import { html } from '../lib/html.js';
import { stepName } from '../lib/step-words.js';
import { shortTokens, totalTokens } from '../lib/tokens.js';
import { toStep } from '../state/route.js';
import { useMemo, useState } from '../third_party/preact.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Section } from '../ui/section.js';
import { StatusIcon } from '../ui/status-icon.js';
import { CostTable } from './table.js';

/**
 * A column that has no value in any row is left out.
 * @typedef {{title: string, hint?: string, value: (agent: AgentProfile, step: Step) => number | null | undefined,
 *   words: (value: number, agent: AgentProfile, step: Step) => string}} Column
 */

const FIRST_ROWS = 10;
const MORE_ROWS = 100;

/** @type {Column[]} */
const COLUMNS = [
  { title: 'Cost', value: (agent) => agent.cost_usd ?? (agent.cost_at_least ? 0 : null), words: (_, agent) => shortCost(agent) },
  { title: 'Took', hint: 'Time at work, over all attempts', value: (agent) => agent.duration_ms || null, words: duration },
  { title: 'Tokens', value: (_, step) => step.tokens && totalTokens(step.tokens), words: (_n, _agent, step) => shortTokens(step) },
  { title: 'Turns', value: ({ work }) => work?.turns, words: exact },
  { title: 'Context', hint: 'The most tokens that the model was given in one turn', value: ({ work }) => work?.peak_context || null, words: (n) => compact(n) },
  { title: 'Calls', hint: 'Tool calls', value: ({ work }) => work?.tool_calls, words: exact },
  { title: 'Failed', hint: 'Tool calls that failed', value: ({ work }) => work?.tool_errors || null, words: exact },
  { title: 'Model', hint: 'Time in the model', value: ({ work }) => work?.model_ms || null, words: duration },
  { title: 'Tools', hint: 'Time in tools', value: ({ work }) => work?.tool_ms || null, words: duration },
  { title: 'Stalled', hint: 'The silence before each stall', value: ({ work }) => work?.stalled_ms || null, words: duration },
  { title: 'Waiting', hint: 'Time at a gate, at a usage limit, or until a resume', value: ({ work }) => work?.waiting_ms || null, words: duration },
  { title: 'Queued', hint: 'Time before a place was free for the agent', value: (agent) => agent.queued_ms || null, words: duration },
];

/** Each agent's work, the largest of one column first. @param {{profile: Profile, steps: Step[]}} props */
export function AgentTable({ profile: { agents }, steps }) {
  const [chosen, choose] = useState('');
  const [most, setMost] = useState(FIRST_ROWS);
  const columns = useMemo(() => COLUMNS.filter(({ value }) => agents.some((agent) => typeof value(agent, steps[agent.step]) === 'number')), [agents, steps]);
  const order = columns.find(({ title }) => title === chosen) ?? columns[0];
  const sorted = useMemo(() => {
    /** @param {AgentProfile} agent */
    const valueOf = (agent) => order?.value(agent, steps[agent.step]) ?? -1;
    return agents.toSorted((a, b) => valueOf(b) - valueOf(a));
  }, [agents, steps, order]);
  const rest = agents.length - most;
  return html`
    <${Section} title="By agent">
      <${CostTable} label="Agents" columns=${columns.length} class="agent-table">
        <thead>
          <tr>
            <th>Agent</th>
            ${columns.map((column) => html`
              <th aria-sort=${column === order ? 'descending' : undefined}>
                <button title=${column.hint} onClick=${() => choose(column.title)}>${column === order && html`<${Icon} name="down" />`}${column.title}</button>
              </th>
            `)}
          </tr>
        </thead>
        <tbody>
          ${sorted.slice(0, most).map((agent) => {
            const step = steps[agent.step];
            return html`
              <tr key=${agent.step}>
                <th scope="row">
                  <span class="cell-label">
                    <${StatusIcon} status=${step.status} />
                    <${Link} class="clip" to=${toStep(step.index)} title=${step.label}>${stepName(step)}<//>
                    ${step.stalls && html`<span class="badge">${step.stalls} stalled</span>`}
                  </span>
                </th>
                ${columns.map(({ value, words }) => {
                  const n = value(agent, step);
                  return html`<td>${typeof n === 'number' ? words(n, agent, step) : ''}</td>`;
                })}
              </tr>
            `;
          })}
        </tbody>
      <//>
      ${rest > 0 && html`<button class="text-button" onClick=${() => setMost(most + MORE_ROWS)}>Show ${exact(Math.min(rest, MORE_ROWS))} more</button>`}
    <//>
  `;
}
