// A Score as the server planned it, and what it becomes with the edits.

import { requestPlan } from "./api.js";
import { carry } from "./carry.js";
import { applied, valueOf } from "./edits.js";

/**
 * @typedef {object} Entry  One word of the Score. docs/directing.md describes a Score's parts.
 * @property {object} word
 * @property {number} sentence  the number of its sentence
 * @property {number} seconds  without the gap after it
 * @property {number} rest  seconds of silence after its sentence, if it is the last there
 * @property {number} hertz  its median pitch, or 0
 *
 * @typedef {object} Plan
 * @property {string} text
 * @property {string} voice
 * @property {string} overrides  the pronunciations that were asked for, as JSON
 * @property {object} score
 * @property {string[]} warnings
 * @property {Entry[]} entries
 * @property {string[]} words  the text of each entry
 * @property {number[]} places  where each begins in the text, in UTF-16 units
 * @property {number[]} ends  and where it ends
 * @property {number[]} firsts  the first entry of each sentence, and then their count
 */

export function median(values) {
  const sorted = values.filter(Boolean).sort((a, b) => a - b);
  return sorted[sorted.length >> 1] ?? 0;
}

function overridesOf(edits) {
  const overridden = Object.entries(edits).filter(([, edit]) => edit.pronunciation);
  return overridden.map(([word, edit]) => ({ word: Number(word), ...edit.pronunciation }));
}

/** Everything in a state that needs the server to plan again. */
export const needs = ({ text, voice, edits }) => JSON.stringify([text, voice, overridesOf(edits)]);

/**
 * Pronunciations go by the numbers of words, so a new text is first planned without them.
 * @param {?Plan} known  an earlier plan, which may save a request
 * @returns {Promise<Plan>}
 */
export async function makePlan(state, known, signal) {
  const { text, voice } = state;
  const ask = async (pronunciations) => {
    const { score, warnings } = await requestPlan({ text, voice, pronunciations }, signal);
    const overrides = JSON.stringify(pronunciations);
    return { text, voice, overrides, score, warnings, ...index(score, text) };
  };
  const plan = known?.text === text && known.voice === voice ? known : await ask([]);
  const wanted = overridesOf(carry(state, plan));
  const overrides = JSON.stringify(wanted);
  if (overrides === plan.overrides) return plan;
  try {
    return await ask(wanted);
  } catch (error) {
    if (error.status !== 400) throw error;
    // Another voice may lack their sounds. The words must show, or they could not be reset.
    const plain = await ask([]);
    const warning = `the pronunciations are left out: ${error.message}`;
    return { ...plain, overrides, warnings: [...plain.warnings, warning] };
  }
}

/** Whether it was made for this state. */
export function isFor(plan, { text, voice, places, edits }) {
  const isSame = plan?.places === places && plan.text === text && plan.voice === voice;
  return isSame && plan.overrides === JSON.stringify(overridesOf(edits));
}

function index(score, text) {
  const [entries, firsts] = [[], [0]];
  score.sentences.forEach(({ words, rest }, sentence) => {
    for (const word of words) {
      const sounds = word.segments.slice(0, -1);
      entries.push({
        word,
        sentence,
        seconds: sounds.reduce((sum, segment) => sum + segment.duration, 0),
        rest: word === words.at(-1) ? rest.duration : 0,
        hertz: median(sounds.flatMap((segment) => segment.pitch)),
      });
    }
    firsts.push(entries.length);
  });
  const units = [0]; // the server counts code points
  for (const character of text) units.push(units.at(-1) + character.length);
  const side = (n) => entries.map(({ word }) => units[word.span[n]] ?? 0);
  const words = entries.map(({ word }) => word.text);
  return { entries, firsts, words, places: side(0), ends: side(1) };
}

function editedSentence({ score, firsts }, edits, n) {
  const sentence = score.sentences[n];
  const words = sentence.words.map((word, i) => applied(word, edits[firsts[n] + i]));
  return { ...sentence, words };
}

export function editedScore(plan, edits) {
  const sentences = plan.score.sentences.map((_, n) => editedSentence(plan, edits, n));
  return { ...plan.score, sentences };
}

/** A Score of one sentence, which sounds as it does among the others, but begins at once. */
export function excerpt(plan, edits, n) {
  const sentence = editedSentence(plan, edits, n);
  const lead = { ...sentence.lead, duration: leadOf(plan, edits, n) };
  return { ...plan.score, sentences: [{ ...sentence, lead, delay: 0, start: null }] };
}

/** As in frames.timing: after an exact silence, a sentence has no lead. */
function leadOf({ score, entries, firsts }, edits, n) {
  const { lead, delay, start } = score.sentences[n];
  const pause = edits[firsts[n] - 1]?.pause ?? entries[firsts[n] - 1]?.word.pause ?? null;
  return delay || start !== null || pause !== null ? 0 : lead.duration;
}

/** As in renderer.Clock: when a sentence starts, if the one before it ends at `now`. */
export const startOf = ({ delay, start }, now) => Math.max(now + delay, start ?? 0);

/** When each sentence starts and when the last one ends, but for rounding to frames. */
export function schedule(plan, edits) {
  let end = 0;
  const starts = plan.score.sentences.map((sentence, n) => {
    const start = startOf(sentence, end);
    end = start + leadOf(plan, edits, n);
    for (let i = plan.firsts[n]; i < plan.firsts[n + 1]; i++) {
      const entry = plan.entries[i];
      end += entry.seconds * valueOf("length", entry, edits[i]) + valueOf("pause", entry, edits[i]);
    }
    return start;
  });
  return { starts, end };
}
