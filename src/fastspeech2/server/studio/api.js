// Requests to the server, with its key if it has one.

import { $ } from "./dom.js";
import { recall, remember } from "./storage.js";

let key = recall("key");
let asking = null;

/** @returns {Promise<{id: string, name: string, language: string}[]>} */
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
    body: JSON.stringify(body),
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
  throw Object.assign(new Error(data?.error?.message ?? otherwise), { status });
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
  remember("key", key);
}
