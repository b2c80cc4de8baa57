import { opened, signedIn } from './early.js';
import { afterFrame, delay } from './lib/frames.js';
import { html } from './lib/html.js';
import { App } from './shell/app.js';
import { followTab } from './shell/tab.js';
import { stopClock } from './state/connection.js';
import { current, showRun } from './state/current.js';
import { exported, readExported } from './state/exported.js';
import { goLive } from './state/live.js';
import { extrasShown } from './state/panels.js';
import { followTheme } from './state/theme.js';
import { render } from './third_party/preact.js';

/** A run that is slow to read holds the rest of the page back no longer than this. */
const HEAD_START_MS = 300;

const draw = () => render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById('app')));

function showExport(/** @type {string} */ id) {
  showRun(readExported(['runs', id], {}));
  stopClock(/** @type {Run} */ (current.get().run));
  extrasShown.set(true);
  draw();
  followTab();
}

/** The run is drawn first. The stream, the run list and the tab's icon would only compete with it. */
async function showLive() {
  await signedIn;
  draw();
  await Promise.race([opened.then(afterFrame), delay(HEAD_START_MS)]);
  extrasShown.set(true);
  goLive();
  followTab();
}

followTheme();
if (exported) showExport(exported.run);
else showLive();
