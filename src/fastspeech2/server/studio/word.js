// One word on the timeline: its label, its sound, its curves and its handles.

import { UNEDITED_HEIGHT, SEMITONES, energyBars, gainOf, pitchCurve } from "./curves.js";
import { $, clone, element, setVariables } from "./dom.js";
import { CONTROLS, inWords } from "./edits.js";
import { drawSpectrogram } from "./spectrogram.js";

const BAR_PIXELS = 5; // pixels from one bar of loudness to the next

export class WordView {
  /** @param {number} middle  the speaker's pitch, in Hz */
  constructor({ entries }, index, middle) {
    this.entry = entries[index];
    this.root = clone("#word-template");
    this.root.id = `word-${index}`;
    this.root.dataset.index = index;
    this.root.setAttribute("aria-posinset", index + 1);
    this.root.setAttribute("aria-setsize", entries.length);
    $(".label", this.root).textContent = labelOf(this.entry.word);

    const { path, knob } = pitchCurve(entries, index, middle);
    for (const line of this.root.querySelectorAll(".melody path")) line.setAttribute("d", path);
    setVariables(this.root, knob);
    this.depth = knob.y;
  }

  /** @param {import("./layout.js").Box} box */
  place({ left, width, gap }, edit = {}) {
    const look = JSON.stringify([width, gap, edit]);
    this.root.style.left = `${left}px`;
    if (look === this.look) return;
    this.look = look;
    const shift = -(edit.pitch ?? 0) / SEMITONES;
    this.root.classList.toggle("high", this.depth + shift < 0.4);
    setVariables(this.root, {
      width: `${width}px`,
      gap: `${gap}px`,
      shift,
      gain: gainOf(edit.energy ?? 0),
      fader: UNEDITED_HEIGHT,
    });
    const bars = energyBars(this.entry, Math.round(width / BAR_PIXELS));
    $(".level path", this.root).setAttribute("d", bars);
    this.describe(edit);
  }

  describe(edit) {
    const { root, entry } = this;
    const names = Object.keys(CONTROLS).filter((name) => name in edit);
    const tags = names.filter((name) => name !== "pause").map((name) => {
      return element("span", `tag ${name}`, CONTROLS[name].format(edit[name]));
    });
    const said = names.map((name) => `${CONTROLS[name].label} ${inWords(name, entry, edit)}`);
    const [override] = Object.values(edit.pronunciation ?? {});
    if (override) {
      tags.push(element("span", "tag", `“${override}”`));
      said.push(`said as ${override}`);
    }
    const pause = edit.pause ?? entry.word.pause;
    $(".tags", root).replaceChildren(...tags);
    $(".gap span", root).textContent = pause === null ? "" : CONTROLS.pause.format(pause);
    root.dataset.edits = Object.keys(edit).join(" ");
    root.setAttribute("aria-label", [labelOf(entry.word), ...said].join("; "));
  }

  /** @param {number} number  of this word within the clip */
  paint(clip, number) {
    if (this.clip?.deref() === clip) return;
    this.clip = new WeakRef(clip);
    const { start, end, next } = clip.words[number];
    drawSpectrogram($(".melody canvas", this.root), clip, start, end);
    drawSpectrogram($(".gap canvas", this.root), clip, end, next);
    this.root.classList.add("painted");
  }
}

export const labelOf = (word) => word.caption.trim() || word.text || word.spoken;
