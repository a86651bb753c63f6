// Errors and warnings to see, and remarks for a screen reader.

import { $, element, emit } from "./dom.js";

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A request that the server rejected would fail again, so it gets no retry button. */
export function showError({ message, status }, retry = () => emit("retry")) {
  $("#error").hidden = false;
  $("#error-message").textContent = sentence(message);
  $("#retry").hidden = status === 400 || status === 413;
  $("#retry").onclick = () => {
    clearError();
    retry();
  };
}

export function clearError() {
  if (document.activeElement === $("#retry")) $("#timeline").focus({ preventScroll: true });
  $("#error").hidden = true;
}

export function showWarnings(warnings) {
  $("#warnings").replaceChildren(...warnings.map((text) => element("p", "", sentence(text))));
}

export function announce(text) {
  $("#remark").textContent = text;
}
