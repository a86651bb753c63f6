// Finding words again after the text has changed, so that they keep their edits and their voices.

import { filledVoices } from "./paragraphs.js";
import { wordAt } from "./spans.js";

/**
 * @typedef {object} Anchor  A word, where it is in the text now, and what was done to it.
 * @property {string} word
 * @property {?import("./spans.js").Span} span  null if it was deleted
 * @property {import("./edits.js").Edit} [edit]
 * @property {string} [voice]
 */

const CONTEXT_WORDS = 6; // words on each side that tell two of the same apart

/** @returns {Anchor[]} */
export function anchorsOf({ words, spans, edits, voices }) {
  return words.map((word, i) => ({ word, span: spans[i], edit: edits[i], voice: voices[i] }));
}

/** The number of the same word in a plan, if it begins where the anchor does, or overlaps it. */
function inPlace({ word, span }, plan) {
  if (!span) return undefined;
  const [start, end] = span;
  const first = Math.max(wordAt(plan, start) - 1, 0); // the one before may have an empty span
  for (let at = first; plan.spans[at]?.[0] <= end; at++) {
    const [from, to] = plan.spans[at];
    const isThere = from === start || (from < end && start < to);
    if (isThere && plan.words[at].toLowerCase() === word.toLowerCase()) return at;
  }
}

/**
 * A word that is still in its place is certain. Only the others are found by their likeness.
 * @returns {(index: number) => number | undefined} where one of the anchors is in the plan
 */
export function follower(anchors, plan) {
  const sure = anchors.map((anchor) => inPlace(anchor, plan));
  const taken = new Set(sure);
  const lost = [...anchors.keys()].filter((index) => sure[index] === undefined);
  const free = [...plan.words.keys()].filter((at) => !taken.has(at));
  const guess = guesser(
    lost.map((index) => anchors[index].word.toLowerCase()),
    free.map((at) => plan.words[at].toLowerCase()),
  );
  const ranks = new Map(lost.map((index, rank) => [index, rank]));
  return (index) => sure[index] ?? free[guess(ranks.get(index))];
}

function guesser(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const placesIn = (words) => Map.groupBy(words.keys(), (at) => words[at]);
  const places = new Map([before, after].map((words) => [words, placesIn(words)]));

  /** Of the words that changed, the same one with most of the same neighbours, then the nearest. */
  function likest(from, index, to) {
    let [best, most] = [undefined, 0]; // with no neighbour in common, it is another word
    for (const at of places.get(to).get(from[index]) ?? []) {
      if (at < head || at >= to.length - tail) continue;
      let likeness = -Math.abs(at - index) / (from.length + to.length);
      for (let n = -CONTEXT_WORDS; n <= CONTEXT_WORDS; n++) {
        if (n && from[index + n] && from[index + n] === to[at + n]) likeness++;
      }
      if (likeness > most) [best, most] = [at, likeness];
    }
    return best;
  }

  return (index) => {
    if (index < head) return index;
    if (index >= before.length - tail) return index + after.length - before.length;
    // The choice must be mutual, or a deleted "the" would leave its edit to another.
    const found = likest(before, index, after);
    return found !== undefined && likest(after, found, before) === index ? found : undefined;
  };
}

/**
 * The parts of a state that go by the numbers of words, renumbered for a plan.
 * An edit whose word is not there is kept as `detached`: while someone types beside a word, it is
 * for a moment part of another.
 */
export function carry(state, plan) {
  const [edits, voices, detached] = [{}, {}, []];
  function attach({ word, span, edit, voice }, at) {
    if (edit && at !== undefined) edits[at] = edit;
    else if (edit && span) detached.push({ word, span, edit });
    if (voice === undefined) return;
    if (at !== undefined) voices[at] = voice;
    else if (span && plan.spans[wordAt(plan, span[0])]?.[0] <= span[1]) {
      voices[wordAt(plan, span[0])] ??= voice; // whatever is written there now
    }
  }
  for (const anchor of state.detached) attach(anchor, inPlace(anchor, plan));
  const anchors = anchorsOf(state);
  const follow = follower(anchors, plan);
  anchors.forEach((anchor, index) => {
    if (anchor.edit || anchor.voice !== undefined) attach(anchor, follow(index));
  });
  const { words, spans } = plan;
  return { words, spans, edits, voices: filledVoices(plan, voices), detached };
}
