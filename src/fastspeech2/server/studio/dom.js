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

/** Such as "1:05.2". */
export function clock(seconds) {
  const tenths = Math.round(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/**
 * load: another project. change: the state. settle: a gesture ended. plan: another Score.
 * busy: planning began or ended. select: another word. caret: a span of the text to select.
 * play: sound began or ended. position: a frame of it. notice: an error or a warning came or went.
 * retry: after an error.
 * @typedef {"load"|"change"|"settle"|"plan"|"busy"|"select"|"caret"|"play"|"position"|"notice"
 *   |"retry"} Topic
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
