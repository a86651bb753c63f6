// What typing, copying and pasting do to the spans of the words.

import { anchorsOf } from "./carry.js";

/** The state with a new text. Only the caret can tell which "no" of "no no" has come or gone. */
export function typed(state, text, caret) {
  const old = state.text;
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  const most = Math.min(shorter, text.length - caret);
  while (tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (head + tail < shorter && old[head] === text[head]) head++;
  const shift = (span) => span && shifted(span, head, old.length - tail, text.length - tail);
  const detached = state.detached.map((anchor) => ({ ...anchor, span: shift(anchor.span) }));
  return { ...state, text, spans: state.spans.map(shift), detached };
}

/** What is left of a span, when the text from `head` to `oldEnd` now reaches to `newEnd`. */
function shifted([start, end], head, oldEnd, newEnd) {
  const growth = newEnd - oldEnd;
  if (start >= oldEnd) return [start + growth, end + growth];
  if (start < head && end <= head) return [start, end];
  const [from, to] = [start <= head ? start : newEnd, end > oldEnd ? end + growth : head];
  const isTypedOver = start === head && newEnd > head; // the same word may be on its way back
  return from < to || isTypedOver ? [from, to] : null;
}

/** A part of the text, with the anchors in it. Their spans count back from its end. */
export function copied(state, start, end) {
  const inside = anchorsOf(state).filter(({ span }) => span && span[0] >= start && span[1] <= end);
  const anchors = inside.map((one) => ({ ...one, span: one.span.map((place) => place - end) }));
  return { text: state.text.slice(start, end), anchors };
}

/** The state with the words of a copy, if that is what has been pasted before the caret. */
export function pasted(state, { text, anchors }, caret) {
  if (!state.text.endsWith(text, caret)) return state;
  const [words, spans] = [[...state.words], [...state.spans]];
  const [edits, voices] = [{ ...state.edits }, { ...state.voices }];
  for (const { word, span, edit, voice } of anchors) {
    if (edit) edits[words.length] = edit;
    if (voice) voices[words.length] = voice;
    spans[words.length] = span.map((place) => place + caret);
    words.push(word);
  }
  return { ...state, words, spans, edits, voices };
}
