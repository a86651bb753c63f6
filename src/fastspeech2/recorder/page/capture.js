// Runs on the audio thread, and passes on each channel's samples in blocks.

const BLOCK_SECONDS = 0.05;

class Capture extends AudioWorkletProcessor {
  block = [[], []];

  process([channels]) {
    channels.forEach((samples, channel) => this.block[channel].push(...samples));
    if (this.block[0].length >= BLOCK_SECONDS * sampleRate) {
      this.port.postMessage(this.block.map((samples) => Float32Array.from(samples.splice(0))));
    }
    return true;
  }
}

registerProcessor("capture", Capture);
