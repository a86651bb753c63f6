// The studio. store.js holds the work, session.js has it planned, and the rest show or change it.

import { listVoices } from "./api.js";
import { $, on } from "./dom.js";
import "./downloads.js";
import "./drag.js";
import "./inspector.js";
import "./keys.js";
import { showError } from "./messages.js";
import "./editor.js";
import { amend, state } from "./store.js";
import { showVoices } from "./toolbar.js";

async function start() {
  try {
    const voices = await listVoices();
    showVoices(voices);
    const kept = voices.find(({ id }) => id === state.voice);
    const english = voices.find(({ language }) => /^en\b/.test(language)); // as the example is
    amend({ voice: (kept ?? english ?? voices[0]).id });
  } catch (error) {
    showError(error);
  }
}

on(["retry", "plan"], () => $("#voice").length || start());
start();
