// Finding words again after the text has changed, so that they keep their edits.

const CONTEXT_WORDS = 6; // words on each side that tell two of the same apart

/**
 * A word that is still in its place is certain. Only the others are found by their likeness.
 * @returns {(index: number) => number | undefined} where a word of `before` is in `after`
 */
export function follower(before, after) {
  const [from, to] = [before, after].map(({ words }) => words.map((word) => word.toLowerCase()));
  const placed = new Map(to.map((word, at) => [`${after.places[at]} ${word}`, at]));
  const sure = from.map((word, index) => placed.get(`${before.places[index]} ${word}`));
  const taken = new Set(sure);
  const lost = [...from.keys()].filter((index) => sure[index] === undefined);
  const free = [...to.keys()].filter((at) => !taken.has(at));
  const guess = guesser(lost.map((index) => from[index]), free.map((at) => to[at]));
  return (index) => sure[index] ?? free[guess(lost.indexOf(index))];
}

function guesser(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  /** Of the words that changed, the same one with most of the same neighbours, then the nearest. */
  function likest(from, index, to) {
    let [best, most] = [undefined, 0]; // with no neighbour in common, it is another word
    for (let at = head; at < to.length - tail; at++) {
      if (to[at] !== from[index]) continue;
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

/** The edits of a state, numbered for the words of a plan. */
export function carry(state, plan) {
  const follow = follower(state, plan);
  const moved = Object.entries(state.edits).map(([index, edit]) => [follow(Number(index)), edit]);
  return Object.fromEntries(moved.filter(([index]) => index !== undefined));
}
