// <vob-route>, which vobroute.d.ts declares. In an exported page it has the attribute `page`, and then takes the
// window's keys and its options from the address.

/** @typedef {import('./vobroute').VobRouteElement} Published */

/** By their urls. All scenes in a page share one. @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url).catch(() => null);
  if (response?.ok) return unzip(new Uint8Array(await response.arrayBuffer()));
  throw new Error(url.protocol === 'file:'
    ? 'A browser loads this scene only from a web server. For a page that opens from a disk, export to one .html file.'
    : `${url} cannot be loaded.`);
}

/** @param {Element} element @param {string} part */
async function readDataBlock(element, part) {
  const text = element.querySelector(`script[data-part="${part}"]`)?.textContent;
  if (!text) throw new Error('<vob-route> needs a src that names a .vobpack file, which "vobroute export -o DIR/" writes.');
  // Base 85, as api/html.c writes it. Missing digits count as the highest.
  const groups = new DataView(new ArrayBuffer(4 * Math.ceil(text.length / 5)));
  for (let at = 0, group = 0; at < 5 * groups.byteLength / 4; at++) {
    const code = text.charCodeAt(at) || 125;
    group = (at % 5 ? group * 85 : 0) + code - (code > 60 ? 41 : 40);
    if (at % 5 === 4) groups.setUint32((at - 4) / 5 * 4, group);
  }
  return unzip(new Uint8Array(groups.buffer, 0, Math.floor(text.length * 4 / 5)));
}

/** The module lies beside the scene. @param {URL} scene */
function moduleFor(scene) {
  const url = new URL('vobroute.wasm', scene);
  const module = modules.get(url.href) ?? download(url).then(WebAssembly.compile);
  modules.set(url.href, module);
  return module;
}

/** @implements {Published} */
class VobRoute extends HTMLElement {
  static observedAttributes = ['src'];
  /** @type {Promise<Player> | undefined} */
  #loading;
  /** @type {Player | undefined} */
  #player;
  #loads = 0;
  #followAddress = () => this.#player?.apply(this.#options());

  connectedCallback() {
    if (!this.hasAttribute('tabindex')) this.tabIndex = 0;
    this.role ??= 'group';
    if (this.hasAttribute('page')) window.addEventListener('hashchange', this.#followAddress);
    void this.#start();
  }

  disconnectedCallback() {
    window.removeEventListener('hashchange', this.#followAddress);
    this.#stop();
  }

  /** @param {string} _name @param {string | null} old @param {string | null} src */
  attributeChangedCallback(_name, old, src) {
    if (!this.#loading || old === src) return;
    this.#stop();
    void this.#start();
  }

  #stop() {
    this.#loads++;
    this.#player?.close();
    this.#player = this.#loading = undefined;
  }

  #start() {
    if (!this.#loading) {
      this.#loading = this.#load(this.#loads);
      this.#loading.catch(() => {}); // the element shows it
    }
    return this.#loading;
  }

  /** @returns {PlayOptions} */
  #options() {
    const address = new URLSearchParams(this.hasAttribute('page') ? location.hash.slice(1) : '');
    const [time, slide, controls] = ['t', 'slide', 'controls'].map((name) =>
      Number.parseFloat(address.get(name) ?? this.getAttribute(name) ?? ''));
    return { time: time >= 0 ? time : undefined, slide: slide >= 1 ? Math.floor(slide) - 1 : undefined, hasBar: controls !== 0 };
  }

  /** @param {number} turn which of its loads this is */
  async #load(turn) {
    const view = new View(this);
    /** @type {Uint8Array<ArrayBuffer> | undefined} */
    let pack;
    try {
      const src = this.getAttribute('src');
      const url = src === null ? null : new URL(src, document.baseURI);
      const compiling = url ? moduleFor(url) : readDataBlock(this, 'module').then(WebAssembly.compile);
      const unpacking = url ? download(url) : readDataBlock(this, 'pack');
      compiling.catch(() => {}); // it is awaited below, unless something fails before
      pack = await unpacking;
      const gl = view.canvas.getContext('webgl2');
      if (!gl) throw new Error('This is a still picture, as this browser has no WebGL 2. Switch on its hardware acceleration, or try another.');
      const player = new Player(view, gl, this.hasAttribute('page'));
      const [images, setPack] = await Promise.all([
        decodeImages(pack), compiling.then((module) => startEngine(player.instance, module, player.hooks()))]);
      if (turn !== this.#loads) throw new Error('The element was removed, or its src changed, before the scene had loaded.');
      setPack(pack, images);
      player.open(this.#options());
      return (this.#player = player);
    } catch (error) {
      for (const { content } of pack ? recordsOf(pack, RECORD.poster) : []) view.showPoster(content);
      view.showMessage(error instanceof WebAssembly.CompileError
        ? 'This is a still picture, as this browser is too old for the player. Update it.'
        : /** @type {Error} */ (error).message);
      throw error;
    }
  }

  /**
   * At once if the scene is loaded, and else in the order of the calls.
   * @template Result
   * @param {(player: Player) => Result | Promise<Result>} act
   * @returns {Promise<Result>}
   */
  async #whenLoaded(act) {
    return act(this.#player ?? await this.#start());
  }

  get ready() {
    return this.#whenLoaded((player) => player.movies.settled());
  }

  get currentTime() {
    return this.#player?.time ?? 0;
  }

  get paused() {
    return this.#player?.paused ?? true;
  }

  /** @param {string} field @param {unknown} value */
  send(field, value) {
    return this.#whenLoaded((player) => {
      player.fields.send(player.instance.call.world(), field, value);
      player.afterAction();
    });
  }

  /** @param {string} field @param {(value: any) => void} callback */
  listen(field, callback) {
    const listening = this.#whenLoaded((player) => player.fields.listen(player.instance.call.world(), field, callback));
    return () => void listening.then((end) => end());
  }

  /** @param {number} seconds */
  seek(seconds) {
    return this.#whenLoaded((player) => {
      if (!Number.isFinite(seconds)) throw new TypeError('seek takes a number of seconds');
      player.seek(seconds);
      return player.movies.settled();
    });
  }

  play() {
    return this.#whenLoaded((player) => player.setPaused(false));
  }

  pause() {
    return this.#whenLoaded((player) => player.setPaused(true));
  }
}

if (!customElements.get('vob-route')) customElements.define('vob-route', VobRoute);
