// Runs before each page of a browser test. It keeps what is over before a test could look.

Object.assign(window, { faults: [], played: [], lit: [], requests: [], sounds: [], next: {} });

const fault = (what) => faults.push(String(what));
const failed = ({ error, target }) => fault(error ? `${error} ${error.stack}` : target.outerHTML);
addEventListener("error", failed, true);
addEventListener("unhandledrejection", ({ reason }) => fault(`${reason} ${reason?.stack}`));
addEventListener("securitypolicyviolation", ({ blockedURI }) => fault(`blocked ${blockedURI}`));

const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  played.push({ when, samples: this.buffer.getChannelData(0).slice() });
  start.call(this, when);
};

const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () {
  return play.call(this).then(() => sounds.push(this));
};

new MutationObserver(() => {
  const index = document.querySelector(".word.lit")?.dataset.index;
  if (index && lit.at(-1) !== Number(index)) lit.push(Number(index));
}).observe(document, { subtree: true, attributeFilter: ["class"] });

// A function in `next`, such as `next.plan`, answers the next request for that path.
const send = fetch;
const voices = location.protocol === "http:" && sessionStorage.voices; // in place of the server's
if (voices) next.voices = async () => new Response(voices);
window.fetch = (url, options) => {
  const path = String(url).split("/").at(-1);
  const answer = next[path] ?? ((go) => go());
  delete next[path];
  requests.push({ path, body: options?.body });
  return answer(() => send(url, options));
};

/** Empties the storage, but for work as release 0.7 kept it. */
window.forget = (work) => {
  localStorage.clear();
  sessionStorage.clear();
  if (work) sessionStorage["fastspeech2.work"] = JSON.stringify(work);
  return new Promise((done) => (indexedDB.deleteDatabase("fastspeech2").onsuccess = () => done()));
};
