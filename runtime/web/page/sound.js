// Plays what the module's mixer makes, in blocks that are queued a little ahead.

const MIXER_RATE = 44100;
const SOUND_BLOCK = 2048;
const SOUND_LEAD = 0.12;

class Sound {
  /** @type {AudioContext | undefined} */
  #context;
  #timer = 0;
  #queuedUntil = 0;

  /** @param {Instance} instance @param {() => void} onStart for the scene to catch its sound up */
  constructor(instance, onStart) {
    this.instance = instance;
    this.onStart = onStart;
  }

  /** @param {boolean} plays */
  setPlaying(plays) {
    clearInterval(this.#timer);
    this.#timer = plays ? window.setInterval(() => this.#fill(), 250 * SOUND_LEAD) : 0;
    if (plays && !this.#context) {
      this.#context = new AudioContext({ sampleRate: MIXER_RATE });
      this.#context.addEventListener('statechange', this.onStart);
    }
  }

  /** Browsers keep a page silent until its user has clicked or typed. */
  allow() {
    if (this.#context?.state === 'suspended') void this.#context.resume();
  }

  close() {
    this.setPlaying(false);
    void this.#context?.close();
    this.#context = undefined;
  }

  #fill() {
    const { instance } = this;
    const context = this.#context;
    if (context?.state !== 'running') return;
    if (this.#queuedUntil < context.currentTime) this.#queuedUntil = context.currentTime + SOUND_LEAD / 4;
    while (this.#queuedUntil < context.currentTime + SOUND_LEAD) {
      const buffer = context.createBuffer(2, SOUND_BLOCK, MIXER_RATE);
      instance.withRoom(8 * SOUND_BLOCK, (at) => {
        instance.call.mix(at, SOUND_BLOCK);
        const samples = instance.floats(at, 2 * SOUND_BLOCK);
        for (const channel of [0, 1]) buffer.copyToChannel(samples.filter((_, i) => i % 2 === channel), channel);
      });
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(this.#queuedUntil);
      this.#queuedUntil += buffer.duration;
    }
  }
}
