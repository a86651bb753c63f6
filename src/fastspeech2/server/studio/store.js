// The person's work, with undo and redo. A state is never changed in place.

import { emit } from "./dom.js";
import { recall, remember } from "./storage.js";

/**
 * @typedef {object} State
 * @property {string} text
 * @property {?string} voice
 * @property {string[]} words  those of the last text that was planned, which `edits` numbers
 * @property {?number[]} places  where each of them begins in `text` now, unless it was deleted
 * @property {Object<number, import("./edits.js").Edit>} edits
 */

const EXAMPLE = "I never said she stole my money.";
const INITIAL_STATE = { text: EXAMPLE, voice: null, words: [], places: [], edits: {} };
const MAX_UNDO_STEPS = 200;

const past = [];
let future = [];
let discardedRedo = []; // the redo steps that the last change cleared, in case it is cancelled

/** @type {State} */
export let state = { ...INITIAL_STATE, ...recall("work") };

/** The name of the drag, the held key or the typing that is under way. */
export let gesture = null;

export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

/** One step to undo. Changes with the same `name` are one step, until `settle`. */
export function change(patch, name = null) {
  if (!name || name !== gesture) {
    past.push(state);
    [discardedRedo, future] = [future, []];
  }
  if (past.length > MAX_UNDO_STEPS) past.shift();
  gesture = name;
  amend(patch);
}

/** A change that follows from another, so it is no step of its own. */
export function amend(patch) {
  state = { ...state, ...patch };
  remember("work", state);
  emit("change");
}

export function settle() {
  if (!gesture) return;
  gesture = null;
  const work = ({ text, edits }) => JSON.stringify([text, edits]);
  if (work(past.at(-1)) === work(state)) {
    past.pop();
    future = discardedRedo;
  }
  emit("settle");
}

/** Takes back the gesture that is under way. */
export function cancel() {
  if (!gesture) return;
  future = discardedRedo;
  travel(past, []);
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

function travel(from, to) {
  if (!from.length) return;
  gesture = null;
  to.push(state);
  amend(from.pop());
}
