// What a person can do, whether by a handle, a slider, a button or a key.

import { requestPlan } from "./api.js";
import { emit } from "./dom.js";
import { CONTROLS, inWords, valueOf, withValue } from "./edits.js";
import { announce } from "./messages.js";
import { paragraphAt, voiceOf } from "./paragraphs.js";
import { isPlaying, play, position, stop } from "./player.js";
import { inTurn, isEditable, plan, select, selected } from "./session.js";
import * as store from "./store.js";
import { canJoin } from "./voices.js";

/** The selected word. */
export const current = () => ({ entry: plan.entries[selected], edit: store.state.edits[selected] });

/** Changes the selected word, as part of a gesture that `finish` ends. */
export function adjust(name, value) {
  if (!isEditable()) return;
  const { entry, edit } = current();
  replace(withValue(name, value, entry, edit), name);
}

export function nudge(name, steps) {
  if (!isEditable()) return;
  const { entry, edit } = current();
  adjust(name, valueOf(name, entry, edit) + steps * CONTROLS[name].step);
}

export function finish() {
  const name = store.gesture;
  if (!(name in CONTROLS)) return;
  store.settle();
  const { entry, edit } = current();
  announce(`${CONTROLS[name].label} ${inWords(name, entry, edit)}`);
  preview();
}

/** It is tried on the word alone: one that is refused changes nothing. `undefined` resets it. */
export async function pronounce(pronunciation) {
  if (!isEditable()) return;
  const [{ words, voices, voice: main }, index, { entry }] = [store.state, selected, current()];
  const own = voiceOf(paragraphAt(plan, index), voices);
  const voice = canJoin(own, main) ? own : main;
  const applied = inTurn(async () => {
    if (pronunciation) {
      const pronunciations = [{ word: 0, ...pronunciation }];
      await requestPlan({ text: entry.word.spoken, voice, pronunciations });
    }
    const { words: now, edits } = store.state;
    if (now[index] !== words[index]) return; // an undo has brought back another text
    replace(withValue("pronunciation", pronunciation, entry, edits[index]), null, index);
  });
  preview();
  await applied.catch((error) => {
    stop();
    throw error;
  });
}

export function resetWord() {
  if (!isEditable() || !current().edit) return;
  replace({});
  announce("Reset");
  preview();
}

export function resetAll() {
  if (!Object.keys(store.state.edits).length) return;
  stop();
  store.change({ edits: {}, detached: [] });
  announce("All words reset");
}

function replace(edit, gesture, index = selected) {
  const { [index]: before = {}, ...edits } = store.state.edits;
  if (JSON.stringify(edit) === JSON.stringify(before)) return;
  if (Object.keys(edit).length) edits[index] = edit;
  store.change({ edits }, gesture);
}

export const undo = () => stepHistory(store.undo, "Undone", (left) => left.typing.before);
export const redo = () => stepHistory(store.redo, "Redone", () => store.state.typing.after);

/** A step of typing puts the caret back. One that changed a word goes to it, and plays it. */
function stepHistory(step, remark, selectionFrom) {
  const before = store.state;
  step();
  const { text, edits } = store.state;
  if (store.state === before) return;
  stop();
  announce(remark);
  if (text !== before.text) return emit("caret", selectionFrom(before));
  const changed = Object.keys({ ...before.edits, ...edits }).filter((index) => {
    return JSON.stringify(before.edits[index]) !== JSON.stringify(edits[index]);
  });
  if (changed.length !== 1) return;
  select(Number(changed[0]));
  preview();
}

/** The selected word among its neighbours: a pitch or a pause means little alone. */
export function preview() {
  play(() => {
    const { entry, edit } = current();
    const [first, next] = plan.firsts.slice(entry.sentence, entry.sentence + 2);
    const last = edit?.pause === undefined ? next - 1 : Math.max(next - 1, selected + 1);
    return [Math.max(selected - 1, first), Math.min(selected + 2, last)];
  });
}

/** Stopping selects the word that was reached: to edit it, or to go on from its sentence. */
export function togglePlay() {
  if (!isPlaying()) return play(() => [plan.firsts[current().entry.sentence]], true);
  if (position) select(position.index);
  stop();
}

export function playFromStart() {
  play(() => [0], true);
}
