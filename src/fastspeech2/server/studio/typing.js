// What typing, cutting and pasting do to the places of the words.

/** The places in a new text. Only the caret can tell which "no" of "no no" has come or gone. */
export function shifted({ text: old, places }, text, caret) {
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  const most = Math.min(shorter, text.length - caret);
  while (tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (head + tail < shorter && old[head] === text[head]) head++;
  return places.map((place) => {
    if (place === null || place < head) return place;
    return place < old.length - tail ? null : place + text.length - old.length;
  });
}

/** A part of the text, with the words in it and their edits. */
export function cutting({ text, words, places, edits }, start, end) {
  const parts = places.flatMap((place, index) => {
    if (place === null || place < start || place >= end) return [];
    return { word: words[index], back: end - place, edit: edits[index] };
  });
  return { text: text.slice(start, end), parts };
}

/** The state with a cutting's words, if that is what has been pasted before the caret. */
export function pasted(state, { text, parts }, caret) {
  if (!state.text.endsWith(text, caret)) return state;
  const [words, places, edits] = [[...state.words], [...state.places], { ...state.edits }];
  for (const { word, back, edit } of parts) {
    if (edit) edits[words.length] = edit;
    places[words.length] = caret - back;
    words.push(word);
  }
  return { ...state, words, places, edits };
}
