// Where the words lie on the stage. Time runs evenly, but that a short word gets room for a finger.

import { clamp } from "./dom.js";
import { CONTROLS, valueOf } from "./edits.js";

/** @typedef {{left: number, width: number, gap: number}} Box  in pixels */

const NARROWEST = 44;
const SCALES = [240, 720]; // pixels a second
const SPARE = 0.88; // of the stage that a short text fills, so that it has room to grow
const WAIT = 40; // before a sentence that waits for its time

/** Pixels a second. The edits do not count, or the stage would move under a drag. */
export function scaleFor({ entries }, room) {
  let [low, high] = SCALES;
  const width = (scale) =>
    entries.reduce((sum, one) => sum + plannedWidth(one, scale) + gapOf(one, {}, scale), 0);
  while (high - low > 2) {
    const scale = (low + high) / 2;
    if (width(scale) > SPARE * room) high = scale;
    else low = scale;
  }
  return low;
}

export function plannedWidth({ word, seconds }, scale) {
  const label = clamp(22 + 9 * word.text.length, NARROWEST, 160);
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
    const left = right + (waits ? WAIT : 0);
    const stretched = plannedWidth(entry, scale) * valueOf("length", entry, edits[i]);
    const width = Math.round(Math.max(stretched, NARROWEST));
    const gap = Math.round(gapOf(entry, edits[i], scale));
    right = left + width + gap;
    return { left, width, gap };
  });
}
