// Exported pages in headless Chromium, with real input.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { TOP, difference, frames, launch, openTab, serve, show, vobroute } from './support.mjs';

const MOST_WRONG = 0.01;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vobroute-pages-'));
const browser = await launch();
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

const example = (name) => path.join(TOP, 'examples', name);

function write(name, content) {
  fs.writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

const scene = (name, body) => write(name, `<X3D profile="Full" version="4.0"><Scene>\n${body}\n</Scene></X3D>`);

const sliding = scene('cycle.x3d', `<Transform DEF="T"><Shape><Box/></Shape></Transform><TimeSensor DEF="TIME" cycleInterval="0.5" loop="true"/>
  <PositionInterpolator DEF="WAY" key="0 1" keyValue="-3 0 0 3 0 0"/><ROUTE fromNode="WAY" fromField="value_changed" toNode="T" toField="translation"/>
  <ROUTE fromNode="TIME" fromField="fraction_changed" toNode="WAY" toField="set_fraction"/>`);

async function exported(file, ...flags) {
  const page = path.join(folder, `${path.basename(file)}.html`);
  await vobroute('export', file, '-o', page, ...flags);
  return pathToFileURL(page).href;
}

let pictures = 0;
async function rendered(file, time, ...flags) {
  const picture = path.join(folder, `${pictures++}.png`);
  await vobroute('render', file, '--at', time, '--size', '480x360', '-o', picture, ...flags);
  return fs.readFileSync(picture);
}

/** A test with a tab of its own, whose console must stay clean. */
function pageTest(name, body, options) {
  test(name, async () => {
    const tab = await openTab(browser, options);
    tab.setDefaultTimeout(60000);
    await body(tab);
    assert.deepEqual(tab.complaints, []);
    await tab.close();
  });
}

const call = (tab, method, ...values) => tab.evaluate(([name, list]) => document.querySelector('vob-route')[name](...list), [method, values]);
const clock = (tab) => tab.evaluate(() => document.querySelector('vob-route').currentTime);
const reading = (tab, words) => tab.locator('.reading', { hasText: words }).waitFor({ state: 'attached' });
const onSlide = (tab, number) => tab.waitForFunction((hash) => location.hash.includes(hash), `slide=${number}`);

/** Gathers the field's events in the page's `heard`. */
function listen(tab, field) {
  return tab.evaluate((name) => {
    window.heard = [];
    document.querySelector('vob-route').listen(name, (value) => window.heard.push(value));
  }, field);
}

async function heard(tab, count = 1) {
  await tab.waitForFunction((least) => window.heard.length >= least, count);
  return tab.evaluate(() => window.heard);
}

async function assertLooksLike(tab, picture, what = 'the page') {
  await frames(tab, 3);
  const wrong = await difference(tab, await tab.screenshot(), await picture);
  assert.ok(wrong <= MOST_WRONG, `${what}: ${(100 * wrong).toFixed(1)}% of the pixels are wrong`);
}

pageTest('with no graphics card, a large plain scene is rasterized, and looks as OpenGL draws it', async (tab) => {
  const boxes = Array.from({ length: 1500 }, (_, i) =>
    `<Transform translation="${i % 50 / 6 - 4} ${Math.floor(i / 50) / 6 - 1} 0"><Shape USE="BOX"/></Transform>`);
  const file = scene('boxes.x3d', `<Shape DEF="BOX"><Appearance><Material/></Appearance><Box size="0.1 0.1 0.1"/></Shape>${boxes.join('')}`);
  await countFrames(tab);
  await show(tab, `${await exported(file)}#controls=0`);
  await assertLooksLike(tab, rendered(file, 0, '--renderer', 'gl'));
  assert.equal(await tab.evaluate(() => window.clears), 0);
});

/** Counts the frames that are drawn in the page's `clears`. */
function countFrames(tab) {
  return tab.addInitScript(() => {
    const { clear } = WebGL2RenderingContext.prototype;
    window.clears = 0;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      window.clears++;
      clear.call(this, mask);
    };
  });
}

