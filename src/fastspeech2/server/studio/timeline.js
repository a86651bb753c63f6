// The timeline. Only the words near the view exist, so a long text costs what a short one does.

import { clipOf } from "./clips.js";
import { depthOf } from "./curves.js";
import { $, element, on, setVariables } from "./dom.js";
import { layOut, scaleFor } from "./layout.js";
import { showError } from "./messages.js";
import { median } from "./plan.js";
import { isPlaying, position } from "./player.js";
import { isBusy, isCurrent, isEditable, plan, selected } from "./session.js";
import { gesture, state } from "./store.js";
import { WordView } from "./word.js";

const OVERSCAN_PIXELS = 600; // pixels on each side of the view that are made ready
const MARGIN_PIXELS = 48; // pixels that are kept between a word and the side of the view
const GRID_HZ = [50, 75, 100, 150, 200, 300, 400, 600, 800]; // Hz

const [timeline, track, playhead] = [$("#timeline"), $("#track"), $("#playhead")];

/** @type {Map<number, WordView>} */
const views = new Map();
let [boxes, edits, middle, lit] = [[], {}, 0, null];
let [isPainting, isDirty, mustReveal] = [false, false, false];

/** Pixels a second. */
export let scale = 0;

/** Midway between the lowest speaker and the highest, so that both fit in the lane. */
function middlePitch() {
  const speakerOf = ({ sentence }) => plan.score.sentences[sentence].speaker;
  const speakers = [...Map.groupBy(plan?.entries ?? [], speakerOf).values()];
  const pitches = speakers.map((all) => median(all.map(({ hertz }) => hertz))).filter(Boolean);
  return pitches.length ? Math.sqrt(Math.min(...pitches) * Math.max(...pitches)) : 150;
}

function rebuild() {
  for (const view of views.values()) view.root.remove();
  views.clear();
  [boxes, mustReveal] = [[], true];
  timeline.removeAttribute("aria-activedescendant");
  track.style.width = "";
  middle = middlePitch();
  const rules = GRID_HZ.filter((hertz) => Math.abs(depthOf(hertz, middle) - 0.5) < 0.47);
  $("#rules").replaceChildren(...rules.map((hertz) => {
    const rule = element("span", "", `${hertz} Hz`);
    setVariables(rule, { y: depthOf(hertz, middle) });
    return rule;
  }));
  if (plan) scale = scaleFor(plan, timeline.clientWidth);
}

function arrange() {
  if (!isEditable()) return;
  edits = state.edits;
  boxes = layOut(plan, edits, scale);
  const { left, width, gap } = boxes.at(-1);
  // It may not shrink under a drag, which would scroll the handle away from the pointer.
  track.style.width = `${Math.max(left + width + gap, gesture ? track.offsetWidth : 0)}px`;
  if (mustReveal) reveal(selected, "instant");
  mustReveal = false;
  mount();
}

function mount() {
  if (!boxes.length) return;
  const from = timeline.scrollLeft - OVERSCAN_PIXELS;
  const to = timeline.scrollLeft + timeline.clientWidth + OVERSCAN_PIXELS;
  let following = playhead;
  for (let index = boxes.length - 1; index >= 0; index--) {
    const box = boxes[index];
    let view = views.get(index);
    if (index !== selected && (box.left > to || box.left + box.width + box.gap < from)) {
      view?.root.remove();
      views.delete(index);
      continue;
    }
    if (!view) {
      views.set(index, (view = new WordView(plan, index, middle)));
      following.before(view.root);
    }
    view.place(box, edits[index]);
    view.root.setAttribute("aria-selected", index === selected);
    view.root.classList.toggle("lit", index === lit);
    following = view.root;
  }
  timeline.setAttribute("aria-activedescendant", `word-${selected}`);
  if (!gesture) paint();
}

/** One request at a time, so an older sound never covers a newer, and scrolling makes no queue. */
async function paint() {
  isDirty = true;
  if (isPainting) return;
  isPainting = true;
  try {
    while (isDirty) {
      isDirty = false;
      const painted = plan;
      const sentences = new Set([...views.values()].map((view) => view.entry.sentence));
      for (const n of [...sentences].sort((a, b) => a - b)) {
        const clip = await clipOf(painted, edits, n);
        if (plan !== painted) break;
        clip.words.forEach((_, i) => views.get(plan.firsts[n] + i)?.paint(clip, i));
        if (isDirty) break;
      }
    }
  } catch (error) {
    showError(error);
  }
  isPainting = false;
}

function reveal(index, behavior = "auto") {
  if (!boxes[index]) return;
  const left = track.offsetLeft + boxes[index].left;
  const [from, room] = [timeline.scrollLeft, timeline.clientWidth];
  if (left >= from && left + boxes[index].width <= from + room - MARGIN_PIXELS / 2) return;
  const target = left - MARGIN_PIXELS;
  const isFar = Math.abs(target - from) > 2 * room;
  timeline.scrollTo({ left: target, behavior: isFar ? "instant" : behavior });
}

function light() {
  const box = boxes[position?.index];
  playhead.hidden = !box;
  if (box) {
    const { progress } = position;
    const x = box.left + box.width * Math.min(progress, 1) + box.gap * Math.max(progress - 1, 0);
    playhead.style.translate = `${x}px`;
  }
  const index = box && position.progress <= 1 ? position.index : null;
  if (index === lit) return;
  views.get(lit)?.root.classList.remove("lit");
  views.get((lit = index))?.root.classList.add("lit");
  // A replay of a few words must leave the edited one where the hand expects it.
  if (isPlaying() && !gesture) reveal(lit);
}

function showStatus() {
  timeline.setAttribute("aria-busy", isBusy());
  const status = !state.text.trim() ? "empty" : isBusy() ? "busy" : isCurrent() ? "ready" : "stale";
  document.body.dataset.status = status;
}

on(["plan"], rebuild);
on(["change", "settle", "retry"], arrange);
on(["change", "busy"], showStatus);
on(["position"], light);
on(["select"], (isPointed) => {
  if (!isPointed) reveal(selected);
  mount();
});
on(["settle"], () => {
  // Playing may have left the word behind that a key or a slider has just changed.
  const { left = 0, width = Infinity } = boxes[selected] ?? {};
  if (left + width < timeline.scrollLeft || left > timeline.scrollLeft + timeline.clientWidth) {
    reveal(selected);
  }
});
timeline.addEventListener("scroll", mount, { passive: true });
new ResizeObserver(() => {
  if (plan) scale = scaleFor(plan, timeline.clientWidth);
  arrange();
}).observe(timeline);
