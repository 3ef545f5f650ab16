// OpenGL ES 3.0 on WebGL 2, as far as draw/gl calls it. Objects get numbers, and pointers become views.

/** @typedef {{ program: WebGLProgram, isLinked: boolean, logs: string[], uniforms: Map<string, number> }} Linked */
/** A shader or a program. @typedef {{ sources: string[], shaders?: Source[], log?: string, linked?: Linked }} Source */

class GlBridge {
  /** By number. A deleted one leaves a null. @type {(object | null)[]} */
  #objects = [null];
  /** @type {number[]} */
  #spareNumbers = [];
  /** Each seek backwards compiles a scene's shaders anew, so programs are kept by their source. @type {Map<string, Linked>} */
  #programs = new Map();
  /** @type {(WebGLUniformLocation | null)[]} */
  #uniforms = [];
  /** @type {Map<number, Source>} */
  #sources = new Map();
  /** What is bound to the framebuffer that is drawn into, and to the one that is read. */
  #framebuffers = { draw: 0, read: 0 };
  #version = 0;

  /** @param {WebGL2RenderingContext} gl @param {Instance} instance */
  constructor(gl, instance) {
    this.gl = gl;
    this.instance = instance;
  }

  /** After the context is lost. */
  forgetPrograms() {
    this.#programs.clear();
    this.#uniforms = [];
  }