async function draws(tab) {
  await frames(tab, 6);
  const before = await tab.evaluate(() => window.clears);
  await frames(tab, 10);
  return await tab.evaluate(() => window.clears) > before;
}

for (const name of fs.readdirSync(example('')).filter((each) => /\.(x3d|wrl)$/.test(each))) {
  pageTest(`${name} looks as render draws it, at five times`, async (tab) => {
    const url = await exported(example(name));
    await show(tab, `${url}#t=0.1&controls=0`);
    for (const time of [0.1, 1.5, 4.4, 7.3, 2.2]) {
      const picture = rendered(example(name), time);
      await call(tab, 'seek', time);
      await assertLooksLike(tab, picture, `at ${time} s`);
    }
    assert.deepEqual(tab.requests, [url]);
  });
}

pageTest('a link to the end of a cycle shows that end', async (tab) => {
  await show(tab, `${await exported(sliding)}#t=2&controls=0`);
  await assertLooksLike(tab, rendered(sliding, 2));
  for (const time of [0.5, 1]) {
    await call(tab, 'seek', time);
    await assertLooksLike(tab, rendered(sliding, time), `at ${time} s`);
  }
});

pageTest('the comparison tells two times apart', async (tab) => {
  assert.ok(await difference(tab, await rendered(example('cards.x3d'), 1.5), await rendered(example('cards.x3d'), 1.55)) > 3 * MOST_WRONG);
});

pageTest('the cards are under 1 MB, and a click lights a card in flight', async (tab) => {
  const url = await exported(example('cards.x3d'));
  assert.ok(fs.statSync(new URL(url)).size < 1e6);
  // The page's clock is the test's, so the card is in mid-flight at the click however slow the machine is.
  await tab.clock.install();
  await show(tab, `${url}#t=1.45&controls=0`);
  await tab.clock.pauseAt(Date.now() + 60000);
  await listen(tab, 'MERCURY.isLit');
  await call(tab, 'play');
  await tab.clock.runFor(50);
  await tab.mouse.click(140, 130);
  await tab.clock.runFor(100);
  assert.deepEqual(await tab.evaluate(() => window.heard), [true]);
  assert.ok(await clock(tab) > 1.55 && await clock(tab) < 1.7);
  assert.equal(await tab.locator('canvas').getAttribute('title'), 'Light it up');
});

pageTest('keys, clicks, the bar and links step a deck', async (tab) => {
  const url = await exported(example('talk.x3d'));
  await show(tab, url);
  await reading(tab, "Euclid's algorithm Four lines of code");
  await tab.keyboard.press('ArrowRight');
  await onSlide(tab, 2);
  await reading(tab, 'It reduces fractions');
  await tab.keyboard.press('ArrowRight');
  await tab.keyboard.press('ArrowRight');
  await onSlide(tab, 4);
  await tab.keyboard.press('ArrowLeft');
  await onSlide(tab, 3);
  await tab.mouse.click(240, 100);
  await onSlide(tab, 4);
  await tab.mouse.move(240, 300);
  await tab.getByRole('button', { name: 'Next slide' }).click();
  await onSlide(tab, 5);
  await tab.evaluate(() => (location.hash = 'slide=2'));
  await tab.getByText('2 / 10').waitFor();

  await tab.goto('about:blank');
  await show(tab, `${url}#slide=3&t=0&controls=0`);
  await assertLooksLike(tab, rendered(example('talk.x3d'), 0, '--set', 'DECK.whichChoice=2'));
});

pageTest('swipes and taps step a deck', async (tab) => {
  await show(tab, await exported(example('talk.x3d')));
  const screen = await tab.context().newCDPSession(tab);
  async function swipe(...xs) {
    for (const [i, x] of xs.entries())
      await screen.send('Input.dispatchTouchEvent', { type: i ? 'touchMove' : 'touchStart', touchPoints: [{ x, y: 100 }] });
    await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }
  await swipe(300, 200, 100);
  await onSlide(tab, 2);
  await swipe(240);
  await onSlide(tab, 3);
  await swipe(100, 200, 300);
  await onSlide(tab, 2);
}, { hasTouch: true });

