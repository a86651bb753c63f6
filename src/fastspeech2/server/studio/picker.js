// The dialog that chooses a voice or a blend, for the whole text or for one paragraph.

import { decodeBase64, requestSpeech } from "./api.js";
import { $, clone, enable } from "./dom.js";
import { stop } from "./player.js";
import { plan, selected } from "./session.js";
import { EXAMPLE } from "./store.js";
import { blendOf, canJoin, partsOf, voices } from "./voices.js";

const MAX_PREVIEW_WORDS = 14;
const MAX_WEIGHT = 10;

const [dialog, list, search] = [$("#picker"), $("#speakers"), $("#search")];
const filters = { accent: $("#accent"), sex: $("#sex") };
const sound = new Audio();
let [rows, blend, heard, onChosen] = [[], [], null, null];

const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code; // espeak-ng has codes of its own
  }
}

const traitsOf = ({ accent, language, sex }) => ({
  accent: languageName(accent ?? language),
  sex: capital(sex ?? ""),
});

/**
 * @param {object} how
 * @param {string} how.title
 * @param {string} how.chosen  the present voice
 * @param {string} [how.main]  the text's voice, if this is for a paragraph: "" then chooses it
 * @param {(voice: string) => void} choose
 */
export function pickVoice({ title, chosen, main }, choose) {
  stop();
  onChosen = choose;
  rows = voices.filter(({ id }) => !main || canJoin(id, main)).map((one) => rowOf(one, chosen));
  const parts = partsOf(chosen);
  blend = parts.length > 1 ? parts : [];
  $("#picker-title").textContent = title;
  $("#main-voice").hidden = !main || !chosen;
  search.value = $("#picker-error").textContent = "";
  for (const [trait, menu] of Object.entries(filters)) {
    const values = [...new Set(rows.map(({ traits }) => traits[trait]))].filter(Boolean);
    menu.replaceChildren(menu[0], ...values.sort().map((value) => new Option(value)));
    Object.assign(menu, { value: "", hidden: values.length < 2 });
  }
  list.replaceChildren(...rows.map(({ root }) => root));
  filter();
  showBlend();
  dialog.showModal();
  const own = $("[aria-current=true]", list);
  own?.scrollIntoView({ block: "center" });
  // With the focus on the search, a phone's keyboard would cover the list.
  if (matchMedia("(pointer: coarse)").matches) (own ?? list).focus();
}

function rowOf(voice, chosen) {
  const [{ id, pitch }, traits, root] = [voice, traitsOf(voice), clone("#speaker-template")];
  const about = [traits.sex, traits.accent, pitch && `${Math.round(pitch)} Hz`].filter(Boolean);
  $("b", root).textContent = id;
  $("small", root).textContent = about.join(" · ");
  $(".choose", root).setAttribute("aria-current", id === chosen);
  $(".choose", root).onclick = () => finish(id);
  Object.assign($(".hear", root), { title: `Hear ${id}`, onclick: (event) => hear(id, event) });
  Object.assign($(".add", root), { title: `Blend ${id}`, onclick: () => toggle(id) });
  const words = [id, ...about].join(" ").toLowerCase();
  return { id, root, traits, words, name: id.toLowerCase() };
}

/** A name may match anywhere, but a trait only at a word's start: "male" is not "female". */
function filter() {
  const terms = search.value.toLowerCase().split(/\s+/);
  for (const { root, traits, words, name } of rows) {
    const isFound = terms.every((term) => name.includes(term) || words.includes(` ${term}`));
    const fits = ([trait, { value }]) => !value || value === traits[trait];
    root.hidden = !isFound || !Object.entries(filters).every(fits);
  }
  $("#no-speakers").hidden = rows.some(({ root }) => !root.hidden);
}

const mayBlend = (id) => !blend.length || canJoin(id, blend[0].id);

function toggle(id) {
  if (!mayBlend(id)) return;
  const others = blend.filter((part) => part.id !== id);
  blend = others.length < blend.length ? others : [...blend, { id, weight: MAX_WEIGHT / 2 }];
  showBlend();
}

function showBlend() {
  $("#blend").hidden = !blend.length;
  $("#blend-hint").hidden = blend.length > 1;
  for (const { id, root } of rows) {
    $(".add", root).setAttribute("aria-pressed", blend.some((part) => part.id === id));
    enable($(".add", root), mayBlend(id));
  }
  const shares = blend.map((part) => {
    const root = clone("#share-template");
    const input = $("input", root);
    $("span", root).textContent = part.id;
    Object.assign(input, { max: Math.max(MAX_WEIGHT, part.weight), value: part.weight });
    input.oninput = () => {
      part.weight = input.valueAsNumber;
      showShares();
    };
    return root;
  });
  $("#shares").replaceChildren(...shares);
  showShares();
}

function showShares() {
  const total = blend.reduce((sum, { weight }) => sum + weight, 0);
  $("#shares").querySelectorAll("output").forEach((output, i) => {
    output.value = `${Math.round((100 * blend[i].weight) / total)}%`;
  });
}

/** The start of the selected word's sentence, so that a voice is heard on the work itself. */
function sampleText() {
  if (!plan) return EXAMPLE;
  const { words } = plan.score.sentences[plan.entries[selected].sentence];
  return words.slice(0, MAX_PREVIEW_WORDS).map((word) => word.caption || `${word.text} `).join("");
}

/** A second press of the same button stops it. */
async function hear(voice, { currentTarget: button }) {
  const isAgain = heard === button;
  silence();
  if (isAgain) return;
  (heard = button).setAttribute("aria-pressed", true);
  $("#picker-error").textContent = "";
  try {
    const { audio } = await requestSpeech({ text: sampleText(), voice, input_format: "text" });
    if (heard !== button) return;
    URL.revokeObjectURL(sound.src);
    sound.src = URL.createObjectURL(new Blob([decodeBase64(audio)], { type: "audio/wav" }));
    await sound.play();
  } catch (error) {
    if (heard !== button) return;
    silence();
    $("#picker-error").textContent = capital(error.message);
  }
}

function silence() {
  sound.pause();
  heard?.setAttribute("aria-pressed", false);
  heard = null;
}

function finish(voice) {
  dialog.close();
  onChosen(voice);
}

/** Up and down go through the list in the same column, and from the search into it. */
dialog.onkeydown = (event) => {
  const { key, target } = event;
  const shown = rows.map(({ root }) => root).filter((root) => !root.hidden);
  const row = target.closest("#speakers li");
  if (key === "Enter" && target === search && search.value) shown[0]?.children[0].click();
  else if ((row || target === search) && (key === "ArrowDown" || key === "ArrowUp")) {
    const next = shown[shown.indexOf(row) + (key === "ArrowDown" ? 1 : -1)];
    const column = row ? [...row.children].indexOf(target) : 0;
    (next?.children[column] ?? (key === "ArrowUp" ? search : target)).focus();
  } else return;
  event.preventDefault();
};

search.oninput = filters.accent.onchange = filters.sex.onchange = filter;
sound.onended = dialog.onclose = silence;
$("#hear-blend").onclick = (event) => hear(blendOf(blend), event);
$("#use-blend").onclick = () => finish(blendOf(blend));
$("#main-voice").onclick = () => finish("");
$("#close-picker").onclick = () => dialog.close();
