// A plan's paragraphs, and their voices. Each word holds its paragraph's voice, so that the voice
// moves with the words. "" stands for the voice of the whole text.

/** @typedef {{first: number, end: number}} Paragraph  numbers of words; `end` is not in it */

const BLANK_LINE = /\n\s*\n|<\/p>/;

/**
 * A blank line ends a paragraph. So does a line break between two sentences, as in a dialogue,
 * unless the lines around it are wrapped in mid-sentence.
 * @returns {Paragraph[]}
 */
export function paragraphsOf(text, spans, firsts) {
  const before = (word) => (word ? text.slice(spans[word - 1][1], spans[word][0]) : "\n\n");
  const opensSentence = new Set(firsts);
  const blocks = [];
  for (const word of spans.keys()) {
    const [gap, opens] = [before(word), opensSentence.has(word)];
    if (opens && BLANK_LINE.test(gap)) blocks.push({ lines: [word], isWrapped: false });
    else if (opens && gap.includes("\n")) blocks.at(-1).lines.push(word);
    else if (gap.includes("\n")) blocks.at(-1).isWrapped = true;
  }
  const starts = blocks.flatMap(({ lines, isWrapped }) => (isWrapped ? lines[0] : lines));
  return starts.map((first, n) => ({ first, end: starts[n + 1] ?? spans.length }));
}

export const spanOf = ({ spans }, { first, end }) => [spans[first][0], spans[end - 1][1]];

export const paragraphAt = ({ paragraphs }, word) => paragraphs.find(({ end }) => word < end);

/** The voice that most of its words have. */
export function voiceOf({ first, end }, voices) {
  const counts = new Map();
  for (let word = first; word < end; word++) {
    if (word in voices) counts.set(voices[word], (counts.get(voices[word]) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "";
}

/**
 * New words take their paragraph's voice. The others keep their own, so that two paragraphs that
 * are joined and then parted again are as before.
 */
export function filledVoices({ paragraphs }, voices) {
  if (!Object.values(voices).some(Boolean)) return {};
  const filled = {};
  for (const paragraph of paragraphs) {
    const voice = voiceOf(paragraph, voices);
    for (let i = paragraph.first; i < paragraph.end; i++) filled[i] = voices[i] ?? voice;
  }
  return filled;
}

export function withVoice(voices, { first, end }, voice) {
  const changed = { ...voices };
  for (let word = first; word < end; word++) changed[word] = voice;
  return changed;
}

/** @returns {{span: number[], voice: string}[]} each run of words that has a voice of its own */
export function voiceRuns({ spans, voices }) {
  const runs = [];
  spans.forEach((span, word) => {
    const [voice, last] = [voices[word], runs.at(-1)];
    if (!span) return;
    if (last && last.voice === voice && last.span[1] <= span[0]) last.span[1] = span[1];
    else runs.push({ span: [...span], voice });
  });
  return runs.filter(({ voice }) => voice);
}
