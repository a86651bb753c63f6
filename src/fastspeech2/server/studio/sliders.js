// A slider for each control of the selected word.

import { adjust, finish } from "./actions.js";
import { $, clamp, clone, setVariables } from "./dom.js";
import { CONTROLS, inWords, readout, valueOf } from "./edits.js";
import { direction } from "./pointers.js";
import { cancel } from "./store.js";

const THUMB_PIXELS = 20; // as in inspector.css

/** Length goes by ratios, so that half and double lie equally far from the middle. */
const toSlider = (name, value) => (name === "length" ? Math.log2(value) : value);
const fromSlider = (name, value) => (name === "length" ? 2 ** value : value);

const updates = Object.entries(CONTROLS).map(([name, { label, low, high, step }]) => {
  const root = clone("#slider-template");
  const [input, output, rail] = [$("input", root), $(".value", root), $(".rail", root)];
  const [min, max] = [toSlider(name, low), toSlider(name, high)];
  root.classList.add(name);
  Object.assign($("label", root), { htmlFor: name, textContent: label });
  $("use", root).setAttribute("href", `#icon-${name}`);
  Object.assign(input, { id: name, min, max, step, value: 0 });

  let isHeld = false; // each repeat of a key is a `change`, but they are one gesture
  input.onkeydown = () => (isHeld = true);
  input.oninput = () => adjust(name, fromSlider(name, input.valueAsNumber));
  input.onchange = () => isHeld || finish();
  input.onkeyup = input.onblur = input.onpointerup = () => {
    isHeld = false;
    finish();
  };
  rail.ondblclick = () => {
    adjust(name, undefined);
    finish();
  };
  followFinger(rail, (share) => {
    input.value = min + share * (max - min);
    input.oninput();
  });
  $("#sliders").append(root);

  return (entry, edit) => {
    input.value = toSlider(name, valueOf(name, entry, edit));
    input.setAttribute("aria-valuetext", inWords(name, entry, edit));
    output.textContent = readout(name, entry, edit);
    root.classList.toggle("edited", edit?.[name] !== undefined);
    setVariables(root, { at: (input.value - min) / (max - min), origin: -min / (max - min) });
  };
});

/** A tap or a move along the rail sets the value. A move up or down only scrolls. */
function followFinger(rail, set) {
  let [down, way] = [null, null];
  function setAt({ clientX }) {
    const { left, width } = rail.getBoundingClientRect();
    set(clamp((clientX - left - THUMB_PIXELS / 2) / (width - THUMB_PIXELS), 0, 1));
  }
  rail.onpointerdown = (event) => {
    if (event.target !== rail || event.button || !event.isPrimary) return;
    [down, way] = [event, null];
    rail.setPointerCapture(event.pointerId);
  };
  rail.onpointermove = (event) => {
    if (event.pointerId !== down?.pointerId) return;
    if ((way ??= direction(down, event)) === "x") setAt(event);
  };
  rail.onpointerup = rail.onpointercancel = (event) => {
    if (event.pointerId !== down?.pointerId) return;
    down = null;
    if (event.type === "pointerup" && !way) setAt(event);
    if (event.type === "pointercancel" && way === "x") cancel();
    finish();
  };
}

export function showSliders(entry, edit) {
  for (const update of updates) update(entry, edit);
}
