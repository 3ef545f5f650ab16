// Runs route tests on the WebAssembly module under node, each on what `vobroute export` has packed. Prints TAP.
//     node routes.mjs RUNNER.wasm PATH...
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import vm from 'node:vm';
import { gunzipSync } from 'node:zlib';
import { PROGRAM, TOP } from './support.mjs';

const require = createRequire(import.meta.url);
const xmldom = require('@xmldom/xmldom');

// As a browser's does, it gives a document that holds the error.
class DOMParser {
  parseFromString(text, type) {
    const parse = (xml) => new xmldom.DOMParser({ onError: xmldom.onWarningStopParsing }).parseFromString(xml, type);
    try {
      return parse(text);
    } catch (error) {
      const document = parse('<parsererror/>');
      document.documentElement.textContent = error.message;
      return document;
    }
  }
}

const scripts = ['memory', 'unicode', 'parsers', 'tessellator', 'glyphs', 'engine'].map((name) =>
  fs.readFileSync(path.join(TOP, 'runtime/web/page', `${name}.js`), 'utf8'));
const { Instance, startEngine } = vm.runInThisContext(
  `(libtess, DOMParser) => { ${scripts.join('\n')}; return { Instance, startEngine }; }`)(require('libtess'), DOMParser);

// Node has no fonts: a character that was not packed is a blank of the usual width.
const pen = {
  canvas: {}, rect() {}, clip() {}, setTransform() {}, fillText() {},
  measureText: (text) => ({ width: 77 * text.length, actualBoundingBoxLeft: 0, actualBoundingBoxRight: 0,
    actualBoundingBoxAscent: 0, actualBoundingBoxDescent: 0 }),
  getImageData: (x, y, width, height) => ({ width, height, data: new Uint8Array(4 * width * height) }),
};

const unquote = (word) => word.slice(1, -1).replace(/\\(.)/g, '$1');
const STRING = /"(?:[^"\\]|\\.)*"/g;

// Each load of a test, with the strings that the test then sends, for `export --events`.
function loadsOf(text) {
  const loads = [];
  let time = 0;
  for (const line of text.split(/\r\n?|\n/)) {
    const [, command, rest] = /^\s*(\S*)\s*(.*?)\s*$/.exec(line);
    const strings = (rest.match(STRING) ?? []).map(unquote);
    if (command === 'load' || command === 'load-fails') {
      loads.push({ file: rest[0] === '"' ? strings[0] : rest.split(command === 'load' ? /\s+#/ : /\s/)[0], events: [] });
      time = 0;
    } else if (command === 'at' || command === 'run') {
      time = parseFloat(rest);
    } else if (command === 'send' && loads.length > 0) {
      const [, send, value] = /^(\S*)\s*(.*)$/.exec(rest);
      loads.at(-1).events.push({ send, value: strings.length > 1 ? strings : strings[0] ?? value, at: time });
    }
  }
  return loads;
}

function exportPack(test, { file, events }, folder) {
  const call = ['export', path.resolve(path.dirname(test), file), '-o', `${folder}/`, '--size', '8x8', '--renderer', 'cairo', '--events', '-'];
  return new Promise((resolve) => {
    execFile(PROGRAM, call, (error, stdout, stderr) => {
      const name = !error && fs.readdirSync(folder).find((each) => each.endsWith('.vobpack'));
      const pack = name && gunzipSync(fs.readFileSync(path.join(folder, name)));
      fs.rmSync(folder, { recursive: true, force: true });
      resolve({ pack, errors: stderr.split('\n').filter((line) => line.includes('error: ')) });
    }).stdin.on('error', () => {}).end(events.map((event) => JSON.stringify(event)).join('\n'));
  });
}

async function runTest(module, test, folder) {
  const text = fs.readFileSync(test, 'utf8');
  const exported = [];
  for (const load of loadsOf(text)) exported.push(await exportPack(test, load, folder));
  const instance = new Instance();
  let said = '';
  const own = {
    vr_test_open_pack() {
      const { pack, errors } = exported.shift();
      if (pack) setPack(pack, new Map());
      else instance.withTexts(errors, (copies) => copies.forEach((copy) => instance.call.reportError(copy)));
      return Boolean(pack);
    },
    fd_write(file, pieces, count, written) {
      const sizes = Array.from({ length: count }, (_, i) => instance.integers(pieces + 8 * i, 2));
      said += sizes.map(([at, size]) => instance.text(at, size)).join('');
      instance.integers(written)[0] = sizes.reduce((sum, [, size]) => sum + size, 0);
      return 0;
    },
    fd_fdstat_get: () => 8,
  };
  const nothing = () => {};
  const setPack = await startEngine(instance, module, {
    report: nothing, prepareWorld: nothing, hear: nothing, playSound: nothing, pen: () => pen,
    find: (name) => own[name] ?? (/^(gl|epoxy)/.test(name) ? nothing : undefined) });
  try {
    return { passed: instance.withTexts([test, text], (copies) => instance.call.runTest(...copies)), said };
  } catch (error) {
    return { passed: false, said: `${said}# ${error.message}\n` };
  }
}

const [runner, ...places] = process.argv.slice(2);
const module = new WebAssembly.Module(fs.readFileSync(runner));
const tests = places.flatMap((place) => fs.statSync(place).isFile() ? [place] :
  fs.readdirSync(place, { recursive: true }).filter((name) => name.endsWith('.routetest')).sort().map((name) => path.join(place, name)));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'vobroute-routes-'));
const waiting = tests.values();
let done = 0;
await Promise.all([0, 1].map(async (lane) => {
  for (const test of waiting) {
    const { passed, said } = await runTest(module, test, path.join(scratch, String(lane)));
    console.log(`${said}${passed ? '' : 'not '}ok ${++done} - ${test}`);
  }
}));
fs.rmSync(scratch, { recursive: true });
console.log(`1..${tests.length}`);
