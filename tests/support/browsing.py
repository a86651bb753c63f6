"""The studio in headless Chromium, used as a person uses it."""

import io
import json
import os
import shutil
from contextlib import contextmanager
from functools import cache

import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright
from servers import until

DISABLED = ["background-networking", "component-update", "sync", "quic", "gpu"]
DESKTOP = {"viewport": {"width": 1100, "height": 760}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Keeps what was played and which words were lit: both are over before a test could look.
WITNESS = """
window.played = [];
window.lit = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  played.push({ when, samples: this.buffer.getChannelData(0).slice() });
  start.call(this, when);
};
new MutationObserver(() => {
  const index = document.querySelector(".word.lit")?.dataset.index;
  if (index && lit.at(-1) !== Number(index)) lit.push(Number(index));
}).observe(document, { subtree: true, attributeFilter: ["class"] });
"""


@contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not (path := path or shutil.which("chromium-browser")):
        pytest.skip("put Chromium on the PATH, or its path in CHROMIUM")
    expect.set_options(timeout=30_000)
    arguments = ["--no-first-run", *(f"--disable-{name}" for name in DISABLED)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=arguments)

        @cache
        def window(is_phone):
            """A tab costs far less than a window, and the studio keeps nothing outside its tab."""
            screen = PHONE if is_phone else DESKTOP
            context = browser.new_context(reduced_motion="reduce", **screen)
            context.new_page()  # which keeps the window open
            return context

        yield window


class Studio:
    def __init__(self, window, url):
        self.page = page = window.new_page()
        self.url, self.requests, self.faults = url, [], []
        page.add_init_script(WITNESS)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._hear)

    def _hear(self, message):
        """A refusal by the API is logged too, and is no fault of the page."""
        if message.type == "error" and "/v1/" not in message.location["url"]:
            self.faults.append(message.text)

    def close(self):
        self.page.close()
        assert not self.faults
        own = (f"{self.url}/", f"blob:{self.url}/", "data:")
        assert [url for url in self.requests if not url.startswith(own)] == []

    def open(self, text=None):
        """With a text, as if it had been typed before a reload."""
        if text:
            work = json.dumps(json.dumps({"text": text}))
            self.page.add_init_script(f"sessionStorage['fastspeech2.work'] ??= {work}")
        self.page.goto(self.url)
        return self.drawn()

    def drawn(self):
        self.wait("!!document.querySelector('[data-status=ready] .word.painted')")
        return self

    def write(self, text):
        self.page.get_by_label("Text", exact=True).fill(text)
        return self.drawn()

    def select_text(self, start, end=None):
        field = self.page.locator("#text")
        field.focus()
        field.evaluate("(field, span) => field.setSelectionRange(...span)", [start, end or start])

    @contextmanager
    def slowly(self, path):
        """The next request for it, which the function that is given waits for, is answered last."""
        held = []
        self.page.route(f"**/v1/{path}", lambda route: held.append(route), times=1)
        yield lambda: until(lambda: self.page.title() and held)
        held[0].continue_()

    def word(self, index):
        return self.page.locator(f"#word-{index}")

    def says(self, index, label):
        """As a screen reader hears that word."""
        expect(self.word(index)).to_have_attribute("aria-label", label)

    def edited(self):
        """The numbers of the words that have edits, once the text is planned."""
        self.wait("document.body.dataset.status == 'ready'")
        words = self.page.locator(".word:not([data-edits=''])")
        return words.evaluate_all("all => all.map((word) => Number(word.dataset.index))")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def choose(self, index):
        self.word(index).locator(".label").click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def centre(self, index, part):
        box = self.word(index).locator(part).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, index, control, right=0, up=0, release=True):
        self.word(index).locator(".label").hover()
        x, y = self.centre(index, f".handle.{control}")
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y - up, steps=3)
        if release:
            self.page.mouse.up()

    def swipe(self, x, y, right=0, up=0):
        """By a finger, which the browser may take for scrolling."""
        session = self.page.context.new_cdp_session(self.page)
        for step, kind in enumerate(["touchStart", *["touchMove"] * 6]):
            point = {"x": x + right * step / 6, "y": y - up * step / 6}
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def download(self, name):
        self.button("Download").click()
        with self.page.expect_download() as download:
            self.button(name).click()
        return download.value.path().read_bytes()

    def audio(self):
        return soundfile.read(io.BytesIO(self.download("Audio WAV")), dtype="float32")

    def wait(self, expression):
        return until(lambda: self.page.evaluate(expression))