  /** @param {object | null} object */
  #add(object) {
    const number = this.#spareNumbers.pop() ?? this.#objects.length;
    this.#objects[number] = object;
    return number;
  }

  /** @param {number} number */
  #remove(number) {
    const object = this.#objects[number];
    this.#objects[number] = null;
    this.#sources.delete(number);
    if (number) this.#spareNumbers.push(number);
    return object;
  }

  /** The calls that take only numbers go straight through. @param {string} name @returns {Imports[string]} */
  direct(name) {
    const method = Reflect.get(this.gl, name[2].toLowerCase() + name.slice(3));
    return method?.bind(this.gl) ?? (() => { throw new Error(`WebGL has no ${name}`); });
  }

  /** @returns {Imports} */
  imports() {
    return { ...this.#objectImports(), ...this.#dataImports(), ...this.#programImports(), ...this.#uniformImports(),
      ...this.#queryImports() };
  }

  /** @returns {Imports} */
  #objectImports() {
    const { gl, instance } = this;
    const objects = this.#objects;
    /** @type {Imports} */
    const imports = {
      glBindBuffer: (target, number) => gl.bindBuffer(target, objects[number]),
      glBindRenderbuffer: (target, number) => gl.bindRenderbuffer(target, objects[number]),
      glBindSampler: (unit, number) => gl.bindSampler(unit, objects[number]),
      glBindTexture: (target, number) => gl.bindTexture(target, objects[number]),
      glBindVertexArray: (number) => gl.bindVertexArray(objects[number]),
      glBindFramebuffer: (target, number) => {
        if (target !== gl.READ_FRAMEBUFFER) this.#framebuffers.draw = number;
        if (target !== gl.DRAW_FRAMEBUFFER) this.#framebuffers.read = number;
        gl.bindFramebuffer(target, objects[number]);
      },
      glFramebufferRenderbuffer: (target, place, kind, number) =>
        gl.framebufferRenderbuffer(target, place, kind, objects[number]),
      glFramebufferTexture2D: (target, place, kind, number, level) =>
        gl.framebufferTexture2D(target, place, kind, objects[number], level),
      glSamplerParameteri: (number, name, value) => gl.samplerParameteri(objects[number] ?? {}, name, value),
      glSamplerParameterf: (number, name, value) => gl.samplerParameterf(objects[number] ?? {}, name, value),
    };
    for (const kind of /** @type {const} */ (['Buffer', 'Framebuffer', 'Renderbuffer', 'Sampler', 'Texture', 'VertexArray'])) {
      imports[`glGen${kind}s`] = (count, at) => {
        for (let i = 0; i < count; i++) instance.integers(at)[i] = this.#add(gl[`create${kind}`]());
      };
      imports[`glDelete${kind}s`] = (count, at) => {
        for (const number of instance.integers(at, count)) gl[`delete${kind}`](this.#remove(number));
      };
    }
    return imports;
  }

  /** @returns {Imports} */
  #dataImports() {
    const { gl, instance } = this;
    return {
      glBufferData: (target, size, at, usage) =>
        at ? gl.bufferData(target, instance.bytes(at, size), usage) : gl.bufferData(target, size, usage),
      glBufferSubData: (target, offset, size, at) => gl.bufferSubData(target, offset, instance.bytes(at, size)),
      glTexImage2D: (target, level, inner, width, height, border, format, type, at) => gl.texImage2D(
        target, level, inner, width, height, border, format, type, at ? instance.bytes(at, 4 * width * height) : null),
      glTexImage3D: (target, level, inner, width, height, depth, border, format, type, at) => gl.texImage3D(
        target, level, inner, width, height, depth, border, format, type, instance.bytes(at, 4 * width * height * depth)),
      glDrawBuffers: (count, at) => gl.drawBuffers([...instance.integers(at, count)]),
      glClearDepthf: (depth) => gl.clearDepth(depth),
      glDepthRangef: (near, far) => gl.depthRange(near, far),
    };
  }

  /** @param {string[]} sources the vertex shader's and the fragment shader's @returns {Linked} */
  #link(sources) {
    const { gl } = this;
    const program = gl.createProgram();
    const shaders = [gl.createShader(gl.VERTEX_SHADER), gl.createShader(gl.FRAGMENT_SHADER)].filter((each) => each !== null);
    shaders.forEach((shader, i) => {
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    const isLinked = Boolean(gl.getProgramParameter(program, gl.LINK_STATUS));
    const logs = isLinked ? [] : [...shaders.map((shader) => gl.getShaderInfoLog(shader) ?? ''), gl.getProgramInfoLog(program) ?? ''];
    for (const shader of shaders) gl.deleteShader(shader);
    return { program, isLinked, logs, uniforms: new Map() };
  }

  /** @returns {Imports} */
  #programImports() {
    const { gl, instance } = this;
    const create = () => {
      const number = this.#add(null);
      this.#sources.set(number, { sources: [], shaders: [] });
      return number;
    };
    /** @param {number} number @returns {Source} */
    const entry = (number) => this.#sources.get(number) ?? { sources: [] };
    /** @param {string} text @param {number} room @param {number} at */
    const copy = (text, room, at) => void encoder.encodeInto(text, instance.bytes(at, room - 1));
    /** @param {'getActiveUniform' | 'getActiveAttrib'} method @returns {Imports[string]} */
    const describe = (method) => (number, index, room, _length, sizeAt, typeAt, nameAt) => {
      const { linked } = entry(number);
      const variable = linked && gl[method](linked.program, index);
      instance.integers(sizeAt)[0] = variable?.size ?? 0;
      instance.integers(typeAt)[0] = variable?.type ?? 0;
      copy(variable?.name ?? '', room, nameAt);
    };
    return {
      glCreateShader: create,
      glCreateProgram: create,
      glDeleteShader: (number) => void this.#remove(number),
      glDeleteProgram: (number) => void this.#remove(number),
      glShaderSource: (shader, _count, texts) => entry(shader).sources.push(instance.text(instance.integers(texts)[0])),
      glCompileShader() {},
      glAttachShader: (program, shader) => {
        entry(program).sources.push(...entry(shader).sources);
        entry(program).shaders?.push(entry(shader));
      },
      glLinkProgram: (number) => {
        const program = entry(number);
        const key = program.sources.join('');
        program.linked = this.#programs.get(key) ?? this.#link(program.sources);
        this.#programs.set(key, program.linked);
        for (const [i, each] of [...program.shaders ?? [], program].entries()) each.log = program.linked.logs[i];
      },
      glGetProgramiv: (number, name, at) => {
        const { linked } = entry(number);
        instance.integers(at)[0] = Number(linked && (name === gl.LINK_STATUS ? linked.isLinked : gl.getProgramParameter(linked.program, name)));
      },
      glGetShaderInfoLog: (number, room, _length, at) => copy(entry(number).log ?? '', room, at),
      glGetProgramInfoLog: (number, room, _length, at) => copy(entry(number).log ?? '', room, at),
      glGetActiveUniform: describe('getActiveUniform'),
      glGetActiveAttrib: describe('getActiveAttrib'),
      glGetAttribLocation: (number, at) => {
        const { linked } = entry(number);
        return linked ? gl.getAttribLocation(linked.program, instance.text(at)) : -1;
      },
      glUseProgram: (number) => gl.useProgram(entry(number).linked?.program ?? null),
      glGetUniformLocation: (number, at) => {
        const { linked } = entry(number);
        const name = instance.text(at);
        if (linked && !linked.uniforms.has(name)) {
          const location = gl.getUniformLocation(linked.program, name);
          linked.uniforms.set(name, location ? this.#uniforms.push(location) - 1 : -1);
        }
        return linked?.uniforms.get(name) ?? -1;
      },
    };
  }

  /** @returns {Imports} */
  #uniformImports() {
    const { gl, instance } = this;
    const place = (/** @type {number} */ number) => this.#uniforms[number] ?? null;
    // WebGL refuses an empty list.
    /** @param {number} width @param {(where: WebGLUniformLocation | null, at: number, count: number) => void} set */
    const list = (width, set) => (/** @type {number} */ number, /** @type {number} */ count, /** @type {number} */ at) =>
      count > 0 && set(place(number), at, width * count);
    /** @type {Imports} */
    const lists = {};
    for (const width of /** @type {const} */ ([1, 2, 3, 4])) {
      lists[`glUniform${width}iv`] = list(width, (where, at, count) => gl[`uniform${width}iv`](where, instance.integers(at, count)));
      lists[`glUniform${width}fv`] = list(width, (where, at, count) => gl[`uniform${width}fv`](where, instance.floats(at, count)));
    }
    return {
      ...lists,
      glUniform1f: (number, x) => gl.uniform1f(place(number), x),
      glUniform2f: (number, x, y) => gl.uniform2f(place(number), x, y),
      glUniform3f: (number, x, y, z) => gl.uniform3f(place(number), x, y, z),
      glUniform4f: (number, x, y, z, w) => gl.uniform4f(place(number), x, y, z, w),
      glUniform1i: (number, x) => gl.uniform1i(place(number), x),
      glUniform2i: (number, x, y) => gl.uniform2i(place(number), x, y),
      glUniformMatrix3fv: (number, count, _transpose, at) =>
        gl.uniformMatrix3fv(place(number), false, instance.floats(at, 9 * count)),
      glUniformMatrix4fv: (number, count, _transpose, at) =>
        gl.uniformMatrix4fv(place(number), false, instance.floats(at, 16 * count)),
    };
  }

  /** Chromium and Safari name the driver only through an extension, of which Firefox warns. */
  #isSoftware() {
    const { gl } = this;
    const names = gl.getParameter(gl.RENDERER) === 'WebKit WebGL' && gl.getExtension('WEBGL_debug_renderer_info');
    return /SwiftShader|llvmpipe|Basic Render/.test(gl.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : gl.RENDERER));
  }

  /** @returns {Imports} */
  #queryImports() {
    const { gl, instance } = this;
    /** @param {number} name @returns {number[]} */
    const parameter = (name) => {
      if (name === gl.DRAW_FRAMEBUFFER_BINDING) return [this.#framebuffers.draw];
      if (name === gl.READ_FRAMEBUFFER_BINDING) return [this.#framebuffers.read];
      const value = gl.getParameter(name) ?? 0;
      return typeof value === 'number' ? [value] : value;
    };
    return {
      // Asking would stall each frame. The browser prints errors to its console.
      glGetError: () => gl.NO_ERROR,
      glGetIntegerv: (name, at) => instance.integers(at).set(parameter(name)),
      glGetFloatv: (name, at) => instance.floats(at).set(parameter(name)),
      glGetBufferParameteri64v: (target, name, at) => instance.integers(at).set([gl.getBufferParameter(target, name), 0]),
      glGetString: () => (this.#version ||= instance.copyText(this.#isSoftware() ? 'WebGL 2 in software' : 'WebGL 2')),
      epoxy_has_gl_extension: (name) => gl.getExtension(instance.text(name).replace('GL_', '')) !== null,
    };
  }
}
