// The microphone: its unprocessed samples, their level, and the take that is being recorded.

// People start to speak as they press the key, and press it again within their last syllable.
const LEAD_BLOCKS = 6;
const TAIL_BLOCKS = 8;
const NOISE_BLOCKS = 60; // any speech has a pause within this many
// A voice would learn the artefacts of these, and a gain that wanders.
const UNPROCESSED = {
  echoCancellation: false,
  noiseSuppression: false,
  autoGainControl: false,
  voiceIsolation: false,
};

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Without the mean, which is an offset or rumble. */
function power(samples) {
  const mean = sum(samples) / samples.length;
  return sum(samples.map((sample) => (sample - mean) ** 2)) / samples.length;
}

/** An audio interface has the microphone on only one of its two channels. */
function louderChannel(blocks) {
  const [left, right] = [0, 1].map((channel) => sum(blocks.map(({ powers }) => powers[channel])));
  const parts = blocks.map(({ channels }) => channels[right > left ? 1 : 0]);
  const samples = new Float32Array(sum(parts.map((part) => part.length)));
  parts.reduce((offset, part) => (samples.set(part, offset), offset + part.length), 0);
  return samples;
}

export class Microphone {
  #recent = [];
  #take = null;
  #tail = null; // while stopping: how many blocks are still to come, and what to call then

  /** onLevel gets `peak`, the `noise` in dB, and the take's `seconds`. onLost gets nothing. */
  constructor(context, onLevel, onLost) {
    Object.assign(this, { context, onLevel, onLost });
  }

  /** Returns the id of the device. If that fails, the one that was open stays open. */
  async open(deviceId) {
    const audio = { ...UNPROCESSED, ...(deviceId && { deviceId: { exact: deviceId } }) };
    const stream = await navigator.mediaDevices.getUserMedia({ audio });
    this.node ??= await this.#captureNode();
    this.track?.stop();
    this.source?.disconnect();
    this.#recent = [];
    [this.track] = stream.getAudioTracks();
    this.track.onended = () => (this.#finish(), this.onLost());
    this.source = this.context.createMediaStreamSource(stream);
    this.source.connect(this.node);
    return this.track.getSettings().deviceId;
  }

  /** hasLead: whether the moment before belongs to the take. */
  start(hasLead) {
    this.context.resume(); // the system suspends it for a call, or when it sleeps
    this.#take = hasLead ? this.#recent.slice(-LEAD_BLOCKS) : [];
  }

  /** Resolves to the take's samples. */
  stop() {
    return new Promise((resolve) => (this.#tail = { blocks: TAIL_BLOCKS, resolve }));
  }

  cancel() {
    this.#take = this.#tail = null;
  }

  #finish() {
    this.#tail?.resolve(louderChannel(this.#take));
    this.cancel();
  }

  async #captureNode() {
    await this.context.audioWorklet.addModule("page/capture.js");
    const stereo = { channelCount: 2, channelCountMode: "explicit" };
    const node = new AudioWorkletNode(this.context, "capture", stereo);
    node.port.onmessage = ({ data }) => this.#receive(data);
    node.connect(this.context.destination); // it gives silence, but must be connected to run
    return node;
  }

  #receive(channels) {
    const block = { channels, powers: channels.map(power) };
    this.#recent = [...this.#recent.slice(1 - NOISE_BLOCKS), block];
    this.#take?.push(block);
    if (this.#tail && --this.#tail.blocks === 0) this.#finish();
    const quietest = Math.min(...this.#recent.map(({ powers }) => Math.max(...powers)));
    this.onLevel({
      peak: Math.max(...channels.map((samples) => Math.max(...samples.map(Math.abs)))),
      noise: this.#recent.length === NOISE_BLOCKS ? 10 * Math.log10(quietest) : -Infinity,
      seconds: ((this.#take?.length ?? 0) * channels[0].length) / this.context.sampleRate,
    });
  }
}
