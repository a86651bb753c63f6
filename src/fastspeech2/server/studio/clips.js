// The sound of each sentence. An edit costs one sentence, however long the text is.

import { decodeBase64, requestSpeech } from "./api.js";
import { excerpt } from "./plan.js";

/**
 * @typedef {object} Clip
 * @property {Float32Array} samples
 * @property {number} rate
 * @property {number} duration
 * @property {{start: number, end: number, next: number}[]} words  `next` is where its gap ends
 */

const MAX_CACHED_CLIPS = 40;
const MAX_CACHED_SECONDS = 300; // 29 MB

/** Keyed by the request, so that no clip can be stale. The most recently used comes last. */
const cache = new Map();

/** @returns {Promise<Clip>} */
export function clipOf(plan, edits, sentence) {
  const body = { score: excerpt(plan, edits, sentence), voice: plan.voice, format: "pcm" };
  const key = JSON.stringify(body);
  const kept = cache.get(key) ?? { seconds: 0, clip: render(body) };
  cache.delete(key);
  cache.set(key, kept);
  kept.clip.then(
    (clip) => trim(Object.assign(kept, { seconds: clip.duration })),
    () => cache.delete(key),
  );
  return kept.clip;
}

async function render(body) {
  const { audio, sample_rate: rate, timestamps } = await requestSpeech(body);
  const pcm = new Int16Array(decodeBase64(audio).buffer);
  const samples = new Float32Array(pcm).map((sample) => sample / 32768);
  const duration = samples.length / rate;
  const words = timestamps.words.map(({ start, end }, i, all) => {
    return { start, end, next: all[i + 1]?.start ?? duration };
  });
  return { samples, rate, duration, words };
}

function trim(newest) {
  let seconds = [...cache.values()].reduce((sum, kept) => sum + kept.seconds, 0);
  for (const [key, kept] of cache) {
    if (kept === newest || (cache.size <= MAX_CACHED_CLIPS && seconds <= MAX_CACHED_SECONDS)) break;
    seconds -= kept.seconds;
    cache.delete(key);
  }
}
