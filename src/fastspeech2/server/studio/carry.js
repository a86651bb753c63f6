// Finding words again after the text has changed, so that they keep their edits.

const CONTEXT = 6; // words on each side that tell two of the same apart

/** @returns {(index: number) => number | undefined} where a word of `before` is in `after` */
export function follower(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  /** Of the words that changed, the same one with most of the same neighbours, then the nearest. */
  function likest(from, index, to) {
    let [best, most] = [undefined, -Infinity];
    for (let at = head; at < to.length - tail; at++) {
      if (to[at] !== from[index]) continue;
      let likeness = -Math.abs(at - index) / (from.length + to.length);
      for (const side of [-1, 1]) {
        for (let n = 1; n <= CONTEXT && from[index + side * n] === to[at + side * n]; n++) {
          likeness++;
        }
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

/** The edits of a state, numbered for other words. */
export function carry({ words, edits }, after) {
  const follow = follower(words, after);
  const moved = Object.entries(edits).map(([index, edit]) => [follow(Number(index)), edit]);
  return Object.fromEntries(moved.filter(([index]) => index !== undefined));
}