pageTest('a switch that a clock steps is no deck', async (tab) => {
  await show(tab, `${await exported(example('icons.x3d'))}#t=0`);
  await tab.getByRole('slider', { name: 'Time' }).waitFor();
});

pageTest('it fills its window, and is sharp on a dense screen', async (tab) => {
  await show(tab, `${await exported(example('cards.x3d'))}#t=1.5&controls=0`);
  await tab.setViewportSize({ width: 240, height: 180 });
  await tab.waitForFunction(() => document.querySelector('vob-route').shadowRoot.querySelector('canvas').width === 480);
  await assertLooksLike(tab, rendered(example('cards.x3d'), 1.5));
}, { deviceScaleFactor: 2 });

pageTest('the bar plays, pauses and scrubs', async (tab) => {
  await show(tab, `${await exported(example('cards.x3d'))}#t=1.5`);
  assert.equal(await clock(tab), 1.5);
  await tab.getByRole('slider', { name: 'Time' }).click();
  await tab.getByText(/^0:0[56]\./).waitFor();
  const scrubbed = await clock(tab);
  await tab.getByRole('button', { name: 'Play' }).click();
  await tab.waitForFunction((time) => document.querySelector('vob-route').currentTime > time + 0.1, scrubbed);
  await tab.keyboard.press('Space');
  await tab.getByRole('button', { name: 'Play' }).waitFor();
});

pageTest('a drag turns the scene, and keys reach a sensor', async (tab) => {
  const file = scene('input.x3d', `<Shape><Appearance><Material/></Appearance><Box/></Shape><StringSensor DEF="TYPED"/>
    <ProximitySensor DEF="EYE" size="99 99 99"/>`);
  await show(tab, await exported(file));
  await listen(tab, 'EYE.position_changed');
  await tab.mouse.move(200, 100);
  await tab.mouse.down();
  await tab.mouse.move(300, 100);
  await tab.mouse.up();
  await tab.waitForFunction(() => window.heard.at(-1)?.[0] < -7);
  await tab.reload();
  await listen(tab, 'TYPED.finalText');
  await tab.evaluate(() => document.querySelector('vob-route').ready);
  await tab.keyboard.type('f v\n');
  assert.deepEqual(await heard(tab), ['f v']);
});

pageTest('it draws only while something moves', async (tab) => {
  await countFrames(tab);
  await show(tab, await exported(sliding));
  assert.ok(await draws(tab));
  await call(tab, 'pause');
  assert.ok(!await draws(tab));
  await show(tab, await exported(example('resort.x3d')));
  assert.ok(!await draws(tab));
});

pageTest('it survives a lost context', async (tab) => {
  await show(tab, `${await exported(example('cards.x3d'))}#t=1&controls=0`);
  await tab.evaluate(async () => {
    const element = document.querySelector('vob-route');
    const canvas = element.shadowRoot.querySelector('canvas');
    const switcher = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    const next = (type) => new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve, 100)));
    switcher.loseContext();
    await next('webglcontextlost');
    await element.seek(1.5);
    switcher.restoreContext();
    await next('webglcontextrestored');
  });
  await assertLooksLike(tab, rendered(example('cards.x3d'), 1.5));
  tab.complaints = tab.complaints.filter((line) => !line.includes('CONTEXT_LOST_WEBGL'));
});

pageTest('with reduced motion nothing starts by itself, and a step cuts to its slide', async (tab) => {
  await show(tab, await exported(example('cards.x3d')));
  await frames(tab, 10);
  assert.ok(await clock(tab) < 0.01);
  await show(tab, `${await exported(example('talk.x3d'))}#controls=0`);
  await tab.keyboard.press('ArrowRight');
  await assertLooksLike(tab, rendered(example('talk.x3d'), 0, '--set', 'DECK.whichChoice=1'));
}, { reducedMotion: 'reduce' });

pageTest('with no WebGL 2 it shows a still picture, and says why', async (tab) => {
  await tab.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await tab.goto(await exported(example('talk.x3d'), '--size', '480x360'));
  await tab.getByRole('alert').getByText('no WebGL 2').evaluate((message) => message.remove());
  await tab.getByRole('img').evaluate((image) => image.decode());
  await assertLooksLike(tab, rendered(example('talk.x3d'), 0));
});

