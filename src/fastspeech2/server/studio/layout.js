// Where words lie on the timeline. Width follows time, but a short word is widened for a finger.

import { clamp } from "./dom.js";
import { CONTROLS, valueOf } from "./edits.js";

/** @typedef {{left: number, width: number, gap: number}} Box  in pixels */

const MIN_WORD_PIXELS = 44;
const SCALE_RANGE = [240, 720]; // pixels a second
const MAX_FILL_FRACTION = 0.88; // a short text fills this much, so that it has room to grow
const CUE_GAP_PIXELS = 40; // before a sentence that waits for its time

/** Pixels a second. The edits do not count, or the timeline would move under a drag. */
export function scaleFor({ entries }, room) {
  let [low, high] = SCALE_RANGE;
  const width = (scale) =>
    entries.reduce((sum, one) => sum + plannedWidth(one, scale) + gapOf(one, {}, scale), 0);
  while (high - low > 2) {
    const scale = (low + high) / 2;
    if (width(scale) > MAX_FILL_FRACTION * room) high = scale;
    else low = scale;
  }
  return low;
}

export function plannedWidth({ word, seconds }, scale) {
  const label = clamp(22 + 9 * (word.caption.trim() || word.text).length, MIN_WORD_PIXELS, 160);
  return Math.max(seconds * scale, label);
}

function gapOf(entry, edit, scale) {
  return Math.min(valueOf("pause", entry, edit), CONTROLS.pause.high) * scale;
}

/** @returns {Box[]} */
export function layOut({ entries, firsts, score }, edits, scale) {
  let right = 0;
  return entries.map((entry, i) => {
    const { delay, start } = score.sentences[entry.sentence];
    const waits = i > 0 && i === firsts[entry.sentence] && (delay || start !== null);
    const left = right + (waits ? CUE_GAP_PIXELS : 0);
    const stretched = plannedWidth(entry, scale) * valueOf("length", entry, edits[i]);
    const width = Math.round(Math.max(stretched, MIN_WORD_PIXELS));
    const gap = Math.round(gapOf(entry, edits[i], scale));
    right = left + width + gap;
    return { left, width, gap };
  });
}
