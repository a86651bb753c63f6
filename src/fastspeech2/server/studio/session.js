// Keeps a plan in step with the state, and knows which word is selected.

import { anchorsOf, carry, follower } from "./carry.js";
import { lateCues } from "./cues.js";
import { clamp, emit, on } from "./dom.js";
import { clearError, located, showError, showWarnings } from "./messages.js";
import { isFor, makePlan, needs } from "./planning.js";
import { EXAMPLE, amend, gesture, settle, state } from "./store.js";
import { defaultVoice, isServed, loadVoices, nameOf } from "./voices.js";

/** @type {?import("./plan.js").Plan} The last that was made: it may be behind the state. */
export let plan = null;

export let selected = 0;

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
  const made = await planned(signal).catch((error) => error);
  if (signal.aborted) return;
  job = null;
  // If typing has gone on, its end will ask again.
  if (text === state.text) {
    if (made instanceof Error) showError({ status: made.status, ...located(made.message, text) });
    else adopt(made);
  }
  emit("busy");
}

async function planned(signal) {
  await loadVoices();
  signal.throwIfAborted();
  const { voice } = state;
  if (!voice || !isServed(voice)) {
    const message = `this server has no voice ${nameOf(voice ?? "")}, so ${defaultVoice()} speaks`;
    amend({ voice: defaultVoice() }); // which begins another job
    if (voice) showWarnings("voice", [{ message }]);
    signal.throwIfAborted();
  }
  return makePlan(state, plan, signal);
}

function adopt(made) {
  const before = plan;
  // After an undo, the state's words are not those that are shown.
  const shown = isEditable() ? anchorsOf(state) : before?.words.map((word) => ({ word }));
  plan = made;
  clearError();
  if (plan) {
    const found = before ? follower(shown, plan)(selected) : selected;
    // A word that is being typed over is not found, and its place in the text is the best guide.
    selected = Math.min(found ?? selected, plan.words.length - 1);
  }
  if (plan !== before) emit("plan");
  if (plan) amend(carry(state, plan));
}

let warned = {};

/** A warning goes as soon as what it was about has changed. */
function warn() {
  const { text, voice, edits } = state;
  const applies = plan?.text === text && plan.voice === voice ? plan : null;
  if (text !== warned.text) clearError();
  if (voice !== warned.voice) showWarnings("voice", []);
  if (applies !== warned.applies) {
    showWarnings("plan", applies?.warnings.map((message) => located(message, text)) ?? []);
  }
  if (!applies || !isEditable()) showWarnings("cues", []);
  // Under a drag, a new warning would move the handle away from the pointer.
  else if (!gesture) showWarnings("cues", lateCues(plan, edits));
  warned = { text, voice, applies };
}

on(["load"], () => {
  abandon();
  adopt(null);
  selected = state.text === EXAMPLE ? 1 : 0; // the example's most telling word
});
on(["change", "settle"], () => {
  warn();
  if (!gesture) refresh();
});
on(["retry"], refresh);
