// The selected word's panel: a slider for each control, and its pronunciation.

import { current, preview, pronounce, resetWord, undo } from "./actions.js";
import { $, enable, on } from "./dom.js";
import { isEditable, plan, select, selected } from "./session.js";
import { showSliders } from "./sliders.js";

const GAPS = new Set("^_,;:—….?!");

const [form, field] = [$("#pronunciation-form"), $("#pronunciation")];
const way = $("#pronunciation-kind");

function phonemesOf({ segments }) {
  return segments.map(({ symbol }) => symbol).filter((symbol) => !GAPS.has(symbol)).join(" ");
}

/** ARPAbet marks stress with a digit, as a Score does. IPA has a sign before the vowel. */
function written(word) {
  const signed = (_, vowel, stress) => ["", "ˈ", "ˌ"][stress] + vowel;
  return phonemesOf(word).replace(/([^ A-Z]+)([012])/g, signed);
}

let shown = {};
let [submitted, applying] = ["", Promise.resolve()];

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
  showSliders(entry, edit);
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
  submitted = field.value;
  field.placeholder = isExpert ? "IPA, or ARPAbet for English" : "Such as “toe mah toe”";
  complain("");
}

function complain(message) {
  $("#pronunciation-error").textContent = message;
  field.setAttribute("aria-invalid", Boolean(message));
}

/** What is half typed is taken back first, and then the last step, such as the pronunciation. */
export function undoInField() {
  if (field.value === submitted) applying.then(undo);
  else fill();
}

form.onsubmit = (event) => {
  event.preventDefault();
  const text = field.value.trim();
  complain("");
  submitted = field.value;
  applying = pronounce(text ? { [way.value]: text } : undefined).catch((error) => {
    submitted = null;
    complain(error.message);
  });
};
field.oninput = () => complain("");
way.onchange = fill;
$("#previous").onclick = () => select(selected - 1);
$("#next").onclick = () => select(selected + 1);
$("#hear").onclick = preview;
$("#reset-word").onclick = resetWord;
on(["change", "select", "plan"], show);