pageTest('text and data that arrive later draw as they do natively', async (tab) => {
  const file = scene('late.x3d', `<VobText DEF="WORDS" translation="0 3 0" width="6">x</VobText>
    <VobNumber DEF="SUM" translation="0 1 0" format="{,.1f} \u20ac"/><VobChart DEF="SHOPS" translation="0 -2 0" size="7 2.5" x="shop" y="n">shop,n\na,1</VobChart>`);
  const values = { 'WORDS.string': 'To AVATAR: a new text that wraps, twice over', 'SUM.value': -12345.6, 'SHOPS.data': 'shop;n\n"We; Two";3\n Yonder ;4,5' };
  const picture = (changes) => rendered(file, 1, ...Object.entries({ ...values, ...changes }).flatMap(([field, value]) => ['--set', `${field}=${value}`]));
  await show(tab, `${await exported(file)}#t=0&controls=0`);
  for (const [field, value] of Object.entries(values)) await call(tab, 'send', field, value);
  await assertLooksLike(tab, picture());

  const rows = [{ shop: 'P', n: 2 }, { n: 7, shop: 'Q', more: null }];
  await call(tab, 'send', 'SHOPS.data', rows);
  await call(tab, 'send', 'WORDS.string', '\u00c5\u00f8 \u0416\u03a9 \u05e9\u05dc\u05d5\u05dd');
  await assertLooksLike(tab, picture({ 'SHOPS.data': JSON.stringify(rows), 'WORDS.string': '\u00c5\u00f8 \u0416\u03a9 \u05e9\u05dc\u05d5\u05dd' }));
});

pageTest('images, drawings, emoji, Inlines and a Script\'s XML all draw', async (tab) => {
  const kinds = ['png', 'jpg', 'gif', 'bmp', 'webp'];
  for (const kind of kinds)
    execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'testsrc=size=64x48', '-frames', '1', path.join(folder, `image.${kind}`)]);
  write('cut.jpg', fs.readFileSync(path.join(folder, 'image.jpg')).subarray(0, -2));
  write('art.svg', `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"><linearGradient id="g"><stop stop-color="red"/>
    <stop offset="1" stop-color="blue" stop-opacity="0.5"/></linearGradient><rect width="9" height="9" fill="url(#g)"/>
    <circle cx="15" cy="5" r="4" fill="gold" stroke="green"/></svg>`);
  write('part.wrl', Buffer.from('#VRML V2.0 utf8\r\nShape { geometry Text { string "caf\xe9" } }', 'latin1'));
  const tiles = [...kinds.map((kind) => `IMAGE.${kind}`), 'cut.jpg', 'art.svg'].map((url, i) => `<Transform translation="${1.5 * i - 4.5} 3 0">
    <Shape><Appearance><ImageTexture url='"${url}"'/></Appearance><Rectangle2D size="1.4 1.4"/></Shape></Transform>`);
  const file = scene('media.x3d', `${tiles.join('')}<VobDrawing url='"art.svg"' size="4 2" translation="-2.5 0.5 0"/>
    <VobText translation="2.5 0.5 0" size="1">ok &#x1F600;</VobText><Transform translation="-4 -3 0"><Inline url='"part.wrl"'/></Transform>
    <Transform DEF="HOLDER" translation="3 -2.5 0"/><Script DEF="MAKER"><field name="made" type="MFNode" accessType="outputOnly"/><![CDATA[ecmascript:
      function initialize() { made = Browser.createX3DFromString('<X3D><Scene><!-- a --><Shape><Appearance><Material diffuseColor="0 1 0"/>' +
        '</Appearance><Sphere/></Shape></Scene></X3D>').rootNodes; }]]></Script>
    <ROUTE fromNode="MAKER" fromField="made" toNode="HOLDER" toField="children"/>`);
  await show(tab, `${await exported(file)}#t=0.1&controls=0`);
  await assertLooksLike(tab, rendered(file, 0.1));
});

