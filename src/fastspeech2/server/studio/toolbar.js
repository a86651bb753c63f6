// Play, the clock, undo and redo, and the choice of voice.

import { playFromStart, redo, resetAll, togglePlay, undo } from "./actions.js";
import { $, enable, on } from "./dom.js";
import { schedule } from "./plan.js";
import { isPlaying, position, stop } from "./player.js";
import { isEditable, plan, select, selected } from "./session.js";
import { canRedo, canUndo, change, state } from "./store.js";

let times = { starts: [], end: 0 };

function clock(seconds) {
  const tenths = Math.round(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** At rest, the clock shows where Play would begin. */
function showTime() {
  const start = times.starts[plan?.entries[selected].sentence] ?? 0;
  $("#now").textContent = clock(Math.min(position?.seconds ?? start, times.end));
  $("#total").textContent = clock(times.end);
}

function show() {
  if (!plan) times = { starts: [], end: 0 };
  else if (isEditable()) times = schedule(plan, state.edits);
  showTime();
  $("#voice").value = state.voice;
  $("#play").setAttribute("aria-label", isPlaying() ? "Stop" : "Play");
  $("#play use").setAttribute("href", isPlaying() ? "#icon-stop" : "#icon-play");
  $("#download").disabled = !state.text.trim();
  enable($("#undo"), canUndo());
  enable($("#redo"), canRedo());
  enable($("#reset-all"), Object.keys(state.edits).length > 0);
  document.body.classList.toggle("untouched", !canUndo() && !Object.keys(state.edits).length);
}

export function showVoices(voices) {
  const isMixed = voices.some(({ language }) => language !== voices[0].language);
  const options = voices.map(({ id, name, language }) => {
    return new Option(isMixed ? `${name} (${language})` : name, id);
  });
  $("#voice").replaceChildren(...options);
}

$("#play").onclick = togglePlay;
$("#restart").onclick = () => {
  if (plan?.entries[selected].sentence) select(0);
  playFromStart();
};
$("#undo").onclick = undo;
$("#redo").onclick = redo;
$("#reset-all").onclick = resetAll;
$("#help").onclick = () => $("#keys-dialog").showModal();
$("#voice").onchange = ({ target: { value: voice } }) => {
  stop(); // which puts the state's voice back in the menu
  change({ voice });
};
on(["change", "settle", "plan", "play"], show);
on(["position", "select"], showTime);
