// A new pronunciation for one word. The model would deliver its whole sentence anew, so only that
// word is taken from the new Score, and the other words stay exactly as they were.

import { applied } from "./edits.js";
import { wordAt } from "./spans.js";

export function pronunciationsOf(edits) {
  const changed = Object.entries(edits).filter(([, edit]) => edit.pronunciation);
  return changed.map(([word, edit]) => ({ word: Number(word), ...edit.pronunciation }));
}

/**
 * The Score of `plain`, with the pronunciations among the edits.
 * @param {(word: number, pronunciations?: object[]) => Promise} ask  plans in that word's voice
 * @param {Set<string>} warnings  gains one if the server refuses some
 */
export async function withPronunciations(plain, edits, ask, warnings) {
  const words = plain.entries.map(({ word }) => word);
  for (const batch of await batchesOf(plain, edits, ask)) {
    try {
      const answer = await ask(batch[0].index, batch.map(({ pronunciation }) => pronunciation));
      for (const { index, pronunciation } of batch) {
        words[index] = transplanted(plain, index, answer, pronunciation.word);
      }
    } catch (error) {
      // Another voice may lack their sounds. The words must show, or they could not be reset.
      if (error.status !== 400) throw error;
      warnings.add(`some pronunciations are left out: ${error.message}`);
    }
  }
  const sentences = plain.score.sentences.map((sentence, n) => {
    return { ...sentence, words: words.slice(plain.firsts[n], plain.firsts[n + 1]) };
  });
  return { ...plain.score, sentences };
}

/** One request can serve a word of each sentence. Two of one sentence would change each other. */
async function batchesOf(plain, edits, ask) {
  const [batchesByAnswer, isCue] = [new Map(), ({ start }) => start !== null];
  for (const { word: index, ...given } of pronunciationsOf(edits)) {
    const answer = await ask(index);
    const [start] = plain.spans[index];
    const word = answer.spans[index]?.[0] === start ? index : wordAt(answer, start);
    if (word === answer.words.length) continue;
    const { sentence } = answer.entries[word];
    const cue = answer.score.sentences.slice(0, sentence + 1).findLastIndex(isCue);
    const passage = cue < 0 ? sentence : cue; // a cue's sentences are fitted to its time together
    const batches = batchesByAnswer.get(answer) ?? [];
    batchesByAnswer.set(answer, batches);
    let batch = batches.find((one) => one.at(-1).passage !== passage);
    if (!batch) batches.push((batch = []));
    batch.push({ index, passage, pronunciation: { word, ...given } });
  }
  return [...batchesByAnswer.values()].flat();
}

/** The word with its new sounds, moved in pitch as far as its new neighbours are from its old. */
function transplanted(plain, index, answer, number) {
  const shifts = [-1, 1].flatMap((step) => {
    const [old, fresh] = [plain.entries[index + step], answer.entries[number + step]];
    const isBeside = old?.sentence === plain.entries[index].sentence && old.hertz && fresh?.hertz;
    return isBeside ? 12 * Math.log2(old.hertz / fresh.hertz) : [];
  });
  const pitch = shifts.reduce((sum, shift) => sum + shift / shifts.length, 0);
  const { spoken, segments } = applied(answer.entries[number].word, { pitch });
  const { word } = plain.entries[index];
  return { ...word, spoken, segments: [...segments.slice(0, -1), word.segments.at(-1)] };
}
