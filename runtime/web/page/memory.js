// The build joins this folder's files into one script, in the order of web/build.mk. web/page.h declares what the
// module imports.

/** @typedef {(...values: (number | boolean)[]) => number} Exported */
/** @typedef {Record<string, (...values: number[]) => number | bigint | boolean | void>} Imports */

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** An instance of the module. A view of its memory lasts until the module next allocates. */
class Instance {
  /** @type {Record<string, Exported>} */
  call = {};
  memory = new WebAssembly.Memory({ initial: 0 });

  /** @param {WebAssembly.Exports} exports */
  attach(exports) {
    this.call = /** @type {Record<string, Exported>} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  }

  /** @param {number} at @param {number} [size] */
  bytes(at, size) {
    return new Uint8Array(this.memory.buffer, at, size);
  }

  /** @param {number} at @param {number} [count] */
  integers(at, count) {
    return new Int32Array(this.memory.buffer, at, count);
  }

  /** @param {number} at @param {number} [count] */
  floats(at, count) {
    return new Float32Array(this.memory.buffer, at, count);
  }

  /** @param {number} at @param {number} [size] up to the NUL by default */
  text(at, size = this.bytes(at).indexOf(0)) {
    return decoder.decode(this.bytes(at, size));
  }

  /** @param {number} size */
  allocate(size) {
    const at = this.call.allocate(Math.max(size, 1));
    if (!at) throw new RangeError('out of memory');
    return at;
  }

  /** A copy with a NUL after it, for the caller to release. @param {string} text */
  copyText(text) {
    const bytes = encoder.encode(`${text}\0`);
    const at = this.allocate(bytes.length);
    this.bytes(at).set(bytes);
    return at;
  }

  /**
   * @template Result
   * @param {string[]} texts
   * @param {(copies: number[]) => Result} use
   */
  withTexts(texts, use) {
    const copies = texts.map((text) => this.copyText(text));
    const result = use(copies);
    for (const copy of copies) this.call.release(copy);
    return result;
  }

  /**
   * @template Result
   * @param {number} size
   * @param {(at: number) => Result} use
   */
  withRoom(size, use) {
    const at = this.allocate(size);
    const result = use(at);
    this.call.release(at);
    return result;
  }

  /** Appends to a vr_buffer. @param {number} buffer @param {Uint8Array | string} content */
  append(buffer, content) {
    const bytes = typeof content === 'string' ? encoder.encode(content) : content;
    const at = this.call.extend(buffer, bytes.length);
    if (at) this.bytes(at).set(bytes);
  }
}
