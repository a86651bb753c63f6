// A word's planned contours as SVG paths, in a box of 1 by 1. An edit only moves or stretches them.

export const SEMITONES = 32; // from the top of the pitch lane to its bottom
export const UNEDITED_HEIGHT = 0.62; // the height of an unedited loudness in its lane
const DOUBLING_DB = 11; // dB that double that height
const FULL_HEIGHT_DB = -16; // dB of full scale that reach it

/** How far down the lane a pitch is, with the speaker's `middle` a little below the centre. */
export const depthOf = (hertz, middle) => 0.58 - (12 * Math.log2(hertz / middle)) / SEMITONES;

export const gainOf = (decibels) => 2 ** (decibels / DOUBLING_DB);
export const decibelsOf = (gain) => DOUBLING_DB * Math.log2(Math.max(gain, 1e-3));

/** [x, value] for each frame of its sounds. */
function frames({ word, seconds }, contour) {
  let end = 0;
  return word.segments.slice(0, -1).flatMap(({ duration, [contour]: values }) => {
    const [start, step] = [end, duration / values.length];
    end += duration;
    return values.map((value, i) => [(start + step * (i + 0.5)) / seconds, value]);
  });
}

/** The pitch where one word runs into the next, or 0. */
function joint(before, after) {
  if (!before || before.sentence !== after?.sentence) return 0;
  if (before.word.segments.at(-1).duration) return 0;
  return Math.sqrt(frames(before, "pitch").at(-1)?.[1] * frames(after, "pitch")[0]?.[1]) || 0;
}

/** The line, and a place on it for a handle: the middle of its longest voiced stretch. */
export function pitchCurve(entries, index, middle) {
  const [before, entry, after] = [-1, 0, 1].map((step) => entries[index + step]);
  const points = [[0, joint(before, entry)], ...frames(entry, "pitch"), [1, joint(entry, after)]];
  const stretches = [[]];
  for (const [x, hertz] of points) {
    if (hertz) stretches.at(-1).push([x, depthOf(hertz, middle)]);
    else stretches.push([]);
  }
  const lines = stretches.filter((line) => line.length > 2).sort((a, b) => b.length - a.length);
  const [x, y] = lines[0]?.[lines[0].length >> 1] ?? [0.5, depthOf(middle, middle)];
  return { path: lines.map((line) => `M${line.join(" ")}`).join(""), knob: { x, y } };
}

/** Upright bars, as many as asked for. */
export function energyBars(entry, count) {
  const levels = frames(entry, "energy");
  const bars = Array.from({ length: count }, (_, i) => {
    const x = (i + 0.5) / count;
    const [, level] = levels.find(([at]) => at >= x) ?? levels.at(-1) ?? [0, -100];
    const height = UNEDITED_HEIGHT * Math.min(gainOf(level - FULL_HEIGHT_DB), 0.96);
    return `M${x.toFixed(4)} 1v${-Math.max(height, 0.02).toFixed(3)}`;
  });
  return bars.join("");
}
