// Keeps a plan in step with the state, and knows which word is selected.

import { carry, follower } from "./carry.js";
import { clamp, emit, on } from "./dom.js";
import { clearError, showError, showWarnings } from "./messages.js";
import { isFor, makePlan, needs } from "./plan.js";
import { amend, gesture, settle, state } from "./store.js";

/** @type {?import("./plan.js").Plan} The last that was made: it may be behind the state. */
export let plan = null;

export let selected = 1; // the example's most telling word

/** @type {?{needs: string, control: AbortController, done: Promise<void>}} */
let job = null;

/** What planning has to wait for. */
let turn = Promise.resolve();

export const isBusy = () => job !== null;
export const isCurrent = () => isFor(plan, state);

/** Whether the state's edits are numbered by the plan's words. */
export const isEditable = () => plan?.words === state.words;

/** @param {boolean} isPointed  whether a pointer is on it, so that it must not scroll away */
export function select(index, isPointed = false) {
  if (!plan) return;
  selected = clamp(index, 0, plan.entries.length - 1);
  emit("select", isPointed);
}

/** Whether there is a plan for the state, after the server's answer to the latest change. */
export async function ready() {
  do {
    if (gesture === "typing") settle();
    await turn;
    refresh();
    await job?.done;
  } while (job || gesture === "typing");
  return isCurrent();
}

/** Runs a task before any more planning, so that the words keep their numbers until it ends. */
export function inTurn(task) {
  const done = turn.then(task);
  turn = done.catch(() => {});
  abandon();
  refresh();
  return done;
}

function abandon() {
  job?.control.abort();
  job = null;
}

function refresh() {
  if (job?.needs === needs(state)) return;
  abandon();
  if (!state.text.trim()) adopt(null);
  else if (isCurrent()) clearError();
  else {
    const control = new AbortController();
    job = { needs: needs(state), control, done: replan(control.signal) };
  }
  emit("busy");
}

async function replan(signal) {
  await turn;
  const { text } = state;
  const made = await makePlan(state, plan, signal).catch((error) => error);
  if (signal.aborted) return;
  job = null;
  // If typing has gone on, its end will ask again.
  if (text === state.text) (made instanceof Error ? showError : adopt)(made);
  emit("busy");
}

function adopt(made) {
  const before = plan;
  const shown = isEditable() ? state : { words: before?.words, places: [] }; // as after an undo
  plan = made;
  clearError();
  showWarnings(plan?.warnings ?? []);
  if (plan) {
    const found = before ? follower(shown, plan)(selected) : selected;
    selected = found < plan.words.length ? found : 0;
  }
  if (plan !== before) emit("plan");
  if (plan) amend({ words: plan.words, places: plan.places, edits: carry(state, plan) });
}

on(["change", "settle"], () => gesture || refresh());
on(["retry"], refresh);
