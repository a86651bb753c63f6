// The server's voices, and blends of them, which are written as "af_heart(2)+af_bella(1)".

import { listVoices } from "./api.js";

/**
 * @typedef {object} Listed  One speaker, as /v1/audio/voices gives it.
 * @property {string} id
 * @property {string} language
 * @property {string} model  its voice file: only speakers of one file can share a Score
 * @property {string} speaker  its name in a Score
 * @property {?string} accent
 * @property {?string} sex
 * @property {number} pitch  Hz
 */

/** @type {Listed[]} */
export let voices = [];

export async function loadVoices() {
  if (!voices.length) voices = await listVoices();
}

export const listed = (id) => voices.find((voice) => voice.id === id);

/** @returns {{id: string, weight: number}[]} */
export function partsOf(voice) {
  if (listed(voice)) return [{ id: voice, weight: 1 }];
  return voice.split("+").map((part) => {
    const [, id, weight = 1] = part.trim().match(/^(.*?)\s*(?:\(\s*([\d.]+)\s*\))?$/s);
    return { id, weight: Number(weight) };
  });
}

export function blendOf(parts) {
  if (parts.length === 1) return parts[0].id;
  return parts.map(({ id, weight }) => `${id}(${weight})`).join("+");
}

export const isServed = (voice) => partsOf(voice).every(({ id }) => listed(id));

const modelOf = (voice) => listed(partsOf(voice)[0].id)?.model;

/** Whether both can speak in one Score. */
export const canJoin = (voice, other) => isServed(voice) && modelOf(voice) === modelOf(other);

export const nameOf = (voice) => partsOf(voice).map(({ id }) => id).join(" + ");

/** The voice for a Score's speaker, or undefined. `other`, if given, must be able to join it. */
export function voiceFor(speaker, other) {
  const candidates = voices.filter(({ id }) => !other || canJoin(id, other));
  const find = (name) => candidates.find((voice) => voice.speaker === name)?.id;
  const parts = partsOf(speaker).map(({ id, weight }) => ({ id: find(id), weight }));
  return find(speaker) ?? (parts.every(({ id }) => id) ? blendOf(parts) : undefined);
}

/** An English one, as the example is. */
export function defaultVoice() {
  return (voices.find(({ language }) => /^en\b/.test(language)) ?? voices[0]).id;
}
