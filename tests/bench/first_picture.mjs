// How soon the exported cards show in Chromium, beside the baked cards in X_ITE.
//     node first_picture.mjs X_ITE_DIST      (the folder that holds x_ite.min.js, from `npm install x_ite`)
// Each run is a new browser, so that no shader is cached. It ends when a pixel of the first picture has been read.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { TOP, launch, openTab, serve, vobroute } from '../web/support.mjs';
import { xitePage } from './x_ite.mjs';

const RUNS = 7;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vobroute-bench-'));
const cards = path.join(TOP, 'examples/cards.x3d');
await vobroute('export', cards, '-o', path.join(folder, 'vobroute.html'));
await vobroute('convert', '--bake', cards, '-o', path.join(folder, 'baked.x3d'));
const pages = { vobroute: 'vobroute.html', X_ITE: xitePage(process.argv[2], path.join(folder, 'baked.x3d')) };

// Runs before the page's own scripts, and notes when its first picture is done.
function watch() {
  addEventListener('DOMContentLoaded', () => {
    const element = document.querySelector('vob-route, x3d-canvas');
    window.shownAt = (element.ready ?? window.ready).then(() => {
      const gl = element.shadowRoot.querySelector('canvas').getContext('webgl2');
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      return performance.now();
    });
  });
}

const server = await serve(folder);
const times = { vobroute: [], X_ITE: [] };
for (let run = 0; run < RUNS; run++) {
  for (const [name, list] of Object.entries(times)) {
    const browser = await launch();
    const tab = await openTab(browser, { viewport: { width: 960, height: 720 } });
    await tab.addInitScript(watch);
    await tab.goto(`${server.site}/${pages[name]}`);
    list.push(await tab.evaluate(() => window.shownAt));
    await browser.close();
  }
}
const [ours, theirs] = Object.values(times).map((list) => list.sort((a, b) => a - b)[RUNS >> 1]);
console.log(`The page has ${fs.statSync(path.join(folder, 'vobroute.html')).size} bytes.`);
console.log(`First picture, median of ${RUNS}: vobroute ${ours.toFixed(0)} ms, X_ITE ${theirs.toFixed(0)} ms, ${(theirs / ours).toFixed(1)} times sooner`);
server.close();
fs.rmSync(folder, { recursive: true });
