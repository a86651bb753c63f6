// Dragging a word by mouse, pen or finger. Each handle stays under the pointer.

import { adjust, preview, current, finish } from "./actions.js";
import { UNEDITED_HEIGHT, SEMITONES, decibelsOf, gainOf } from "./curves.js";
import { $, clamp, setVariables } from "./dom.js";
import { readout, valueOf } from "./edits.js";
import { plannedWidth } from "./layout.js";
import { direction } from "./pointers.js";
import { isEditable, select, selected } from "./session.js";
import { scale } from "./timeline.js";
import { cancel } from "./store.js";

const CLICK_PAUSE_SECONDS = 0.3; // seconds that a click on the pause handle adds

const [timeline, bubble] = [$("#timeline"), $("#bubble")];

/** A control's value after a move of `right` and `up` pixels. */
const MOVES = {
  pitch: ({ from, word }, _, up) => from + (SEMITONES * up) / $(".melody", word).offsetHeight,
  length: ({ from, entry }, right) => from + right / plannedWidth(entry, scale),
  energy: ({ from, word }, _, up) =>
    decibelsOf(gainOf(from) + up / (UNEDITED_HEIGHT * $(".level", word).offsetHeight)),
  pause: ({ from }, right) => from + right / scale,
};

const AXES = { pitch: "y", length: "x", energy: "y", pause: "x" };

let drag = null;

/** Only the selected word's handles, and only as drawn: a browser snaps a touch to what is near. */
function handleUnder({ target, clientX, clientY }) {
  const handle = target.closest('[aria-selected="true"] .handle');
  if (!handle) return null;
  const { x, y, width, height } = handle.getBoundingClientRect();
  const distance = Math.hypot(clientX - x - width / 2, clientY - y - height / 2);
  return distance <= width / 2 ? handle : null;
}

timeline.addEventListener("pointerdown", (event) => {
  const word = event.target.closest(".word");
  if (!word || event.button || !event.isPrimary || !isEditable()) return;
  // A mouse may take hold of a whole lane. A finger there is scrolling.
  const grip = event.pointerType === "touch" ? handleUnder(event) : event.target;
  const name = grip?.closest("[data-drag]")?.dataset.drag;
  drag = { word, name, down: event, hasMoved: false };
  if (!name) return;
  select(Number(word.dataset.index), true);
  const { entry, edit } = current();
  Object.assign(drag, { entry, from: valueOf(name, entry, edit) });
  timeline.setPointerCapture(event.pointerId);
});

timeline.addEventListener("pointermove", (event) => {
  const { pointerId, clientX, clientY } = event;
  if (pointerId !== drag?.down.pointerId) return;
  if (!drag.hasMoved) {
    const way = direction(drag.down, event);
    if (!way) return;
    const isAcross = event.pointerType === "touch" && way !== AXES[drag.name];
    if (!drag.name || isAcross) return end(); // which is a scroll
    drag.hasMoved = true;
  }
  // A new plan has come, or a key has chosen another word.
  if (!drag.word.isConnected || Number(drag.word.dataset.index) !== selected) return end();
  const [right, up] = [clientX - drag.down.clientX, drag.down.clientY - clientY];
  adjust(drag.name, MOVES[drag.name](drag, right, up));
  timeline.dataset.dragging = bubble.className = drag.name;
  bubble.textContent = readout(drag.name, drag.entry, current().edit);
  bubble.hidden = false;
  const half = bubble.offsetWidth / 2 + 4;
  setVariables(bubble, { x: `${clamp(clientX, half, innerWidth - half)}px`, y: `${clientY}px` });
});

timeline.addEventListener("pointerup", ({ pointerId }) => {
  if (pointerId !== drag?.down.pointerId) return;
  const { word, name, from, hasMoved } = drag;
  if (name === "pause" && !hasMoved) adjust(name, from + CLICK_PAUSE_SECONDS);
  end();
  if (hasMoved || name === "pause") return;
  select(Number(word.dataset.index));
  preview();
});

timeline.addEventListener("pointercancel", abandon);
addEventListener("keydown", ({ key }) => key === "Escape" && abandon());

function abandon() {
  if (!drag) return;
  if (drag.hasMoved) cancel();
  end();
}

function end() {
  drag = null;
  bubble.hidden = true;
  delete timeline.dataset.dragging;
  finish();
}
