// The audio, the captions or the Score as a file, each made from the whole edited Score.

import { decodeBase64, requestSpeech } from "./api.js";
import { $ } from "./dom.js";
import { announce, showError, showWarnings } from "./messages.js";
import { editedScore } from "./plan.js";
import { plan, ready } from "./session.js";
import { state } from "./store.js";

const [button, menu] = [$("#download"), $("#downloads")];
let running = 0;

async function contents(kind) {
  const { voice, warnings } = plan;
  const score = editedScore(plan, state.edits);
  if (kind === "json") return `${JSON.stringify(score)}\n`;
  // Captions come only with audio, and µ-law is the least of it that needs no encoder.
  const isCaptions = kind === "srt" || kind === "vtt";
  const format = isCaptions ? { format: "ulaw", captions: kind } : { format: kind };
  const speech = await requestSpeech({ score, voice, ...format });
  if (speech.warnings.length) showWarnings([...new Set([...warnings, ...speech.warnings])]);
  return isCaptions ? speech.captions : decodeBase64(speech.audio);
}

/** Its first words, so that several takes can be told apart. */
function fileName(kind) {
  const words = plan.words.slice(0, 4).join(" ").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  return `${words?.join("-").slice(0, 40) ?? "speech"}.${kind}`;
}

async function save(kind) {
  if (!(await ready())) return;
  const name = fileName(kind);
  const href = URL.createObjectURL(new Blob([await contents(kind)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  announce(`Saved ${name}`);
}

async function download(kind) {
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

// A popover lies above the page, so it has to be told where its button is.
menu.addEventListener("beforetoggle", () => {
  const { right, bottom } = button.getBoundingClientRect();
  menu.style.top = `${scrollY + bottom + 8}px`;
  menu.style.right = `${document.documentElement.clientWidth - right}px`;
});
