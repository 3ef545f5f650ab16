// What the tests of exported pages share: the program, headless Chromium, and comparing pictures.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const TOP = path.resolve(path.dirname(fileURLToPath(import.meta.url)), '../..');
export const PROGRAM = path.resolve(process.env.VOBROUTE ?? path.join(TOP, 'build/vobroute'));

const FLAGS = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic',
  '--no-first-run', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader'];
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

export function vobroute(...words) {
  return promisify(execFile)(PROGRAM, words.map(String), { maxBuffer: 1 << 26 });
}

/** CHROMIUM names the program, and CHROMIUM_EXTRA_FLAGS adds to its flags. */
export function launch() {
  const flags = process.env.CHROMIUM_EXTRA_FLAGS?.split(' ') ?? [];
  const executablePath = process.env.CHROMIUM ??
    process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium')).find(fs.existsSync);
  return createRequire(import.meta.url)('playwright-core').chromium.launch({ executablePath, args: [...FLAGS, ...flags] });
}

/** A static host for a folder, on the loopback address. */
export async function serve(folder) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, path.normalize(decodeURIComponent(new URL(request.url, 'http://host').pathname)));
    fs.readFile(file, (error, bytes) => (error ? response.writeHead(404) :
      response.setHeader('Content-Type', TYPES[path.extname(file)] ?? 'application/octet-stream')).end(bytes));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { site: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/** A tab whose `complaints` are its console's warnings and errors, and whose `requests` are all that it asks for. */
export async function openTab(browser, options = {}) {
  const tab = await browser.newPage({ viewport: { width: 480, height: 360 }, ...options });
  Object.assign(tab, { complaints: [], requests: [] });
  tab.on('console', (line) => /error|warning/.test(line.type()) && !/GPU stall/.test(line.text()) && tab.complaints.push(line.text()));
  tab.on('pageerror', (error) => tab.complaints.push(error.message));
  tab.on('request', (request) => /^(data|blob):/.test(request.url()) || tab.requests.push(request.url()));
  return tab;
}

export function frames(tab, count = 2) {
  return tab.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}

export async function show(tab, url) {
  await tab.goto(url);
  await tab.evaluate(() => document.querySelector('vob-route').ready);
  await frames(tab);
}

/**
 * The share of the pixels that show something in which two PNGs differ, over black. Antialiasing is forgiven: a
 * pixel is wrong only if its colour lies outside the range of those around that place in the other picture.
 */
export function difference(tab, ...pngs) {
  return tab.evaluate(async (files) => {
    const tolerance = 20;
    const [a, b] = await Promise.all(files.map(async (file) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(file), (c) => c.charCodeAt(0))]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext('2d', { alpha: false, willReadFrequently: true });
      pen.drawImage(image, 0, 0);
      return pen.getImageData(0, 0, image.width, image.height);
    }));
    if (a.width !== b.width || a.height !== b.height) return 1;
    const around = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => 4 * (y * a.width + x)));
    const strays = (one, other, at) => {
      const near = around.map((step) => other[at + step] ?? other[at]);
      return one[at] < Math.min(...near) - tolerance || one[at] > Math.max(...near) + tolerance;
    };
    let [wrong, content] = [0, 0];
    for (let pixel = 0; pixel < a.data.length; pixel += 4) {
      let [isWrong, isContent] = [false, false];
      for (let at = pixel; at < pixel + 3; at++) {
        isContent ||= Math.max(Math.abs(a.data[at] - a.data[at - pixel]), Math.abs(b.data[at] - b.data[at - pixel])) > tolerance;
        isWrong ||= Math.abs(a.data[at] - b.data[at]) > tolerance && (strays(a.data, b.data, at) || strays(b.data, a.data, at));
      }
      wrong += isWrong;
      content += isContent || isWrong;
    }
    return wrong / Math.max(content, 500);
  }, pngs.map((png) => png.toString('base64')));
}
