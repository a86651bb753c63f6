// The recording page: what each button and key does.

import { $ } from "../studio/dom.js";
import { Microphone } from "./microphone.js";
import { announce, show, showDevices, showLevel, tell } from "./view.js";

const STOP_MARGIN_SECONDS = 1; // before the longest clip, to leave room for the take's tail
const KEYS = {
  " ": "#record",
  arrowleft: "#previous",
  arrowright: "#next",
  l: "#listen",
  escape: "#cancel",
};
const MICROPHONE_ERRORS = {
  NotAllowedError:
    "The microphone is blocked. Allow it from the icon in the address bar, and for this browser " +
    "in your system's privacy settings. Then try again.",
  NotFoundError: "No microphone was found. Plug one in, and try again.",
  NotReadableError: "The microphone is busy. Close other programs that use it, and try again.",
};

const state = {
  session: null,
  index: 0,
  phase: "off", // or idle, recording or saving
  latest: null, // the last take: its index, samples, isSaved and canRetry
  isPlaying: false,
};
let context, microphone, device, playing;

function update(changes) {
  show(Object.assign(state, changes));
}

const isSaved = ({ name }) => name in state.session.seconds;
const urlOf = (index) => `${state.session.clips}/${state.session.sentences[index].name}`;

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("the command has stopped, so run it again in the terminal");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error?.message ?? response.statusText), { code: error?.code });
}

/** The next sentence that has no recording, going round to those that were skipped. Or -1. */
function unrecordedAfter(index) {
  const { sentences } = state.session;
  const later = sentences.findIndex((one, at) => at > index && !isSaved(one));
  return later < 0 ? sentences.findIndex((one) => !isSaved(one)) : later;
}

function goTo(index, message = "") {
  playing?.stop();
  update({ index });
  if (!state.latest?.canRetry) tell(message);
  announce();
}

async function openMicrophone(deviceId) {
  context ??= new AudioContext();
  microphone ??= new Microphone(context, onLevel, onLost);
  tell("If the browser asks, allow it to use the microphone.");
  try {
    device = await microphone.open(deviceId);
  } catch (error) {
    tell(MICROPHONE_ERRORS[error.name] ?? `The microphone does not work: ${error.message}`, true);
    $("#device").value = device;
    return;
  }
  await showDevices(device);
  update({ phase: "idle" });
  goTo(state.index, "Press Record, read the sentence, and press Stop.");
  $("#record").focus();
}

function onLevel(level) {
  const { clippingLevel, maxSeconds } = state.session;
  showLevel(level, clippingLevel);
  if (state.phase === "recording" && level.seconds > maxSeconds - STOP_MARGIN_SECONDS) {
    cancel(`Not saved, because a take cannot last ${maxSeconds} seconds. Record it again.`, true);
  }
}

function onLost() {
  update({ phase: "off" });
  tell("The microphone was disconnected. Plug it in, and turn it on again.", true);
  $("#begin").focus();
}

async function record() {
  if (state.phase === "idle") {
    microphone.start(!state.isPlaying);
    playing?.stop();
    tell("");
    update({ phase: "recording", latest: null });
  } else if (state.phase === "recording") {
    update({ phase: "saving" });
    await save({ index: state.index, samples: await microphone.stop() });
  }
}

function cancel(message, isWarning) {
  microphone.cancel();
  update({ phase: "idle" });
  tell(message, isWarning);
  $("#record").focus();
}

/** A clean take moves on to the next sentence. Any other stays, so that it can be made again. */
async function save({ index, samples }) {
  const finish = (outcome) => {
    const phase = state.phase === "off" ? "off" : "idle";
    update({ phase, index, latest: { index, samples, ...outcome } });
  };
  try {
    const url = `${urlOf(index)}?rate=${context.sampleRate}`;
    const answer = await (await request(url, { method: "PUT", body: samples })).json();
    state.session.seconds = answer.seconds;
    finish({ isSaved: true });
    const [next, warnings] = [unrecordedAfter(index), answer.warnings.join("\n")];
    if (warnings) tell(`Saved, but worth recording again:\n${warnings}`, true);
    else if (next < 0) tell("Saved. You have recorded every sentence.");
    else goTo(next, `Saved sentence ${index + 1}.`);
  } catch (error) {
    finish({ canRetry: error.code !== "unusable_take" });
    const kept = isSaved(state.session.sentences[index]) ? " The earlier recording is kept." : "";
    tell(`Not saved: ${error.message}.${kept}`, true);
  }
}

async function retry() {
  update({ phase: "saving" });
  $("#record").focus();
  await save(state.latest);
}

/** This sentence's take, or else the last one that was made. */
async function soundToPlay() {
  const { session, index, latest } = state;
  if (latest?.index !== index && isSaved(session.sentences[index])) {
    return context.decodeAudioData(await (await request(urlOf(index))).arrayBuffer());
  }
  const sound = context.createBuffer(1, latest.samples.length, context.sampleRate);
  sound.copyToChannel(latest.samples, 0);
  return sound;
}

async function listen() {
  if (state.isPlaying) return playing.stop();
  const source = new AudioBufferSourceNode(context, { buffer: await soundToPlay() });
  if (state.isPlaying || state.phase !== "idle") return; // another key came while it loaded
  source.onended = () => update({ isPlaying: false });
  source.connect(context.destination);
  (playing = source).start();
  update({ isPlaying: true });
}

async function remove() {
  const answer = await (await request(urlOf(state.index), { method: "DELETE" })).json();
  state.session.seconds = answer.seconds;
  update({ latest: null });
  tell("Removed from the corpus.");
  $("#record").focus();
}

const ACTIONS = {
  begin: () => openMicrophone(),
  previous: () => goTo(state.index - 1),
  next: () => goTo(state.index + 1),
  cancel: () => cancel("Cancelled."),
  record,
  retry,
  listen,
  remove,
};

const report = (error) => tell(`That failed: ${error.message}.`, true);

function onKey(event) {
  const selector = KEYS[event.key.toLowerCase()];
  const button = selector && $(selector);
  const isChord = event.ctrlKey || event.altKey || event.metaKey;
  // Space presses a button that the keyboard went to, as it does on any page.
  const isOwn = event.target.matches(event.key === " " ? "select, button:not(#record)" : "select");
  if (!button || isChord || isOwn || !button.checkVisibility()) return;
  event.preventDefault();
  if (event.type === "keydown" && !event.repeat) button.click();
}

async function start() {
  const session = (state.session = await (await request("session")).json());
  update({ index: Math.max(unrecordedAfter(session.sentences.findLastIndex(isSaved)), 0) });
  for (const [id, action] of Object.entries(ACTIONS)) {
    $(`#${id}`).onclick = async ({ currentTarget, detail }) => {
      if (detail) $("#record").focus(); // after a click of the mouse, Space still records
      if (currentTarget.ariaDisabled !== "true") await Promise.resolve(action()).catch(report);
    };
  }
  $("#device").onchange = ({ target }) => openMicrophone(target.value);
  navigator.mediaDevices.ondevicechange = () => showDevices(device);
  onkeydown = onkeyup = onKey; // Firefox presses a focused button when Space is released
  onbeforeunload = (event) => {
    const isUnsaved = ["recording", "saving"].includes(state.phase) || state.latest?.canRetry;
    if (isUnsaved) event.preventDefault();
  };
}

start().catch(report);
