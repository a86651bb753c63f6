// A Score that was opened. It has no text, so one is made from its captions. Each of its sentences
// keeps the Score's delivery for as long as its text and its speaker are unchanged.

import { charactersOf, wordAt } from "./spans.js";
import { blendOf, partsOf } from "./voices.js";

const PARAGRAPH_REST_SECONDS = 0.4; // a rest at least this long was a line's end

/** A blend can be written in several ways. */
const spelled = (speaker) => blendOf(partsOf(speaker));

/** The text of a sentence, and the span of each word in it, in characters. */
function written({ words }) {
  let [text, size] = ["", 0];
  const spans = words.map((word) => {
    const caption = word.caption || `${word.text} `;
    const name = word.text && caption.includes(word.text) ? word.text : caption.trim();
    const start = size + [...caption.slice(0, caption.indexOf(name))].length;
    [text, size] = [text + caption, size + [...caption].length];
    return [start, start + [...name].length];
  });
  return { text: text.trimEnd(), spans };
}

/** The text, and in `parts` the span and the speaker of each sentence. */
export function textOf(score) {
  let text = "";
  const parts = score.sentences.map((sentence, n) => {
    const before = score.sentences[n - 1];
    const isTurn = sentence.speaker !== before?.speaker || sentence.start !== null;
    if (before) text += isTurn || before.rest.duration >= PARAGRAPH_REST_SECONDS ? "\n\n" : " ";
    const start = text.length;
    text += written(sentence).text;
    return { span: [start, text.length], speaker: sentence.speaker ?? score.speaker };
  });
  return { text, parts };
}

/** The plan's Score, with the opened Score's sentences wherever they still fit. */
export function withOpened(plan, opened) {
  const owners = []; // for each planned word, the opened sentence that covers it
  const found = findSentences(plan, opened, owners);
  const planned = plan.score.sentences.map((_, n) => {
    return Array.from(owners.slice(plan.firsts[n], plan.firsts[n + 1]));
  });
  // The two may divide the text differently. Half a planned sentence cannot be replaced.
  const isKept = (group) => group.every((one) => found.has(one));
  for (let size; size !== found.size; ) {
    size = found.size;
    for (const group of planned) if (!isKept(group)) group.forEach((one) => found.delete(one));
  }
  const sentences = plan.score.sentences.flatMap((one, n) => isKept(planned[n]) ? planned[n] : one);
  return { ...plan.score, sentences: [...new Set(sentences)] };
}

/** The opened sentences that are in the text, with their spans there. Fills `owners`. */
function findSentences({ text, spans, entries, score }, opened, owners) {
  const [characters, found] = [charactersOf(text), new Set()];
  const speakerAt = (word) => score.sentences[entries[word].sentence].speaker;
  owners.length = spans.length;
  let from = 0;
  for (const sentence of opened.sentences) {
    const own = written(sentence);
    const later = text.indexOf(own.text, from);
    const start = later < 0 ? text.indexOf(own.text) : later;
    if (start < 0 || !own.text) continue;
    const end = start + own.text.length;
    const [first, next] = [start, end].map((place) => wordAt({ spans }, place));
    const isFree = first < next && owners.slice(first, next).every((owner) => !owner);
    if (!isFree || spans[first][0] < start) continue;
    const speaker = speakerAt(first);
    if (spelled(speaker ?? score.speaker) !== spelled(sentence.speaker ?? opened.speaker)) continue;
    const words = sentence.words.map((word, i) => {
      return { ...word, span: own.spans[i].map((place) => place + characters.get(start)) };
    });
    const placed = { ...sentence, speaker, words };
    owners.fill(placed, first, next);
    found.add(placed);
    from = end;
  }
  return found;
}
