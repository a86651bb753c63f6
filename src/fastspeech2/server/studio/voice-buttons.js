// The buttons that show and change the voice of the text, and of the selected word's paragraph.

import { $, element, on } from "./dom.js";
import { markSpans } from "./editor.js";
import { showError } from "./messages.js";
import { paragraphAt, voiceOf, voiceRuns, withVoice } from "./paragraphs.js";
import { pickVoice } from "./picker.js";
import { isEditable, plan, ready, selected } from "./session.js";
import { change, state } from "./store.js";
import { loadVoices, nameOf } from "./voices.js";

const TINTS = 6; // as in editor.css

function show() {
  $("#voice b").textContent = $("#voice").title = nameOf(state.voice ?? "");
  const runs = voiceRuns(state);
  const own = [...new Set(runs.map(({ voice }) => voice))];
  for (let tint = 0; tint < TINTS; tint++) {
    const tinted = runs.filter(({ voice }) => own.indexOf(voice) % TINTS === tint);
    markSpans(`tint-${tint}`, tinted.map(({ span }) => span));
  }
  const names = own.map((voice, n) => element("li", `tint-${n % TINTS}`, nameOf(voice)));
  $("#own-voices").replaceChildren(...names);
  $("#paragraph").hidden = !plan || (plan.paragraphs.length < 2 && !own.length);
  if (!isEditable()) return;
  const paragraph = paragraphAt(plan, selected);
  $("#paragraph-voice span").textContent = `Paragraph ${plan.paragraphs.indexOf(paragraph) + 1}`;
  $("#paragraph-voice b").textContent = nameOf(voiceOf(paragraph, state.voices) || state.voice);
}

$("#voice").onclick = () => {
  const pick = () => pickVoice({ title: "Voice", chosen: state.voice ?? "" }, (voice) => {
    if (voice !== state.voice) change({ voice });
  });
  loadVoices().then(pick, showError);
};

$("#paragraph-voice").onclick = async () => {
  if (!(await ready())) return;
  const paragraph = paragraphAt(plan, selected);
  const chosen = voiceOf(paragraph, state.voices);
  const title = `Voice of paragraph ${plan.paragraphs.indexOf(paragraph) + 1}`;
  pickVoice({ title, chosen, main: state.voice }, (voice) => {
    if (voice !== chosen) change({ voices: withVoice(state.voices, paragraph, voice) });
  });
};

on(["change", "select", "plan"], show);
