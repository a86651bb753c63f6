// Warnings of subtitle cues that the edits have made late.

import { clock } from "./dom.js";
import { schedule } from "./plan.js";

const MIN_LATE_SECONDS = 0.05; // less may be only the rounding to frames

/** When the cue whose words begin at a place should end. A Score holds only its start. */
function deadlineOf(text, place) {
  const arrow = text.lastIndexOf("-->", place);
  const times = text.slice(Math.max(arrow, 0), arrow + 30).match(/^-->\s*([\d:]+(?:[.,]\d+)?)/);
  const fields = times?.[1].replace(",", ".").split(":");
  return fields?.reduce((sum, field) => 60 * sum + Number(field), 0) ?? Infinity;
}

/** @returns {import("./messages.js").Notice[]} The server warns of a cue that is late unedited. */
export function lateCues(plan, edits) {
  const { score, firsts, spans, unedited } = plan;
  const cues = [...score.sentences.keys()].filter((n) => score.sentences[n].start !== null);
  if (!cues.length) return [];
  const now = schedule(plan, edits);
  return cues.flatMap((n, i) => {
    const last = (cues[i + 1] ?? score.sentences.length) - 1;
    const span = [spans[firsts[n]][0], spans[firsts[last + 1] - 1][1]];
    const deadline = Math.max(deadlineOf(plan.text, span[0]), unedited.spoken[last]);
    const [starts, ends] = [now.starts[n] - unedited.starts[n], now.spoken[last] - deadline];
    const late = Object.entries({ starts, ends }).find(([, by]) => by >= MIN_LATE_SECONDS);
    if (!late) return [];
    const cue = `the cue at ${clock(score.sentences[n].start)}`;
    return { message: `with your edits, ${cue} ${late[0]} ${late[1].toFixed(2)} s late`, span };
  });
}
