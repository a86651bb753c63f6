// Plays a range of words, fetching one sentence in advance, and reports the position.

import { clipOf } from "./clips.js";
import { clamp, emit, on } from "./dom.js";
import { showError } from "./messages.js";
import { schedule, startOf } from "./plan.js";
import * as session from "./session.js";
import { state } from "./store.js";

/**
 * @typedef {object} Position
 * @property {number} index  the word that is being said, or was said last
 * @property {number} progress  0 to 1 through the word, and on to 2 through the gap after it
 * @property {number} seconds  from the start of the text
 */

const START_DELAY_SECONDS = 0.02; // seconds that the audio thread needs to start on time
const FADE_SECONDS = 0.012; // seconds, where a sentence is cut into

let context = null;
let run = null;

/** @type {?Position} */
export let position = null;

/** Whether the text is playing to its end, rather than a few words of it. */
export const isPlaying = () => run?.isOpen ?? false;

/**
 * @param {() => [number, number?]} range  the first word and the last, once there is a plan
 * @param {boolean} isOpen  whether it has no last word
 */
export async function play(range, isOpen = false) {
  stop();
  const mine = (run = { isOpen, hasBegun: false, cues: [] });
  context ??= new AudioContext({ sampleRate: 24000 }); // now, while the click still counts
  context.resume();
  emit("play");
  try {
    if ((await session.ready()) && run === mine) await perform(mine, ...range());
  } catch (error) {
    if (run === mine) showError(error);
  }
  if (run === mine) stop();
}

export function stop() {
  if (!run) return;
  for (const { source } of run.cues) source.stop();
  run = position = null;
  emit("position");
  emit("play");
}

async function perform(mine, first, last = Infinity) {
  const { plan } = session;
  mine.hasBegun = true;
  const [opening, closing] = [plan.entries[first], plan.entries[last] ?? plan.entries.at(-1)];
  let time = schedule(plan, state.edits).starts[opening.sentence]; // in the text
  let when = 0; // on the context's clock
  for (let n = opening.sentence; n <= closing.sentence; n++) {
    const clip = await clipOf(plan, state.edits, n);
    if (run !== mine) return;
    const offset = plan.firsts[n];
    if (n === opening.sentence) {
      begin(mine, clip.rate);
    } else {
      const wait = startOf(plan.score.sentences[n], time) - time;
      [time, when] = [time + wait, when + wait];
    }
    const from = first > offset ? clip.words[first - offset].start : 0;
    const to = clip.words[last - offset]?.end ?? clip.duration;
    when = Math.max(when, context.currentTime + START_DELAY_SECONDS);
    mine.cues.push({ clip, offset, time, when, from, to, ...sound(clip, when, from, to) });
    [time, when] = [time + clip.duration, when + to - from];
    if (mine.cues.length > 1) {
      await mine.cues[0].ended;
      mine.cues.shift();
    }
  }
  await mine.cues.at(-1).ended;
}

function begin(mine, sampleRate) {
  if (context.sampleRate !== sampleRate) {
    context.close(); // a source would resample it, but crudely
    context = new AudioContext({ sampleRate });
  }
  requestAnimationFrame(function frame() {
    if (run !== mine) return;
    position = locate(mine.cues);
    emit("position");
    requestAnimationFrame(frame);
  });
}

function sound({ samples, rate }, when, from, to) {
  const part = samples.slice(Math.round(from * rate), Math.round(to * rate));
  const fade = Math.min(Math.round(FADE_SECONDS * rate), part.length);
  for (let i = 0; i < fade; i++) {
    if (from) part[i] *= i / fade;
    if (to < samples.length / rate) part[part.length - 1 - i] *= i / fade;
  }
  const buffer = new AudioBuffer({ length: part.length, sampleRate: rate });
  buffer.copyToChannel(part, 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(Math.round(when * rate) / rate);
  return { source, ended: new Promise((resolve) => (source.onended = resolve)) };
}

/** @returns {Position} */
function locate(cues) {
  const now = context.currentTime - (context.outputLatency || 0);
  const { clip, offset, time, when, from, to } = cues.findLast((cue) => cue.when <= now) ?? cues[0];
  const elapsed = Math.max(now - when, 0) + from;
  const at = Math.min(elapsed, to - 1e-4);
  const i = Math.max(clip.words.findLastIndex(({ start }) => start <= Math.max(at, from)), 0);
  const { start, end, next } = clip.words[i];
  const progress = at < end ? (at - start) / (end - start) : 1 + (at - end) / (next - end || 1);
  return { index: offset + i, progress: clamp(progress, 0, 2), seconds: time + elapsed };
}

// What is playing belongs to the plan before. A run that awaits this plan goes on.
on(["plan"], () => run?.hasBegun && stop());
on(["load"], stop);
