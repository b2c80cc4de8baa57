// Holds the one live stream that all tabs share, since a browser allows only six connections to a host.
// A tab posts a TabMessage when anything about it changes, and null when it closes. It gets StreamMessages.
import { streamFor, streamOf } from './stream.js';

/** @import { Port } from './stream.js' */

/** @param {Port} port */
function serveTab(port) {
  let justLoaded = true;
  port.onmessage = (/** @type {MessageEvent<TabMessage | null>} */ { data: tab }) => {
    const old = streamOf(port);
    if (old && old.token !== tab?.token) {
      old.tabs.delete(port);
      old.connect();
    }
    if (!tab) return;
    const stream = streamFor(tab.token);
    // Whoever has the port has just served this tab, and so knows its token. Waiting for a proof would protect nothing,
    // and would lock the tab out of a server that cannot give one.
    if (justLoaded && !stream.active) stream.renewal = undefined;
    justLoaded = false;
    const changed = stream.tabs.get(port)?.run !== tab.run;
    stream.tabs.set(port, tab);
    if (changed) stream.connect();
  };
}

// A browser with no shared workers runs this file as a worker for each tab.
if ('onconnect' in self) self.onconnect = (/** @type {MessageEvent} */ event) => serveTab(event.ports[0]);
else serveTab(/** @type {Port} */ (/** @type {unknown} */ (self)));
