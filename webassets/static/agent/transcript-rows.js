/** An entry, and for a call its result and the agent that it started. @typedef {{entry: Entry, result?: Entry, fork?: string}} TranscriptRow */

const FORKING_TOOLS = new Set(['Agent', 'Skill', 'Task']);

/**
 * Puts each result with its call, and each forked agent under the call that started it. A result whose call is on another
 * page stands alone.
 * @param {Entry[]} entries
 * @param {Fork[]} forks
 */
export function rowsOf(entries, forks) {
  /** @type {TranscriptRow[]} */
  const rows = [];
  /** @type {Map<string | undefined, TranscriptRow>} */
  const unanswered = new Map();
  for (const entry of entries) {
    const row = (entry.kind === 'tool_result' && unanswered.get(entry.tool_id)) || { entry };
    if (row.entry === entry) rows.push(row);
    else row.result = entry;
    if (entry.kind === 'tool_call' && entry.tool_id) unanswered.set(entry.tool_id, row);
    else unanswered.delete(entry.tool_id);
    if (entry.agent_id) row.fork = entry.agent_id;
  }
  // A fork that is still at work, or died, is named by no result. It belongs to a call that was open when it began.
  const named = new Set(entries.map((entry) => entry.agent_id));
  for (const { agent_id: id, started_at: start } of forks) {
    if (named.has(id) || !start) continue;
    const caller = rows.find(({ entry, result, fork }, i) => {
      if (fork || !FORKING_TOOLS.has(entry.tool ?? '')) return false;
      // A call that never got a result is over once anything but another call follows it.
      const end = (result ?? rows.slice(i + 1).find((later) => later.entry.kind !== 'tool_call')?.entry)?.at ?? Infinity;
      return (entry.at ?? 0) <= start && start <= end;
    });
    if (caller) caller.fork = id;
  }
  return rows;
}

/** Orders ids as their entries are written: each is a file's number, an offset and a block's number. @param {string} a @param {string} b */
export function compareIds(a, b) {
  const [first, second] = [a, b].map((id) => id.split('.').map(Number));
  return first.map((part, i) => part - second[i]).find(Boolean) ?? 0;
}
