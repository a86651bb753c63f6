// Errors and warnings to see, and remarks for a screen reader.

import { $, element, emit } from "./dom.js";
import { unitsOf } from "./spans.js";

/** @typedef {{message: string, span?: number[]}} Notice  `span` is its place in the text */

const MAX_SHOWN_WARNINGS = 50; // of one source
const PLACE = /\bline (\d+)(?:, column (\d+))?|\bat offset (\d+)/;

/** @type {Map<string, Notice[]>} */
const warnings = new Map();
let errorSpan;

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The spans that the error and the warnings are about. */
export const noticed = () => ({
  error: errorSpan ? [errorSpan] : [],
  warning: [...warnings.values()].flat().flatMap(({ span }) => (span ? [span] : [])),
});

/** @returns {Notice} a message of the server's about a text, with the place that it names */
export function located(message, text) {
  const unquoted = message.replace(/(?<!\w)('.*?'|".*?")(?!\w)/g, (all) => " ".repeat(all.length));
  const [named, line, column, offset] = unquoted.match(PLACE) ?? [];
  if (!named) return { message };
  const lines = text.split("\n");
  const before = line > 1 ? lines.slice(0, line - 1).join("\n").length + 1 : 0;
  const units = unitsOf(line ? (lines[line - 1] ?? "") : text);
  const start = before + (units[offset ?? (column ?? 1) - 1] ?? units.at(-1));
  const span = line && !column ? [start, start + units.at(-1)] : tokenAt(text, start);
  const where = offset ? `in line ${text.slice(0, start).split("\n").length}` : named;
  return { message: message.replace(named, where), span };
}

/** The tag or the word at a place. At a space or at the very end, it is the one before. */
function tokenAt(text, place) {
  const tokens = [...text.matchAll(/<[^<>\n]*>|<?[^\s<]+|</g)];
  const token = tokens.findLast(({ index }) => index <= place);
  return token && [token.index, token.index + token[0].length];
}

function placeButton(span) {
  return Object.assign(element("button", "quiet", "Show"), { onclick: () => showPlace(span) });
}

function showPlace(span) {
  $("#text").focus({ preventScroll: true });
  emit("caret", span);
}

/** A request that the server rejected would fail again, so it gets no retry button. */
export function showError({ message, status, span }, retry = () => emit("retry")) {
  errorSpan = span;
  $("#error").hidden = false;
  $("#error-message").textContent = sentence(message);
  $("#error-place").replaceChildren(...(span ? [placeButton(span)] : []));
  $("#retry").hidden = status === 400 || status === 413;
  $("#retry").onclick = () => {
    clearError();
    retry();
  };
  emit("notice");
}

export function clearError() {
  if ($("#error").hidden) return;
  if ($("#error").contains(document.activeElement)) $("#timeline").focus({ preventScroll: true });
  $("#error").hidden = true;
  errorSpan = undefined;
  emit("notice");
}

/** Replaces the warnings of one source. The same ones again would be read out again. */
export function showWarnings(source, notices) {
  const shown = notices.slice(0, MAX_SHOWN_WARNINGS);
  const more = notices.length - shown.length;
  if (more) shown.push({ message: `and ${more} more` });
  if (JSON.stringify(shown) === JSON.stringify(warnings.get(source) ?? [])) return;
  warnings.set(source, shown);
  $("#warnings").replaceChildren(...[...warnings.values()].flat().map(({ message, span }) => {
    const row = element("div", "");
    row.append(element("p", "", sentence(message)), ...(span ? [placeButton(span)] : []));
    return row;
  }));
  emit("notice");
}

export function announce(text) {
  $("#remark").textContent = text;
}