pageTest('a sound plays after a click', async (tab) => {
  execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=441:duration=1', path.join(folder, 'tone.wav')]);
  await tab.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (time) {
      window.samples = Array.from(this.buffer.getChannelData(0));
      start.call(this, time);
    };
  });
  await show(tab, await exported(scene('sound.x3d', `<Sound spatialize="false" minFront="99" maxFront="100" minBack="99" maxBack="100">
    <AudioClip url='"tone.wav"' loop="true"/></Sound>`)));
  await tab.mouse.click(100, 100);
  // The first buffer, and any after the device ran dry, starts with the mixer's margin of silence.
  const samples = await (await tab.waitForFunction(() => window.samples?.slice(0, 100).some((each) => each > 0.05) && window.samples)).jsonValue();
  const rises = samples.filter((each, i) => each > 0 && samples[i - 1] <= 0).length;
  assert.ok(Math.abs(rises - samples.length / 100) <= 2, `${rises} cycles in ${samples.length} samples`);
  tab.complaints = tab.complaints.filter((line) => !line.includes('AudioContext'));
});

pageTest('a scene is data', async (tab) => {
  const markup = '</title></script><img src=x onerror="window.wasRun=1">';
  const escaped = markup.replaceAll('<', '&lt;').replaceAll('"', '&quot;');
  const file = scene('markup.x3d', `<WorldInfo title="${escaped}"/><VobText size="0.2">${escaped}</VobText>
    <Script DEF="PROBE"><field name="ask" type="SFBool" accessType="inputOnly"/><field name="found" type="SFString" accessType="outputOnly"/>
    <![CDATA[ecmascript: function ask() { found = [typeof window, typeof document, typeof fetch, typeof location].join(); }]]></Script>`);
  const url = await exported(file);
  await show(tab, url);
  assert.equal(await tab.title(), markup);
  await reading(tab, 'onerror');
  await listen(tab, 'PROBE.found');
  await call(tab, 'send', 'PROBE.ask', true);
  assert.deepEqual(await heard(tab), ['undefined,undefined,undefined,undefined']);
  assert.deepEqual(await tab.evaluate(() => [window.wasRun, document.images.length]), [undefined, 0]);
  assert.deepEqual(tab.requests, [url]);
});

pageTest('a Script that never ends, or recurses for ever, is stopped', async (tab) => {
  const file = scene('endless.x3d', `${['for (;;);', 'go();', '[1].map(go);', 'var o = { get x() { return o.x; } }; o.x;'].map((code, i) =>
    `<Script DEF="S${i}"><field name="go" type="SFBool" accessType="inputOnly"/><![CDATA[ecmascript: function go() { ${code} }]]></Script>`).join('\n')}
    <BooleanToggle DEF="ALIVE"/>`);
  await show(tab, await exported(file));
  for (const i of [3, 2, 1, 0]) await call(tab, 'send', `S${i}.go`, true);
  await listen(tab, 'ALIVE.toggle');
  await frames(tab);
  await call(tab, 'send', 'ALIVE.set_boolean', true);
  assert.deepEqual(await heard(tab), [true]);
  assert.deepEqual(tab.complaints.splice(0).map((line) => /^endless.x3d:(\d)/.exec(line)?.[1]), ['5', '4', '3', '2']);
});

