// The selected word's panel: a slider for each control, and its pronunciation.

import { adjust, preview, current, finish, pronounce, resetWord } from "./actions.js";
import { $, clone, enable, on, setVariables } from "./dom.js";
import { CONTROLS, inWords, readout, valueOf } from "./edits.js";
import { isEditable, plan, select, selected } from "./session.js";

const GAPS = new Set("^_,;:—….?!");

const [form, field] = [$("#pronunciation-form"), $("#pronunciation")];
const way = $("#pronunciation-kind");

/** Length goes by ratios, so that half and double lie equally far from the middle. */
const toSlider = (name, value) => (name === "length" ? Math.log2(value) : value);
const fromSlider = (name, value) => (name === "length" ? 2 ** value : value);

const sliders = Object.entries(CONTROLS).map(([name, { label, low, high, step }]) => {
  const root = clone("#slider-template");
  const [input, output] = [$("input", root), $(".value", root)];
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
  input.ondblclick = () => {
    adjust(name, undefined);
    finish();
  };
  $("#sliders").append(root);

  return (entry, edit) => {
    input.value = toSlider(name, valueOf(name, entry, edit));
    input.setAttribute("aria-valuetext", inWords(name, entry, edit));
    output.textContent = readout(name, entry, edit);
    root.classList.toggle("edited", edit?.[name] !== undefined);
    setVariables(root, { at: (input.value - min) / (max - min), origin: -min / (max - min) });
  };
});

function phonemesOf({ segments }) {
  return segments.map(({ symbol }) => symbol).filter((symbol) => !GAPS.has(symbol)).join(" ");
}

/** ARPAbet marks stress with a digit, as a Score does. IPA has a sign before the vowel. */
function written(word) {
  const signed = (_, vowel, stress) => ["", "ˈ", "ˌ"][stress] + vowel;
  return phonemesOf(word).replace(/([^ A-Z]+)([012])/g, signed);
}

let shown = {};

function show() {
  $("#inspector").disabled = !plan;
  if (!plan) {
    $("#word-name").textContent = $("#word-sounds").textContent = field.value = "";
    complain("");
  }
  if (!isEditable()) return;
  const { entry, edit } = current();
  $("#word-name").textContent = entry.word.text || entry.word.spoken;
  $("#word-sounds").textContent = phonemesOf(entry.word);
  for (const update of sliders) update(entry, edit);
  enable($("#previous"), selected > 0);
  enable($("#next"), selected < plan.entries.length - 1);
  enable($("#reset-word"), Boolean(edit));

  // What is half typed survives a slider's move.
  if (shown.entry === entry && shown.pronunciation === edit?.pronunciation) return;
  shown = { entry, pronunciation: edit?.pronunciation };
  way.value = Object.keys(shown.pronunciation ?? {})[0] ?? "alias";
  fill();
}

function fill() {
  const { entry, pronunciation } = shown;
  const isExpert = way.value === "phonemes";
  field.value = pronunciation?.[way.value] ?? (isExpert ? written(entry.word) : "");
  field.placeholder = isExpert ? "IPA, or ARPAbet for English" : "Such as “toe mah toe”";
  complain("");
}

function complain(message) {
  $("#pronunciation-error").textContent = message;
  field.setAttribute("aria-invalid", Boolean(message));
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const text = field.value.trim();
  complain("");
  const pronunciation = text ? { [way.value]: text } : undefined;
  await pronounce(pronunciation).catch((error) => complain(error.message));
};
way.onchange = fill;
$("#previous").onclick = () => select(selected - 1);
$("#next").onclick = () => select(selected + 1);
$("#hear").onclick = preview;
$("#reset-word").onclick = resetWord;
on(["change", "select", "plan"], show);
