// Keyboard shortcuts. The page's list of keys and docs/studio.md must say the same.

import * as actions from "./actions.js";
import { $ } from "./dom.js";
import { PROJECT, download } from "./downloads.js";
import { undoInField } from "./inspector.js";
import { plan, select, selected } from "./session.js";

const { nudge } = actions;

function skip(sentences) {
  select(plan.firsts[Math.max(plan.entries[selected].sentence + sentences, 0)]);
}

const IN_TIMELINE = {
  arrowleft: () => select(selected - 1),
  arrowright: () => select(selected + 1),
  pageup: () => skip(-1),
  pagedown: () => skip(1),
  home: () => select(0),
  end: () => select(Infinity),
  arrowup: () => nudge("pitch", 1),
  arrowdown: () => nudge("pitch", -1),
  "shift+arrowright": () => nudge("length", 1),
  "shift+arrowleft": () => nudge("length", -1),
  "shift+arrowup": () => nudge("energy", 1),
  "shift+arrowdown": () => nudge("energy", -1),
  p: () => nudge("pause", 1),
  "shift+p": () => nudge("pause", -1),
  s: () => $("#pronunciation").select(),
  enter: actions.preview,
  delete: actions.resetWord,
  backspace: actions.resetWord,
};

const ANYWHERE = {
  "ctrl+z": actions.undo,
  "ctrl+shift+z": actions.redo,
  "ctrl+y": actions.redo,
  "ctrl+enter": actions.togglePlay,
  "ctrl+s": () => download(PROJECT),
};

function chordOf({ key = "", code, ctrlKey, metaKey, altKey, shiftKey }) {
  // A letter of another script counts as the Latin one on its key.
  const name = /^[^ -~]$/.test(key) ? code.replace("Key", "") : key;
  const held = [(ctrlKey || metaKey) && "ctrl", altKey && "alt", shiftKey && "shift"];
  return [...held.filter(Boolean), name.toLowerCase()].join("+");
}

function actionFor(target, chord) {
  if (target.closest("dialog")) return null;
  if (target.id === "pronunciation" && chord === "ctrl+z") return undoInField;
  if (chord === " " && target.matches("body, #timeline, [type=range]")) return actions.togglePlay;
  return ANYWHERE[chord] ?? (target.id === "timeline" && plan ? IN_TIMELINE[chord] : null);
}

addEventListener("keydown", (event) => {
  const action = event.isComposing ? null : actionFor(event.target, chordOf(event));
  if (!action) return;
  event.preventDefault();
  if (event.repeat && action === actions.togglePlay) return;
  if (!event.repeat) actions.finish(); // another key may still be down
  action();
});

// A key that is held is one step to undo, and is heard when it is let go.
$("#timeline").addEventListener("keyup", actions.finish);
$("#timeline").addEventListener("blur", actions.finish);
