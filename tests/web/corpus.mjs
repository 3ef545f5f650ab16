// Exports scenes, and says of each whether it looks in Chromium as `render` draws it.
//     node corpus.mjs FOLDER [COUNT [PICTURES]]
// COUNT scenes, 200 by default, are taken at even steps from all in FOLDER. PICTURES gets those that differ.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { difference, launch, openTab, show, vobroute } from './support.mjs';

const [TIME, MOST_WRONG] = [0.5, 0.02];
const [folder, count = 200, pictures] = process.argv.slice(2);
const all = fs.readdirSync(folder, { recursive: true }).filter((name) => /\.(x3d[vz]?|wrl)$/.test(name)).sort();
const scenes = Array.from({ length: Math.min(count, all.length) }, (_, i) => all[Math.floor(i * all.length / Math.min(count, all.length))]);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'vobroute-corpus-'));
const browser = await launch();
const tab = await openTab(browser);
const tally = { alike: 0, warned: 0, different: 0, refused: 0 };

async function judge(scene) {
  const [page, picture] = ['page.html', 'native.png'].map((name) => path.join(scratch, name));
  const rendering = vobroute('render', scene, '--at', TIME, '--size', '480x360', '-o', picture).catch(() => null);
  const exported = await vobroute('export', scene, '-o', page).catch((error) => error);
  if (!await rendering) return ['refused', 'by render too'];
  if (exported instanceof Error) return ['different', exported.stderr];
  await tab.goto('about:blank');
  const trouble = await show(tab, `${pathToFileURL(page)}#t=${TIME}&controls=0`).catch((error) => error);
  const pngs = [await tab.screenshot(), fs.readFileSync(picture)];
  const wrong = await difference(tab, ...pngs);
  if (!trouble && wrong <= MOST_WRONG) return ['alike'];
  if (pictures) pngs.forEach((png, i) => fs.writeFileSync(path.join(pictures, `${path.basename(scene)}-${['page', 'render'][i]}.png`), png));
  const warning = exported.stderr.split('\n').find((line) => /a page |web browsers/.test(line));
  return [warning ? 'warned' : 'different', `${(100 * wrong).toFixed(1)}% ${trouble?.message ?? warning ?? tab.complaints[0] ?? ''}`];
}

for (const scene of scenes) {
  tab.complaints.length = 0;
  const [verdict, why] = await judge(path.join(folder, scene));
  tally[verdict]++;
  if (why) console.log(`${verdict}: ${scene}: ${why}`);
}
console.log(`Of ${scenes.length}: ${Object.entries(tally).map(([verdict, number]) => `${number} ${verdict}`).join(', ')}`);
await browser.close();
fs.rmSync(scratch, { recursive: true });
process.exitCode = Number(tally.different > 0);
