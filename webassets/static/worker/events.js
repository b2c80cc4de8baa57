/** The server writes every 15 s. A stream this silent is dead, as when a tunnel drops, though nothing says so. */
const SILENCE_MS = 40_000;

/**
 * Reads server-sent events. EventSource would put the token in the address, and cannot tell a 401 from a dead server.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} body
 * @param {(event: string, data: string) => void} onEvent
 */
export async function readEvents(body, onEvent) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  let event = '';
  let data = '';
  const read = () => {
    const timer = setTimeout(() => reader.cancel(), SILENCE_MS);
    return reader.read().finally(() => clearTimeout(timer));
  };
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const lines = chunk.value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith('event:')) event = line.slice('event:'.length).trim();
      if (line.startsWith('data:')) data += line.slice('data:'.length);
      if (line) continue;
      if (data) onEvent(event, data);
      event = '';
      data = '';
    }
  }
}
