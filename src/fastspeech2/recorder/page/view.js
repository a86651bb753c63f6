// Shows the state: the sentence, the buttons, the level, the messages and the progress.

import { $, clock, element, enable } from "../studio/dom.js";

const MAX_NOISE_DB = -48; // of full scale
const CLIPPING_NOTE_MILLISECONDS = 2000;
// Seconds of speech to aim for, each with the advice until it is reached.
const GOALS = [
  [15, "Fifteen seconds of speech are enough for a first voice."],
  [60, "That is enough for a first voice. With a minute, it sounds more like you."],
  [600, "That is enough for a good voice. More speech, up to ten minutes, makes it better still."],
];

const count = (number, unit) => `${number} ${unit}${number === 1 ? "" : "s"}`;

function duration(seconds) {
  const [minutes, rest] = [Math.floor(seconds / 60), count(Math.floor(seconds % 60), "second")];
  return minutes ? `${count(minutes, "minute")} ${rest}` : rest;
}

/** Only a change is written, or a screen reader would read the same text again. */
function write(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

export function show({ session, index, phase, latest, isPlaying }) {
  const { name, text, spoken } = session.sentences[index];
  const [isSaved, isIdle] = [name in session.seconds, phase === "idle"];
  const isHeld = latest?.index === index && !latest.isSaved;
  const place = `Sentence ${index + 1} of ${session.sentences.length}`;
  document.body.classList.toggle("recording", phase === "recording");
  $("#welcome").hidden = phase !== "off";
  $("#reading").hidden = $("#device").hidden = phase === "off";
  $("#sentence").lang = $("#spoken").lang = session.language;
  $("#reading-hint").hidden = !spoken;
  $("#cancel").hidden = phase !== "recording";
  $("#retry").hidden = !isIdle || !latest?.canRetry;
  $("#device").disabled = !isIdle;
  write("#place", isSaved ? `${place} · recorded` : place);
  write("#sentence", text);
  write("#spoken", spoken);
  const busyLabel = { recording: "Stop", saving: "Saving" }[phase];
  write("#record span", busyLabel ?? (isSaved || isHeld ? "Record again" : "Record"));
  write("#next span", isSaved ? "Next" : "Skip");
  const listenLabel = isSaved || isHeld || !latest ? "Listen" : "Listen to the last one";
  write("#listen span", isPlaying ? "Stop listening" : listenLabel);
  enable($("#previous"), isIdle && index > 0);
  enable($("#next"), isIdle && index < session.sentences.length - 1);
  enable($("#listen"), isIdle && (isSaved || Boolean(latest)));
  enable($("#remove"), isIdle && isSaved);
  showProgress(session);
}

function showProgress({ seconds, folder, command }) {
  const clips = Object.values(seconds);
  const total = clips.reduce((sum, one) => sum + one, 0);
  const [goal, advice] = GOALS.find(([limit]) => total < limit) ?? [total, "That is plenty."];
  $("#progress").hidden = false;
  $("#finish").hidden = !clips.length;
  Object.assign($("progress"), { max: goal, value: total });
  const sentences = count(clips.length, "sentence");
  write("#total", `${duration(total)} of speech, from ${sentences}, in ${folder}`);
  write("#advice", advice);
  write("#command", command);
}

let clippedAt = -Infinity;

/** A screen reader is not told, since it would talk over the take. It gets the warnings after. */
export function showLevel({ peak, noise, seconds }, clippingLevel) {
  if (peak >= clippingLevel) clippedAt = performance.now();
  const isClipping = performance.now() - clippedAt < CLIPPING_NOTE_MILLISECONDS;
  const warning =
    (isClipping && "Too loud: the sound is clipping.") ||
    (noise > MAX_NOISE_DB && "The room is noisy.");
  const state = seconds && `Recording ${clock(seconds)}`;
  $("meter").value = 20 * Math.log10(peak + 1e-9);
  $("#level-note").classList.toggle("warning", Boolean(warning));
  write("#level-note", [state, warning].filter(Boolean).join(" · "));
}

export function tell(message, isWarning = false) {
  $("#notice").classList.toggle("warning", isWarning);
  $("#message").textContent = message;
}

/** Has a screen reader say the sentence, in the sentence's language. */
export function announce() {
  const [sentence, hint] = [$("#sentence"), $("#reading-hint")];
  const parts = [$("#place"), sentence, ...(hint.hidden ? [] : [hint])];
  const copy = ({ textContent, lang }) =>
    Object.assign(element("span", "", `${textContent} `), { lang: lang || "en" });
  $("#announcement").replaceChildren(...parts.map(copy));
}

export async function showDevices(chosen) {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const inputs = devices.filter(({ kind }) => kind === "audioinput");
  const option = ({ label, deviceId }) => new Option(label, deviceId, false, deviceId === chosen);
  $("#device").replaceChildren(...inputs.map(option));
}
