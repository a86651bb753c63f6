// The text. A textarea cannot mark its words, so the marks are made on a copy that lies behind it.

import { $, on } from "./dom.js";
import { position, stop } from "./player.js";
import { isCurrent, plan, select, selected } from "./session.js";
import { change, gesture, settle, state } from "./store.js";

const PATIENCE = 450; // ms without typing, after which the text is planned
const LONG = 200; // characters, from which the type is smaller

const [page, field, copy] = [$("#page"), $("#text"), $("#copy")];
let [timer, lit] = [0, null];

/** @type {number[][]} Each word's span in UTF-16 units. The server counts code points. */
let spans = [];

function measure() {
  const units = [0];
  for (const character of plan?.text ?? "") units.push(units.at(-1) + character.length);
  spans = plan?.entries.map(({ word }) => word.span.map((at) => units[at] ?? 0)) ?? [];
}

function show() {
  if (field.value !== state.text) field.value = state.text;
  // The last line break would not count without something after it.
  if (copy.textContent !== `${state.text} `) copy.textContent = `${state.text} `;
  page.classList.toggle("long", state.text.length > LONG);
  mark("edited", Object.keys(state.edits));
  mark("selected", [selected]);
}

function mark(name, indices) {
  const ranges = (isCurrent() ? indices : []).map((index) => {
    const range = new Range();
    range.setStart(copy.firstChild, spans[index][0]);
    range.setEnd(copy.firstChild, spans[index][1]);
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

field.oninput = () => {
  stop();
  change({ text: field.value }, "typing");
  clearTimeout(timer);
  timer = setTimeout(() => gesture === "typing" && settle(), PATIENCE);
};

// A click in the text is the way to a far word.
field.onclick = () => {
  if (isCurrent()) select(spans.findLastIndex(([start]) => start <= field.selectionStart));
};

on(["plan"], measure);
on(["change"], show);
on(["select"], () => reveal(mark("selected", [selected])));
on(["position"], () => {
  const index = position && position.progress <= 1 ? position.index : null;
  if (index !== lit) reveal(mark("lit", (lit = index) === null ? [] : [index]));
});
show();
