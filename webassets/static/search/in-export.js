// An exported file has no server to search it, so the page goes through what the file holds.
import { stepName } from '../lib/step-words.js';
import { readExported } from '../state/exported.js';
import { findMark } from '../ui/marked-text.js';

/** As on the server, an excerpt has up to this many characters before its match, and in all. */
const LEAD_IN = 50;
const EXCERPT = 200;

/** @param {string} text @param {string} sought */
function excerptOf(text, sought) {
  const start = findMark(text, sought);
  if (start < 0) return '';
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const from = Math.max(lineStart, start - LEAD_IN);
  const line = text.slice(from, start + sought.length + 8 * EXCERPT).replace(/\s+/g, ' ').trim();
  return (from > lineStart ? '…' : '') + line.slice(0, EXCERPT + sought.length);
}

/** The excerpt of the first string or number within a value that has the text. @param {unknown} value @param {string} sought @returns {string} */
function excerptIn(value, sought) {
  if (typeof value === 'string' || typeof value === 'number') return excerptOf(String(value), sought);
  for (const inner of typeof value === 'object' ? Object.values(value ?? {}) : []) {
    const excerpt = excerptIn(inner, sought);
    if (excerpt) return excerpt;
  }
  return '';
}

/** @param {Entry} entry @param {string} sought */
function excerptOfEntry({ kind, text, tool, input, saved }, sought) {
  if (kind !== 'tool_call') return excerptOf(saved?.text ?? text, sought);
  if (tool?.toLowerCase() === sought.toLowerCase()) return `${tool} ${input}`;
  try {
    return excerptIn(JSON.parse(text), sought);
  } catch {
    // An input too long to be kept whole is no JSON any more.
    return excerptOf(text, sought);
  }
}

/** @param {string} runId @param {Step} step @param {string} sought @returns {Partial<Hit>[]} */
function hitsOfStep(runId, step, sought) {
  const agents = new Set([...(step.earlier ?? []).map(({ agent_id: id }) => id), step.agent_id]);
  /** @type {Partial<Hit>[]} */
  const hits = [];
  let hasTranscript = false;
  for (const agent of agents) {
    /** @type {Entry[]} */
    const entries = readExported(['runs', runId, 'agents', agent, 'transcript'], { limit: Infinity })?.entries ?? [];
    hasTranscript = agent === step.agent_id ? entries.length > 0 : hasTranscript;
    for (const entry of entries) {
      if (entry.agent_id) agents.add(entry.agent_id);
      const { id, kind, at, tool, is_error: isError } = entry;
      hits.push({ agent_id: agent, entry: id, kind, at, tool, is_error: isError, text: excerptOfEntry(entry, sought) });
    }
  }
  if (hasTranscript) return hits;
  /** @type {StepDetails | undefined} */
  const details = readExported(['runs', runId, 'steps', String(step.index)], {});
  return [
    ...hits,
    { agent_id: step.agent_id, kind: 'prompt', at: step.started_at, text: excerptIn(details?.prompt, sought) },
    { agent_id: step.agent_id, kind: 'result', at: step.ended_at, text: excerptIn(details?.result, sought) },
  ];
}

/** @param {import('./searching.js').SearchQuery} query @param {AbortSignal} signal @param {(found: Found) => void} onFound */
export async function searchExport({ q, run: runId, order, limit }, signal, onFound) {
  /** @type {Run} */
  const run = readExported(['runs', runId], {});
  /** @type {Partial<Hit>[]} */
  const hits = [];
  let pausedAt = performance.now();
  for (const step of run.steps ?? []) {
    for (const hit of hitsOfStep(runId, step, q)) {
      if (hit.text) hits.push({ ...hit, step: step.index, label: stepName(step) });
    }
    if (performance.now() - pausedAt < 30) continue;
    // Typing goes on meanwhile.
    await new Promise((resume) => { setTimeout(resume); });
    signal.throwIfAborted();
    pausedAt = performance.now();
  }
  const inResult = !hits.length && excerptIn(readExported(['runs', runId, 'details'], {})?.result, q);
  if (inResult) hits.push({ agent_id: '', kind: 'result', at: run.ended_at, text: inResult });
  hits.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  if (order !== 'oldest') hits.reverse();
  const first = hits.slice(0, limit).map((hit) => /** @type {Hit} */ ({ run: runId, workflow: run.name, entry: '', ...hit }));
  onFound({ hits: first, more: hits.length > limit, runs: 1 });
}
