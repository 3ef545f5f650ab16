// What a frame of an exported page takes in Chromium, beside the same scene in X_ITE.
//     node page_frames.mjs X_ITE_DIST [SCENE...]      (the folder that holds x_ite.min.js, from `npm install x_ite`)
// Both run on a clock of ours, a sixtieth of a second for each frame. "script" is the frame's callbacks, and "whole"
// also waits for the picture.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { TOP, launch, openTab, serve, vobroute } from '../web/support.mjs';
import { xitePage } from './x_ite.mjs';

const [WARM_UP, TIMED, MOST_SECONDS] = [20, 40, 120];
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vobroute-bench-'));

function writeWorkload(name, lines) {
  const file = path.join(folder, `${name}.wrl`);
  fs.writeFileSync(file, execFileSync('python3', ['-Bc', `from workloads import *; print(scene_text(${lines}))`],
    { cwd: path.join(TOP, 'tests/bench'), maxBuffer: 1 << 26 }));
  return file;
}
const scenes = process.argv.length > 3 ? process.argv.slice(3) :
  [writeWorkload('sorting', 'sorting()'), writeWorkload('boxes', 'fanout(10_000)')];

// Runs before the page's own scripts.
function takeClock() {
  const [realNow, realFrame, start] = [performance.now.bind(performance), requestAnimationFrame.bind(window), Date.now()];
  const waiting = new Map();
  let [now, number, isTiming] = [0, 0, false];
  performance.now = () => now;
  Date.now = () => start + now;
  window.requestAnimationFrame = (callback) => (waiting.set(++number, callback), number);
  window.cancelAnimationFrame = (request) => waiting.delete(request);
  const runFrame = () => {
    const due = [...waiting.values()];
    waiting.clear();
    for (const callback of due) callback(now);
  };
  (function load() {
    if (isTiming) return;
    now += 1; // X_ITE's events wait for time to pass
    runFrame();
    realFrame(load);
  })();
  window.timeFrames = async (count) => {
    const element = document.querySelector('vob-route, x3d-canvas');
    await (element.ready ?? window.ready);
    isTiming = true;
    const gl = element.shadowRoot.querySelector('canvas').getContext('webgl2');
    const times = [];
    while (times.length < count) {
      await new Promise(realFrame);
      now += 1000 / 60;
      const before = realNow();
      runFrame();
      const script = realNow() - before;
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      times.push({ script, whole: realNow() - before });
    }
    return times;
  };
}

async function timePage(url) {
  const browser = await launch();
  const tab = await openTab(browser, { viewport: { width: 640, height: 480 } });
  await tab.addInitScript(takeClock);
  await tab.goto(url);
  setTimeout(() => browser.close(), MOST_SECONDS * 1000).unref();
  const times = (await tab.evaluate((count) => window.timeFrames(count), WARM_UP + TIMED)).slice(WARM_UP);
  if (process.env.SCREENSHOTS) await tab.screenshot({ path: path.join(process.env.SCREENSHOTS, `${path.basename(url)}.png`) });
  await browser.close();
  return ['script', 'whole'].map((part) => times.reduce((sum, each) => sum + each[part], 0) / TIMED);
}

const server = await serve(folder);
console.log('| scene | script, ms | X_ITE | whole, ms | X_ITE |\n| --- | --: | --: | --: | --: |');
for (const scene of scenes) {
  const { name } = path.parse(scene);
  const baked = path.join(folder, `${name}.x3d`);
  await vobroute('convert', '--bake', scene, '-o', baked);
  await vobroute('export', baked, '-o', path.join(folder, `${name}.html`));
  const ours = await timePage(`${server.site}/${name}.html`);
  const theirs = await timePage(`${server.site}/${xitePage(process.argv[2], baked)}`);
  const cells = ours.map((time, i) => `${time.toFixed(2)} | ${theirs[i].toFixed(2)} (${(theirs[i] / time).toFixed(1)}×)`);
  console.log(`| ${name} | ${cells.join(' | ')} |`);
}
server.close();
fs.rmSync(folder, { recursive: true });
