// The text editor. A textarea cannot highlight words, so they are marked on a copy behind it.

import { redo, undo } from "./actions.js";
import { $, on } from "./dom.js";
import { noticed } from "./messages.js";
import { position, stop } from "./player.js";
import { isCurrent, isEditable, plan, select, selected } from "./session.js";
import { change, gesture, settle, state } from "./store.js";
import { copied, pasted, typed } from "./typing.js";

const PLAN_DELAY_MS = 450; // without typing, after which the text is planned
const SMALL_TYPE_CHARACTERS = 200; // a longer text is shown in smaller type
const [MAX_STRIP_CHARACTERS, MAX_STRIP_LINES] = [500, 6]; // a longer text gets a column of its own

const [page, field, copy] = [$("#page"), $("#text"), $("#copy")];
let [timer, lit, clipboard, selection] = [0, null, null, [0, 0]];

function show() {
  const { text, spans, edits } = state;
  field.readOnly = false; // until now, the stored work was on its way
  if (field.value !== text) field.value = text;
  // The last line break would not count without something after it.
  if (copy.textContent !== `${text} `) copy.textContent = `${text} `;
  const lines = text.split("\n", MAX_STRIP_LINES + 1).length;
  page.classList.toggle("long", text.length > SMALL_TYPE_CHARACTERS || lines > 2);
  page.classList.toggle("tall", text.length > MAX_STRIP_CHARACTERS || lines > MAX_STRIP_LINES);
  markSpans("edited", Object.keys(edits).map((index) => spans[index]));
  markWord("selected", selected);
}

function rangeOf(span) {
  const [start, end] = span.map((place) => Math.min(place, copy.firstChild.length));
  const range = new Range();
  range.setStart(copy.firstChild, start);
  range.setEnd(copy.firstChild, end);
  return range;
}

export function markSpans(name, spans) {
  const ranges = copy.firstChild ? spans.filter(Boolean).map(rangeOf) : [];
  const priority = name.startsWith("tint") ? 0 : 1; // a word's mark lies over its paragraph's
  CSS.highlights?.set(name, Object.assign(new Highlight(...ranges), { priority }));
  return ranges;
}

const markWord = (name, index) => markSpans(name, [isEditable() && state.spans[index]]);

function reveal([range]) {
  if (!range) return;
  const [word, view] = [range.getBoundingClientRect(), page.getBoundingClientRect()];
  if (word.top < view.top || word.bottom > view.bottom) page.scrollTop += word.top - view.top - 16;
}

const remember = () => (clipboard = copied(state, field.selectionStart, field.selectionEnd));
field.oncut = field.oncopy = field.ondragstart = remember;

field.onbeforeinput = (event) => {
  if (gesture !== "typing") selection = [field.selectionStart, field.selectionEnd];
  const step = { historyUndo: undo, historyRedo: redo }[event.inputType]; // from a browser's menu
  if (!step) return;
  event.preventDefault();
  step();
};

field.oninput = ({ inputType }) => {
  const { value: text, selectionEnd: caret } = field;
  const typing = { before: selection, after: [caret, caret] };
  const next = { ...typed(state, text, caret), typing };
  const isPaste = clipboard && ["insertFromPaste", "insertFromDrop"].includes(inputType);
  stop();
  change(isPaste ? pasted(next, clipboard, caret) : next, "typing");
  clearTimeout(timer);
  timer = setTimeout(() => gesture === "typing" && settle(), PLAN_DELAY_MS);
};

/** The caret is the way to a far word. At the start of a line, that is the word after it. */
function selectAtCaret() {
  if (!isCurrent()) return;
  const caret = field.selectionStart;
  const before = plan.spans.findLastIndex(([start]) => start <= caret);
  select(before + state.text.slice(plan.spans[before]?.[1], caret).includes("\n"));
}

field.onclick = selectAtCaret;
field.onkeyup = ({ key, shiftKey }) => {
  if (/^(Arrow|Page|Home|End)/.test(key) && !shiftKey) selectAtCaret();
};

on(["change"], show);
on(["load"], () => (page.scrollTop = 0));
on(["select"], () => {
  const ranges = markWord("selected", selected);
  if (document.activeElement !== field) reveal(ranges); // the view then follows the caret
});
on(["caret"], ([start, end]) => {
  field.setSelectionRange(start, end);
  reveal([rangeOf([start, start + 1])]);
});
on(["notice"], () => {
  const { error, warning } = noticed();
  markSpans("warning", warning);
  reveal(markSpans("error", error).filter(() => document.activeElement !== field));
});
on(["position"], () => {
  const index = position && position.progress <= 1 ? position.index : null;
  if (index !== lit) reveal(markWord("lit", (lit = index)));
});
