// What can be done to a word: its limits, its units, and what it does to a Score.

import { clamp } from "./dom.js";

/**
 * @typedef {object} Edit  A key that is absent is as planned.
 * @property {number} [pitch]  semitones
 * @property {number} [length]  times as long: the inverse of a speed
 * @property {number} [energy]  dB
 * @property {number} [pause]  exact seconds until the next word
 * @property {{alias: string} | {phonemes: string}} [pronunciation]
 *
 * @typedef {"pitch" | "length" | "energy" | "pause"} Control
 * @typedef {import("./plan.js").Entry} Entry
 */

const signed = (value) => `${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value)}`;

/** `step` is that of a key, and `grain` that of a drag. `result` is in absolute units. */
export const CONTROLS = {
  pitch: {
    label: "Pitch", low: -12, high: 12, step: 0.5, grain: 0.1,
    format: (value) => `${signed(value)} st`,
    result: (value, entry) => entry.hertz && `${Math.round(entry.hertz * 2 ** (value / 12))} Hz`,
  },
  length: {
    label: "Length", low: 0.25, high: 4, step: 0.1, grain: 0.01,
    format: (value) => `${Math.round(100 * value)}%`,
    result: (value, entry) => `${Math.round(1000 * entry.seconds * value)} ms`,
  },
  energy: {
    label: "Loudness", low: -40, high: 6, step: 1, grain: 0.5,
    format: (value) => `${signed(value)} dB`,
  },
  pause: {
    label: "Pause after", low: 0, high: 3, step: 0.1, grain: 0.01,
    format: (value) => `${value.toFixed(2)} s`,
  },
};

/** The control's value for a word, edited or not. */
export function valueOf(name, entry, edit = {}) {
  if (name !== "pause") return edit[name] ?? (name === "length" ? 1 : 0);
  const { word, rest } = entry;
  return edit.pause ?? word.pause ?? word.segments.at(-1).duration * (edit.length ?? 1) + rest;
}

/** The edit with a control at the nearest value that it can have. `undefined` resets it. */
export function withValue(name, value, entry, edit = {}) {
  const { [name]: _, ...others } = edit;
  if (value === undefined) return others;
  if (name === "pronunciation") return { ...others, pronunciation: value };
  const { low, high, grain } = CONTROLS[name];
  const planned = valueOf(name, entry, others);
  const allowed = clamp(value, low, Math.max(high, planned)); // SSML's pauses may be longer
  const near = Number((Math.round(allowed / grain) * grain).toFixed(2));
  const isPlanned = Math.abs(near - planned) < grain / 2;
  return isPlanned ? others : { ...others, [name]: near };
}

/** Such as "+3 st · 262 Hz". */
export function readout(name, entry, edit) {
  const { format, result } = CONTROLS[name];
  const value = valueOf(name, entry, edit);
  return [format(value), result?.(value, entry)].filter(Boolean).join(" · ");
}

/** The same, for a screen reader. */
export function inWords(name, entry, edit) {
  return readout(name, entry, edit).replace(" st", " semitones").replace(" ·", ",");
}

/** A copy of a Score's word, after Python's `word.adjust(...)` and `word.pause = ...`. */
export function applied(word, edit) {
  if (!edit) return word;
  const { pitch = 0, length = 1, energy = 0, pause = word.pause } = edit;
  const ratio = 2 ** (pitch / 12);
  const tenths = (value) => Math.round(10 * value) / 10; // no more of a contour counts
  const segments = word.segments.map((segment) => ({
    ...segment,
    duration: segment.duration * length,
    pitch: segment.pitch.map((hertz) => hertz && tenths(clamp(hertz * ratio, 20, 2400))),
    energy: segment.energy.map((level) => tenths(clamp(level + energy, -200, 20))),
  }));
  return { ...word, pause, segments };
}
