// The person's work, with undo and redo. A state is never changed in place.

import { emit } from "./dom.js";

/**
 * @typedef {object} State
 * @property {string} text
 * @property {?string} voice
 * @property {string[]} words  those of the last text that was planned, which `edits` numbers
 * @property {?number[][]} spans  where each of them is in `text` now, unless it was deleted
 * @property {Object<number, import("./edits.js").Edit>} edits
 * @property {Object<number, string>} voices  of those words, if a paragraph has a voice of its own
 * @property {import("./carry.js").Anchor[]} detached  edits that wait for their words
 * @property {?object} opened  the Score that the text was made from
 * @property {?{before: number[], after: number[]}} typing  the selection around the last typing
 */

export const EXAMPLE = "I never said she stole my money.";
const BLANK = {
  text: "", voice: null, words: [], spans: [], edits: {}, voices: {}, detached: [],
  opened: null, typing: null,
};
const MAX_UNDO_STEPS = 200;

const past = [];
let future = [];
let discardedRedo = []; // the redo steps that the last change cleared, in case it is cancelled

/** @type {State} */
export let state = BLANK;

/** The name of the drag, the held key or the typing that is under way. */
export let gesture = null;

export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

/** Starts on other work, with no history. */
export function load(work) {
  [past.length, future, gesture, state] = [0, [], null, { ...BLANK, ...work }];
  emit("load");
  emit("change");
}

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
  emit("change");
}

export function settle() {
  if (!gesture) return;
  gesture = null;
  const work = ({ text, edits }) => JSON.stringify([text, edits]);
  if (work(past.at(-1)) === work(state)) {
    state = { ...state, typing: past.pop().typing };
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
