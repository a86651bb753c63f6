// A picture of real sound: time to the right, and frequency upwards on the mel scale.

import { clamp } from "./dom.js";

const FFT_SIZE = 1024; // of the transform
const WINDOW = 640; // samples: long enough to show the harmonics of a voice
const COLUMN_RATE = 160; // a second
const MAX_COLUMNS = 480; // columns of one picture
const ROWS = 256;
const MAX_HZ = 8000; // Hz
const [FAINT, BRIGHT] = [-84, -22]; // dB of full scale
const TILT = 4; // dB an octave, or the consonants would hardly show
const COLOURS = [[13, 14, 28], [26, 24, 66], [54, 42, 128], [104, 68, 186], [178, 128, 232]];

const table = (length, value) => Float32Array.from({ length }, (_, i) => value(i));
const HANN = table(WINDOW, (i) => (4 / WINDOW) * Math.sin((Math.PI * i) / WINDOW) ** 2);
const COS = table(FFT_SIZE / 2, (i) => Math.cos((2 * Math.PI * i) / FFT_SIZE));
const SIN = table(FFT_SIZE / 2, (i) => -Math.sin((2 * Math.PI * i) / FFT_SIZE));
const HERTZ = table(ROWS, (row) => 700 * ((1 + MAX_HZ / 700) ** (1 - (row + 0.5) / ROWS) - 1));
const LIFT = HERTZ.map((hertz) => TILT * Math.log2(Math.max(hertz, 400) / 400));

const REVERSED = new Uint16Array(FFT_SIZE);
for (let i = 1; i < FFT_SIZE; i++) {
  REVERSED[i] = (REVERSED[i >> 1] >> 1) | ((i & 1) * (FFT_SIZE / 2));
}

/** 256 pixels of RGBA, from faint to bright. */
const PALETTE = new Uint32Array(
  Uint8Array.from({ length: 1024 }, (_, i) => {
    const [place, channel] = [((i >> 2) / 256) * (COLOURS.length - 1), i & 3];
    const [low, high] = COLOURS.slice(Math.floor(place)).map((colour) => colour[channel] ?? 255);
    return low + (high - low) * (place % 1);
  }).buffer,
);

const [real, imaginary] = [new Float32Array(FFT_SIZE), new Float32Array(FFT_SIZE)];

/** Draws a clip from `start` to `end`, in seconds. CSS stretches the canvas to fit. */
export function drawSpectrogram(canvas, { samples, rate }, start, end) {
  const width = clamp(Math.round((end - start) * COLUMN_RATE), 1, MAX_COLUMNS);
  const image = new ImageData(width, ROWS);
  const pixels = new Uint32Array(image.data.buffer);
  const power = (bin) => real[bin] ** 2 + imaginary[bin] ** 2;
  for (let x = 0; x < width; x++) {
    transform(samples, Math.round((start + ((x + 0.5) / width) * (end - start)) * rate));
    for (let y = 0; y < ROWS; y++) {
      const place = (HERTZ[y] * FFT_SIZE) / rate;
      const bin = Math.floor(place);
      const between = power(bin) + (power(bin + 1) - power(bin)) * (place - bin);
      const level = (10 * Math.log10(between + 1e-14) + LIFT[y] - FAINT) / (BRIGHT - FAINT);
      pixels[y * width + x] = PALETTE[Math.round(255 * clamp(level, 0, 1))];
    }
  }
  Object.assign(canvas, { width, height: ROWS }).getContext("2d").putImageData(image, 0, 0);
}

/** The FFT of the window around a sample, into `real` and `imaginary`. */
function transform(samples, centre) {
  real.fill(0);
  imaginary.fill(0);
  for (let i = 0; i < WINDOW; i++) {
    real[REVERSED[i]] = (samples[centre - WINDOW / 2 + i] ?? 0) * HANN[i];
  }
  for (let half = 1; half < FFT_SIZE; half *= 2) {
    for (let k = 0; k < half; k++) {
      const turn = (k * FFT_SIZE) / (2 * half);
      for (let a = k, b = k + half; a < FFT_SIZE; a += 2 * half, b += 2 * half) {
        const re = real[b] * COS[turn] - imaginary[b] * SIN[turn];
        const im = real[b] * SIN[turn] + imaginary[b] * COS[turn];
        real[b] = real[a] - re;
        imaginary[b] = imaginary[a] - im;
        real[a] += re;
        imaginary[a] += im;
      }
    }
  }
}
