// A microphone for any browser, which says a recording at the moment that a test chooses.

let room, output;

navigator.mediaDevices.getUserMedia = async () => {
  if (window.refusal) throw new DOMException("", window.refusal);
  room ??= new AudioContext();
  output = room.createMediaStreamDestination();
  const silence = new ConstantSourceNode(room, { offset: 0 }); // keeps the stream running
  silence.connect(output);
  silence.start();
  return output.stream;
};

/** Resolves once it has been said. It is on one channel, as an audio interface gives it. */
window.say = (samples, sampleRate) => {
  const buffer = new AudioBuffer({ length: samples.length, numberOfChannels: 2, sampleRate });
  buffer.copyToChannel(Float32Array.from(samples), 1);
  const source = new AudioBufferSourceNode(room, { buffer });
  source.connect(output);
  source.start();
  return new Promise((resolve) => (source.onended = () => resolve()));
};

window.unplug = () => output.stream.getAudioTracks()[0].dispatchEvent(new Event("ended"));

window.notes = new Set(); // what was shown under the meter
const note = document.querySelector("#level-note");
new MutationObserver(() => notes.add(note.textContent)).observe(note, { childList: true });
