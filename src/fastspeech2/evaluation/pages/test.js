const $ = selector => document.querySelector(selector);
const players = [...$("#players").children], choices = [...$("#scale").children];
const below = count => Math.floor(Math.random() * count);
const sound = new Audio();
let isStored = true;
let state = recall() ?? begin();
let at = state.at; // another tab may be at another trial
let heard = new Set();

function shuffled(items) {
  const result = [];
  for (const item of items) result.splice(below(result.length + 1), 0, item);
  return result;
}

// Each rater gets a random name, and their own order of trials and of sides.
function begin() {
  const rater = Array.from({ length: 8 }, () => TEST.letters[below(TEST.letters.length)]).join("");
  const trials = shuffled(TEST.trials).map(names => ({ samples: shuffled(names), rating: null }));
  return { rater, trials, at: 0 };
}

// A browser may refuse storage. The test then works, but does not outlast its tab.
function recall() {
  try { return isStored ? JSON.parse(localStorage.getItem(TEST.name)) : null; } catch { return null; }
}

function remember() {
  try { localStorage.setItem(TEST.name, JSON.stringify({ ...state, at })); } catch { isStored = false; }
}

// Another tab may have rated since, or started again. Whether the trials are still the same.
function refresh() {
  const { rater } = state;
  state = recall() ?? state;
  if (state.rater === rater) show();
  else go(state.at);
  return state.rater === rater;
}

const rated = () => state.trials.filter(trial => trial.rating !== null);

function show() {
  const { trials } = state, { samples, rating } = trials[at], done = rated().length;
  const mayRate = rating !== null || heard.size === samples.length;
  $("#place").textContent = `${at + 1} of ${trials.length}`;
  Object.assign($("progress"), { max: trials.length, value: done });
  for (const choice of choices) {
    choice.disabled = !mayRate;
    choice.setAttribute("aria-pressed", choice.value === rating);
  }
  $("#back").disabled = at === 0;
  $("#next").disabled = at === trials.length - 1 || rating === null;
  $("#download").disabled = done === 0;
  $("#status").textContent =
    done === trials.length ? "All rated. Thank you! Now download your ratings."
    : mayRate ? "Choose a rating."
    : "Listen to the end, and then you can rate.";
}

function mark(side) {
  players.forEach((player, i) => player.classList.toggle("playing", i === side));
}

function play(side) {
  const { samples } = state.trials[at];
  sound.src = AUDIO[samples[side]];
  sound.onended = () => {
    heard.add(side);
    mark(null);
    show();
    if (side + 1 < samples.length && !heard.has(side + 1)) play(side + 1);
  };
  mark(side);
  sound.play().catch(error => {
    if (error.name === "AbortError") return; // another sample took its place
    mark(null);
    $("#status").textContent = `The sound did not play: ${error.message}`;
  });
}

function go(trial) {
  sound.pause();
  sound.onended = null;
  mark(null);
  heard = new Set();
  at = trial;
  show();
}

// It goes on only to a trial with no rating, whose buttons a double click cannot press.
function rate(rating) {
  if (!refresh()) return;
  const { trials } = state;
  trials[at].rating = rating;
  const open = [...trials.keys()].filter(i => trials[i].rating === null);
  go(open.find(i => i > at) ?? open[0] ?? at);
  remember();
  if (open.length) play(0);
}

function download() {
  refresh();
  const rows = rated().map(({ samples, rating }) => [TEST.name, state.rater, samples.join("-"), rating]);
  const text = ["test,rater,samples,rating", ...rows, ""].join("\r\n");
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `ratings-${state.rater}.csv` }).click();
}

players.forEach((player, side) => player.onclick = () => play(side));
choices.forEach(choice => choice.onclick = () => rate(choice.value));
$("#back").onclick = () => go(at - 1);
$("#next").onclick = () => go(at + 1);
$("#download").onclick = download;
$("#restart").onclick = () => {
  refresh();
  if (rated().length && !confirm("Ratings that were not downloaded will be lost. Start again?")) return;
  state = begin();
  go(0);
  remember();
};
document.onkeydown = event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const buttons = [...document.querySelectorAll("[data-key]")];
  const button = buttons.find(one => one.dataset.key === event.key.toLowerCase());
  if (!button) return;
  event.preventDefault();
  button.click();
};
onstorage = document.onvisibilitychange = refresh; // a hidden tab can miss the first
if (!recall()) remember();
show();
