// The text editor. A textarea cannot highlight words, so they are marked on a copy behind it.

import { $, on } from "./dom.js";
import { position, stop } from "./player.js";
import { isCurrent, plan, select, selected } from "./session.js";
import { change, gesture, settle, state } from "./store.js";
import { cutting, pasted, shifted } from "./typing.js";

const PLAN_DELAY_MS = 450; // without typing, after which the text is planned
const SMALL_TYPE_CHARACTERS = 200; // a longer text is shown in smaller type

const [page, field, copy] = [$("#page"), $("#text"), $("#copy")];
let [timer, lit, cut] = [0, null, null];

function show() {
  if (field.value !== state.text) field.value = state.text;
  // The last line break would not count without something after it.
  if (copy.textContent !== `${state.text} `) copy.textContent = `${state.text} `;
  page.classList.toggle("long", state.text.length > SMALL_TYPE_CHARACTERS);
  mark("edited", Object.keys(state.edits));
  mark("selected", [selected]);
}

function mark(name, indices) {
  const ranges = (isCurrent() ? indices : []).map((index) => {
    const range = new Range();
    range.setStart(copy.firstChild, plan.places[index]);
    range.setEnd(copy.firstChild, plan.ends[index]);
    return range;
  });
  CSS.highlights?.set(name, new Highlight(...ranges));
  return ranges;
}

function reveal([range]) {
  if (!range) return;
  const [word, view] = [range.getBoundingClientRect(), page.getBoundingClientRect()];
  if (word.top < view.top || word.bottom > view.bottom) page.scrollTop += word.top - view.top - 16;
}

field.oncut = () => {
  cut = cutting(state, field.selectionStart, field.selectionEnd);
};

field.oninput = ({ inputType }) => {
  const { value: text, selectionEnd: caret } = field;
  const typed = { ...state, text, places: shifted(state, text, caret) };
  stop();
  change(cut && inputType === "insertFromPaste" ? pasted(typed, cut, caret) : typed, "typing");
  clearTimeout(timer);
  timer = setTimeout(() => gesture === "typing" && settle(), PLAN_DELAY_MS);
};

// A click in the text is the way to a far word.
field.onclick = () => {
  if (isCurrent()) select(plan.places.findLastIndex((start) => start <= field.selectionStart));
};

on(["change"], show);
on(["select"], () => reveal(mark("selected", [selected])));
on(["position"], () => {
  const index = position && position.progress <= 1 ? position.index : null;
  if (index !== lit) reveal(mark("lit", (lit = index) === null ? [] : [index]));
});
show();
