// Helpers for elements, and the events that the modules send each other.

export const $ = (selector, root = document) => root.querySelector(selector);

/** A copy of the element in a <template>. */
export const clone = (id) => $(id).content.firstElementChild.cloneNode(true);

/** Text goes in as text, whatever it holds. */
export function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

export function setVariables(target, values) {
  for (const [name, value] of Object.entries(values)) target.style.setProperty(`--${name}`, value);
}

/** Unlike `disabled`, this lets a button keep the focus. */
export function enable(button, isEnabled) {
  button.setAttribute("aria-disabled", !isEnabled);
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * change: the state. settle: a gesture ended. plan: another Score. busy: planning began or ended.
 * select: another word. play: sound began or ended. position: a frame of it. retry: after an error.
 * @typedef {"change"|"settle"|"plan"|"busy"|"select"|"play"|"position"|"retry"} Topic
 */
const bus = new EventTarget();

/** @param {Topic[]} topics */
export function on(topics, listener) {
  for (const topic of topics) bus.addEventListener(topic, (event) => listener(event.detail));
}

/** @param {Topic} topic */
export function emit(topic, detail) {
  bus.dispatchEvent(new CustomEvent(topic, { detail }));
}
