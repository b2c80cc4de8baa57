// An exported file has no server to search it. It lists the texts that one would search, and the page matches those.
import { stepName } from '../lib/step-words.js';
import { readExported } from '../state/exported.js';
import { findMark } from '../ui/marked-text.js';

/** A hit has up to this many characters on either side of its match, which is more than its row shows. */
const AROUND = 200;

/** @param {string} text @param {string} sought */
function excerptOf(text, sought) {
  const start = findMark(text, sought);
  if (start < 0) return '';
  return text.slice(Math.max(text.lastIndexOf('\n', start) + 1, start - AROUND), start + sought.length + AROUND).toWellFormed();
}

/** Gives a searchable's texts, from wherever the file holds them. @param {string} runId */
function textReader(runId) {
  let [agentId, byEntry] = ['', new Map()];
  /** @param {Searchable} searchable @returns {string[]} */
  return ({ hit, texts }) => {
    if (texts) return texts;
    if (!hit.entry) return [readExported(['runs', runId, 'steps', String(hit.step)], {}).prompt];
    if (agentId !== hit.agent_id) {
      agentId = hit.agent_id;
      /** @type {Transcript} */
      const { entries } = readExported(['runs', runId, 'agents', agentId, 'transcript'], { limit: Infinity });
      byEntry = new Map(entries.map(({ id, text }) => [id, text]));
    }
    return [byEntry.get(hit.entry)];
  };
}

/** @param {import('./searching.js').SearchQuery} query @param {AbortSignal} signal @param {(found: Found) => void} onFound */
export async function searchExport({ q, run: runId, order, limit }, signal, onFound) {
  /** @type {[Run, Searchables]} */
  const [run, searchables] = [readExported(['runs', runId], {}), readExported(['runs', runId, 'searchables'], {})];
  const textsOf = textReader(runId);
  /** @type {Hit[]} */
  const hits = [];
  /** @param {Searchable} searchable */
  const match = (searchable) => {
    const { hit } = searchable;
    const text = hit.tool?.toLowerCase() === q.toLowerCase() ? hit.text : textsOf(searchable).map((one) => excerptOf(one, q)).find(Boolean);
    const step = run.steps?.[hit.step ?? -1];
    if (text) hits.push({ ...hit, text, run: runId, workflow: run.name, label: step && stepName(step) });
  };
  let pausedAt = performance.now();
  for (const searchable of searchables.in_steps) {
    match(searchable);
    if (performance.now() - pausedAt < 30) continue;
    // Typing goes on meanwhile.
    await new Promise((resume) => { setTimeout(resume); });
    signal.throwIfAborted();
    pausedAt = performance.now();
  }
  if (!hits.length) match(searchables.run_result);
  hits.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  if (order !== 'oldest') hits.reverse();
  onFound({ hits: hits.slice(0, limit), more: hits.length > limit, runs: 1 });
}
