// Keeps a plan in step with the state, and knows which word is selected.

import { carry, follower } from "./carry.js";
import { clamp, emit, on } from "./dom.js";
import { clearError, showError, showWarnings } from "./notices.js";
import { isFor, makePlan, needs } from "./plan.js";
import { amend, gesture, settle, state } from "./store.js";

/** @type {?import("./plan.js").Plan} The last that was made: it may be behind the state. */
export let plan = null;

export let selected = 1; // the example's most telling word

/** @type {?{needs: string, control: AbortController, done: Promise<boolean>}} */
let job = null;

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

/** Whether there is a plan for the state, once the server has been asked if need be. */
export async function ready() {
  if (gesture === "typing") settle();
  if (job?.needs === needs(state)) return job.done;
  job?.control.abort();
  job = null;
  if (!state.text.trim()) adopt(null);
  else if (isCurrent()) clearError();
  else {
    const control = new AbortController();
    job = { needs: needs(state), control, done: replan(control.signal) };
  }
  emit("busy");
  return job?.done ?? isCurrent();
}

async function replan(signal) {
  const made = await makePlan(state, plan, signal).catch((error) => error);
  if (signal.aborted) return false;
  job = null;
  if (made instanceof Error) showError(made);
  else adopt(made);
  emit("busy");
  return isCurrent();
}

function adopt(made) {
  const before = plan;
  plan = made;
  clearError();
  showWarnings(plan?.warnings ?? []);
  if (plan) {
    const found = before ? follower(before.words, plan.words)(selected) : selected;
    selected = found < plan.words.length ? found : 0;
  }
  if (plan !== before) emit("plan");
  if (plan) amend({ words: plan.words, edits: carry(state, plan.words) });
}

on(["change", "settle"], () => gesture || ready());
on(["retry"], ready);
