// A Score as the server planned it, and what it becomes with the edits.

import { applied, valueOf } from "./edits.js";
import { paragraphsOf } from "./paragraphs.js";
import { unitsOf } from "./spans.js";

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
 * @property {object} score
 * @property {Entry[]} entries
 * @property {string[]} words  the text of each entry
 * @property {import("./spans.js").Span[]} spans  where each is in the text
 * @property {number[]} firsts  the first entry of each sentence, and then their count
 * @property {import("./paragraphs.js").Paragraph[]} paragraphs
 * @property {string} voice  planning.js adds this and the rest
 * @property {string} requests  the pronunciations and the paragraphs' voices, as JSON
 * @property {string[]} warnings
 * @property {object} unedited  the `schedule` with no edits and no pronunciations
 * @property {Map<string, object>} answers  the server's, which the next plan may use again
 */

export function median(values) {
  const sorted = values.filter(Boolean).sort((a, b) => a - b);
  return sorted[sorted.length >> 1] ?? 0;
}

/** A Score with the tables that find its parts. */
export function indexed(score, text) {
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
  const units = unitsOf(text);
  const spans = entries.map(({ word }) => word.span.map((place) => units[place] ?? 0));
  const words = entries.map(({ word }) => word.text);
  const paragraphs = paragraphsOf(text, spans, firsts);
  return { text, score, entries, firsts, words, spans, paragraphs };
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

/** As in timing.time_sentence: after an exact silence, a sentence has no lead. */
function leadOf({ score, entries, firsts }, edits, n) {
  const { lead, delay, start } = score.sentences[n];
  const pause = edits[firsts[n] - 1]?.pause ?? entries[firsts[n] - 1]?.word.pause ?? null;
  return delay || start !== null || pause !== null ? 0 : lead.duration;
}

/** As in timing.Clock: when a sentence starts, if the one before it ends at `now`. */
export const startOf = ({ delay, start }, now) => Math.max(now + delay, start ?? 0);

/** When each sentence starts and its last word ends, and when all ends, but for rounding. */
export function schedule(plan, edits) {
  let end = 0;
  const spoken = [];
  const starts = plan.score.sentences.map((sentence, n) => {
    const start = startOf(sentence, end);
    end = start + leadOf(plan, edits, n);
    for (let i = plan.firsts[n]; i < plan.firsts[n + 1]; i++) {
      const entry = plan.entries[i];
      spoken[n] = end + entry.seconds * valueOf("length", entry, edits[i]);
      end = spoken[n] + valueOf("pause", entry, edits[i]);
    }
    return start;
  });
  return { starts, spoken, end };
}
