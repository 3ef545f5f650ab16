// Values into and out of the scene, in the forms that `vobroute play --events` and `--listen` use.

/** @typedef {(value: unknown) => void} Listener */

class Fields {
  /** The latest value of each field that keeps one, for when a seek loads the scene again. @type {Map<string, unknown>} */
  #sent = new Map();
  /** By the number that the module knows them by, less 1. @type {{ path: string, type: string, callbacks: Set<Listener> }[]} */
  #outputs = [];
  /** @type {{ number: number, value: unknown }[]} */
  #heard = [];

  /** @param {Instance} instance */
  constructor(instance) {
    this.instance = instance;
  }

  /** @param {number | boolean} ok @param {string} path */
  #need(ok, path) {
    if (!ok) throw new Error(`${path}: ${this.instance.text(this.instance.call.fieldError())}`);
  }

  /** Returns its type, and its one spelling. @param {number} world @param {string} path */
  #find(world, path) {
    const { instance } = this;
    const dot = path.lastIndexOf('.');
    if (dot < 0) throw new Error(`"${path}" is no NODE.field`);
    const node = path.slice(0, dot);
    const type = instance.withTexts([node, path.slice(dot + 1)], (names) => instance.call.find(world, ...names));
    this.#need(type, path);
    return { type: instance.text(type), path: `${node}.${instance.text(instance.call.fieldName())}` };
  }

  /** What is no string goes as its JSON, which is how a table arrives. @param {unknown[]} values */
  #sendStrings(values) {
    const { instance } = this;
    const texts = values.map((value) => (typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value)));
    return instance.withTexts(texts, (copies) => instance.withRoom(4 * copies.length, (at) => {
      instance.integers(at).set(copies);
      return instance.call.sendStrings(at, copies.length);
    }));
  }

  /** @param {unknown} value @param {string} type */
  #sendNumbers(value, type) {
    const { instance } = this;
    const list = ArrayBuffer.isView(value) ? Array.from(/** @type {Float64Array} */ (value)) : [value].flat(4);
    if (list.some((each) => typeof each !== 'boolean' && !Number.isFinite(each)))
      throw new TypeError(`an ${type} takes numbers, or its text as in a .wrl file`);
    const numbers = [...list.map(Number), ...(type === 'SFColorRGBA' && list.length === 3 ? [1] : [])];
    return instance.withRoom(8 * numbers.length, (at) => {
      new Float64Array(instance.memory.buffer, at).set(numbers);
      return instance.call.sendNumbers(at, numbers.length);
    });
  }

  /** @param {number} world @param {string} name @param {unknown} value */
  send(world, name, value) {
    const { instance } = this;
    const { type, path } = this.#find(world, name);
    if (type.endsWith('String'))
      this.#need(this.#sendStrings(type === 'MFString' && Array.isArray(value) ? value : [value]), path);
    else if (type === 'SFTime' && value === 'now')
      this.#need(this.#sendNumbers(instance.call.date(), type), path);
    else if (typeof value === 'string' || value === null)
      this.#need(instance.withTexts([value ?? 'NULL'], ([text]) => instance.call.sendText(text)), path);
    else
      this.#need(this.#sendNumbers(value, type), path);
    if (instance.call.fieldIsState() && type !== 'SFTime') this.#sent.set(path, value);
  }

  /** Returns a function that ends it. @param {number} world @param {string} name @param {Listener} callback */
  listen(world, name, callback) {
    const { type, path } = this.#find(world, name);
    const number = this.#outputs.findIndex((output) => output.path === path) + 1 || this.#outputs.length + 1;
    this.#need(this.instance.call.listen(number), path);
    const { callbacks } = (this.#outputs[number - 1] ??= { path, type, callbacks: new Set() });
    callbacks.add(callback);
    return () => void callbacks.delete(callback);
  }

  /** @param {number} world one that a seek has loaded */
  restore(world) {
    for (const [path, value] of this.#sent) this.send(world, path, value);
    this.#outputs.forEach(({ path }, i) => {
      this.#find(world, path);
      this.instance.call.listen(i + 1);
    });
  }

  /** @param {string} type */
  #readItems(type) {
    const { instance } = this;
    const { call } = instance;
    if (/String|Node/.test(type)) {
      return Array.from({ length: call.fieldCount() }, (_, i) => {
        const at = call.getString(i);
        return at ? instance.text(at) : null;
      });
    }
    const count = call.getNumbers(0, 0);
    const numbers = instance.withRoom(8 * count, (at) =>
      Array.from(new Float64Array(instance.memory.buffer, at, call.getNumbers(at, count))));
    const width = call.fieldWidth() || count;
    if (width === 1) return type.endsWith('Bool') ? numbers.map(Boolean) : numbers;
    return Array.from({ length: count / width }, (_, i) => numbers.slice(i * width, (i + 1) * width));
  }

  /** Inside a tick, so the callbacks wait. @param {number} number */
  hear(number) {
    const { type } = this.#outputs[number - 1];
    const items = this.#readItems(type);
    this.#heard.push({ number, value: type.startsWith('MF') ? items : items[0] });
  }

  /** @param {boolean} onlyLatest of each field, as after a seek */
  deliver(onlyLatest) {
    const all = this.#heard.splice(0);
    for (const { number, value } of onlyLatest ? new Map(all.map((event) => [event.number, event])).values() : all) {
      for (const callback of this.#outputs[number - 1].callbacks) {
        try {
          callback(value);
        } catch (error) {
          reportError(error);
        }
      }
    }
  }
}
