// Places in the text. The page counts UTF-16 units, and the server and all files count characters.

/** @typedef {[number, number]} Span  a start and an end */

/** The place in units of each character, and then of the end. */
export function unitsOf(text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return units;
}

/** @returns {Map<number, number>} from a place in units to the same place in characters */
export const charactersOf = (text) => new Map(unitsOf(text).map((unit, count) => [unit, count]));

/** The number of the first word that ends after a place, or else the count of words. */
export function wordAt({ spans }, place) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle][1] > place) high = middle;
    else low = middle + 1;
  }
  return low;
}