pageTest('a page of one\'s own drives scenes through the element', async (tab) => {
  const site = path.join(folder, 'site');
  await vobroute('export', example('cards.x3d'), '-o', `${site}/`);
  await vobroute('export', scene('a b#.x3d', `<Transform DEF="T"><Shape><Box/></Shape></Transform><Background skyColor="1 0 0" transparency="1"/>
    <TimeSensor DEF="TIME" cycleInterval="10"/>`), '-o', site);
  write('site/own.html', `<!DOCTYPE html><link rel="icon" href="data:,"><body style="margin: 0; background: black"><script src="vobroute.js"></script>
    <vob-route src="a%20b%23.vobpack" controls="0"></vob-route><div style="height: 2000px"></div><vob-route id="far" src="cards.vobpack"></vob-route>`);
  const server = await serve(site);
  after(server.close);
  await countFrames(tab);
  await show(tab, `${server.site}/a%20b%23.html`);
  await show(tab, `${server.site}/own.html`);
  await tab.evaluate(() => window.far.ready);
  assert.ok(!await draws(tab));

  await listen(tab, 'T.translation_changed');
  await call(tab, 'send', 'T.set_translation', [1, 2, 3]);
  await heard(tab);
  await call(tab, 'send', 'T.translation', '2 0 0');
  assert.deepEqual(await heard(tab, 2), [[1, 2, 3], [2, 0, 0]]);
  await assert.rejects(call(tab, 'send', 'T.translaton', 1), /translation/);
  await assert.rejects(call(tab, 'send', 'T.translation', [1, 2]), /T\.translation/);
  await assert.rejects(call(tab, 'send', 'U.translation', 1), /U\.translation/);

  // Going back loads the scene again, with what was sent and who listens.
  await call(tab, 'pause');
  await call(tab, 'seek', 0);
  assert.deepEqual((await heard(tab, 3))[2], [2, 0, 0]);
  await assertLooksLike(tab, rendered(path.join(folder, 'a b#.x3d'), 0, '--set', 'T.translation=2 0 0'));

  const before = await tab.evaluate(() => window.far.currentTime);
  await frames(tab, 5);
  assert.equal(await tab.evaluate(() => window.far.currentTime), before);
  await tab.evaluate(() => window.far.scrollIntoView());
  await tab.waitForFunction((time) => window.far.currentTime > time + 0.1, before);

  write('site/cut.vobpack', 'no pack');
  await tab.evaluate(() => window.far.setAttribute('src', 'cut.vobpack'));
  await tab.getByRole('alert').getByText('Export it again').waitFor();
});
pageTest('the browser decodes an Ogg, and an oscillator plays beside it', async (tab) => {
  execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=900:duration=60', path.join(folder, 'tone.ogg')]);
  await tab.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (time) {
      // Of each channel, the amplitude at its tone, over four and eight periods.
      if (this.buffer.length >= 196) window.levels = [900, 1800].map((frequency, channel) => {
        const samples = this.buffer.getChannelData(channel).slice(-196);
        const sum = (wave) => samples.reduce((all, each, i) => all + each * wave(2 * Math.PI * frequency * i / 44100), 0);
        return Math.hypot(sum(Math.sin), sum(Math.cos)) / 98;
      });
      start.call(this, time);
    };
  });
  const url = await exported(scene('graph.x3d', `<AudioDestination><ChannelMerger>
    <AudioClip containerField="children" url='"tone.ogg"' loop="true"/><OscillatorSource frequency="1800" gain="0.5"/>
    </ChannelMerger></AudioDestination>`));
  assert.ok(fs.statSync(new URL(url)).size < fs.statSync(new URL(await exported(sliding))).size + 2 * fs.statSync(path.join(folder, 'tone.ogg')).size);
  await show(tab, url);
  await tab.mouse.click(100, 100);
  await tab.waitForFunction(() => Math.abs(window.levels?.[0] - 0.125) < 0.01 && Math.abs(window.levels[1] - 0.5) < 0.01);
  tab.complaints = tab.complaints.filter((line) => !line.includes('AudioContext'));
});

// The pack has a blue wall, and a Script that adds up the lengths of a sound of 0.25 s and a movie of 2 s.
pageTest('a pack of the first release plays', async (tab) => {
  const site = path.join(folder, 'stored');
  await vobroute('export', sliding, '-o', `${site}/`);
  fs.copyFileSync(new URL('released.vobpack', import.meta.url), path.join(site, 'released.vobpack'));
  write('stored/own.html', `<!DOCTYPE html><link rel="icon" href="data:,"><body style="margin: 0"><script src="vobroute.js"></script>
    <vob-route src="released.vobpack" controls="0"></vob-route>`);
  const server = await serve(site);
  after(server.close);
  await show(tab, `${server.site}/own.html`);
  await listen(tab, 'SUM.seconds');
  assert.equal((await heard(tab))[0], 2.25);
  await assertLooksLike(tab, rendered(scene('blue.x3d', '<Background skyColor="0 0 0.996"/>'), 0));
});
