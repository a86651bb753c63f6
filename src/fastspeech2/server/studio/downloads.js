// The audio, the captions, the Score or the project as a file, made from the whole edited Score.

import { decodeBase64, requestSpeech } from "./api.js";
import { $, on } from "./dom.js";
import { projectFile } from "./files.js";
import { announce, showError, showWarnings } from "./messages.js";
import { editedScore } from "./plan.js";
import { isCurrent, plan, ready } from "./session.js";
import { state } from "./store.js";

export const PROJECT = "project.json";

const [button, menu] = [$("#download"), $("#downloads")];
let running = 0;

async function contents(kind) {
  const score = isCurrent() ? editedScore(plan, state.edits) : null;
  if (kind === PROJECT) return projectFile(state, score);
  if (kind === "json") return `${JSON.stringify(score)}\n`;
  // Captions come only with audio, and µ-law is the least of it that needs no encoder.
  const isCaptions = kind === "srt" || kind === "vtt";
  const format = isCaptions ? { format: "ulaw", captions: kind } : { format: kind };
  const speech = await requestSpeech({ score, voice: plan.voice, ...format });
  showWarnings("download", speech.warnings.map((message) => ({ message })));
  return isCaptions ? speech.captions : decodeBase64(speech.audio);
}

/** Its first words, so that several takes can be told apart. */
function fileName(kind) {
  const opening = (isCurrent() ? plan.words : state.text.trim().split(/\s+/, 4)).slice(0, 4);
  const words = opening.join(" ").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  return `${words?.join("-").slice(0, 40) ?? "speech"}.${kind}`;
}

async function save(kind) {
  // The work can be saved even if its text cannot be spoken.
  if (!(await ready()) && kind !== PROJECT) return;
  const name = fileName(kind);
  const href = URL.createObjectURL(new Blob([await contents(kind)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  announce(`Saved ${name}`);
}

export async function download(kind) {
  button.setAttribute("aria-busy", ++running > 0);
  await save(kind).catch((error) => showError(error, () => download(kind)));
  button.setAttribute("aria-busy", --running > 0);
}

menu.onclick = ({ target }) => {
  const kind = target.closest("button")?.value;
  if (!kind) return;
  menu.hidePopover();
  download(kind);
};

on(["change"], () => showWarnings("download", []));
