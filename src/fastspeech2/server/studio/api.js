// Requests to the server, with its key if it has one.

import { $ } from "./dom.js";
import { thisTab } from "./storage.js";

// The server checks a request's fields in a programmer's terms. These are a person's.
const REWORDINGS = [
  [/^pronunciations\.\d+\.alias: .*at most (\d+).*/, "a respelling may have $1 characters at most"],
  [/^pronunciations\.\d+\.phonemes: .*at most (\d+).*/, "phonemes may take $1 characters at most"],
  [/^pronunciations: .*at most (\d+).*/, "a text may have $1 pronunciations at most"],
  [/^the body may have .*/, "this is too long for the server: divide the text into parts"],
  [/^the score: (?:sentences\S*: )?/, "this cannot be spoken: "],
  [/: send it in parts$/, ": divide it into several projects"],
];

let key = thisTab.get("key");
let asking = null;

/** @returns {Promise<import("./voices.js").Listed[]>} */
export async function listVoices() {
  return (await request("audio/voices")).data.voices;
}

export async function requestPlan(body, signal) {
  const { data, headers } = await request("plan", body, signal);
  return { score: data, warnings: JSON.parse(headers.get("X-Warnings") ?? "[]") };
}

export async function requestSpeech(body) {
  return (await request("speak", body)).data;
}

export function decodeBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
}

/** Fails with a message for the person, and the `status` if there was an answer. */
async function request(path, body, signal) {
  const sent = key;
  const response = await fetch(`v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value),
    signal,
  }).catch(() => null);
  const data = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response) throw new Error("the server cannot be reached");
  const { ok, status, headers } = response;
  if (ok && data) return { data, headers };
  if (status === 401) {
    if (key === sent) await (asking ??= askForKey());
    return request(path, body, signal);
  }
  const otherwise = ok ? "the server's answer was cut short" : `the server answered ${status}`;
  const reword = (message, [pattern, wording]) => message.replace(pattern, wording);
  const message = REWORDINGS.reduce(reword, data?.error?.message ?? otherwise);
  throw Object.assign(new Error(message), { status });
}

async function askForKey() {
  const dialog = $("#key-dialog");
  $("#key-refused").hidden = !key;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  asking = null;
  if (!dialog.returnValue) throw new Error("this server needs an API key");
  key = $("#key").value.trim();
  $("#key").value = "";
  thisTab.set("key", key);
}
