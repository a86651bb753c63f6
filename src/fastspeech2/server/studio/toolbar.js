// Play, the clock, undo and redo.

import { playFromStart, redo, resetAll, togglePlay, undo } from "./actions.js";
import { $, clock, enable, on } from "./dom.js";
import { schedule } from "./plan.js";
import { isPlaying, position } from "./player.js";
import { isEditable, plan, select, selected } from "./session.js";
import { canRedo, canUndo, state } from "./store.js";

let times = { starts: [], end: 0 };

/** At rest, the clock shows where Play would begin. */
function showTime() {
  const start = times.starts[plan?.entries[selected]?.sentence] ?? 0;
  $("#now").textContent = clock(Math.min(position?.seconds ?? start, times.end));
  $("#total").textContent = clock(times.end);
}

function show() {
  if (!plan) times = { starts: [], end: 0 };
  else if (isEditable()) times = schedule(plan, state.edits);
  showTime();
  $("#play").setAttribute("aria-label", isPlaying() ? "Stop" : "Play");
  $("#play use").setAttribute("href", isPlaying() ? "#icon-stop" : "#icon-play");
  $("#download").disabled = !state.text.trim();
  enable($("#undo"), canUndo());
  enable($("#redo"), canRedo());
  enable($("#reset-all"), Object.keys(state.edits).length > 0);
  document.body.classList.toggle("untouched", !canUndo() && !Object.keys(state.edits).length);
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
on(["change", "settle", "plan", "play"], show);
on(["position", "select"], showTime);
