"""Headless Chromium and Firefox over WebDriver, used as a person uses them."""

import io
import os
import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import soundfile
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.remote.command import Command
from servers import until

PROGRAMS = {
    "chromium": (["chromium", "chromium-browser", "google-chrome"], "chromedriver"),
    "firefox": (["firefox-esr", "firefox"], "geckodriver"),
}
DISABLED = ["background-networking", "component-update", "sync", "quic", "gpu", "extensions"]
# These start processes, or draw parts of the window, that no test needs.
COSTLY_FEATURES = (
    "BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
    "AudioServiceSandbox"  # it would keep the microphone's file from being read
)
FIREFOX_PREFERENCES = {
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "dom.w3c_touch_events.enabled": 1,
    "media.cubeb.force_mock_context": True,  # so that sound plays with no sound card
    "ui.prefersReducedMotion": 1,
}
DESKTOP, PHONE = (1280, 760), (360, 740)
WITNESS = Path(__file__).with_name("witness.js").read_text("utf-8")
FIND_BUTTON = """
const names = (one) => [one.ariaLabel, one.title, one.textContent.trim().replace(/\\s+/g, " ")];
const root = document.querySelector("dialog[open]") ?? document;
const buttons = [...root.querySelectorAll("button")];
return buttons.find((one) => one.checkVisibility() && names(one).includes(arguments[0]));
"""


class Browser:
    """One tab at a time. Elements are named by CSS selectors, and waited for."""

    def __init__(self, name, folder):
        self.name, self.faults = name, []
        self.profile, self.downloads = folder / "profile", folder / "downloads"
        self.microphone = folder / "microphone.wav"  # Chromium's plays this in a loop
        self.profile.mkdir()
        self.start()

    def start(self):
        names, driver_name = PROGRAMS[self.name]
        found = filter(None, map(shutil.which, names))
        program = os.environ.get(self.name.upper()) or next(found, None)
        if not program or not (driver := shutil.which(driver_name)):
            pytest.skip(f"put {self.name} and {driver_name} on the PATH")
        start = self._firefox if self.name == "firefox" else self._chromium
        self.driver, self.size = start(program, driver), None
        self.driver.script.add_preload_script(f"() => {{{WITNESS}}}")
        self.resize(*DESKTOP)

    def _chromium(self, program, driver):
        options = webdriver.ChromeOptions()
        options.binary_location, options.enable_bidi = program, True
        options.unhandled_prompt_behavior = "accept"
        flags = ["headless", "no-first-run", "force-prefers-reduced-motion", "mute-audio"]
        flags += ["blink-settings=primaryHoverType=2,primaryPointerType=4"]  # it has a mouse
        flags += [f"user-data-dir={self.profile}", *(f"disable-{one}" for one in DISABLED)]
        flags += [f"disable-features={COSTLY_FEATURES}", "disable-software-rasterizer", "kiosk"]
        flags += ["use-fake-device-for-media-stream"]
        flags += [f"use-file-for-fake-audio-capture={self.microphone}"]
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        options.arguments.extend(f"--{flag}" for flag in flags + ["no-sandbox"] * is_root)
        preferences = {
            "download.default_directory": str(self.downloads),
            "profile.default_content_setting_values.automatic_downloads": 1,
        }
        options.add_experimental_option("prefs", preferences)
        return webdriver.Chrome(options, webdriver.ChromeService(driver))

    def _firefox(self, program, driver):
        options = webdriver.FirefoxOptions()
        options.binary_location, options.enable_bidi = program, True
        options.unhandled_prompt_behavior = "accept"
        options.arguments.extend(["--headless", "--profile", str(self.profile)])
        options.preferences.update(FIREFOX_PREFERENCES)
        options.set_preference("ui.primaryPointerCapabilities", 6)  # it has a mouse
        options.set_preference("browser.download.dir", str(self.downloads))
        return webdriver.Firefox(options, webdriver.FirefoxService(driver))

    def quit(self):
        self.driver.quit()

    def restart(self):
        self.collect_faults()
        self.quit()
        self.start()

    def resize(self, width, height):
        if self.size != (size := {"width": width, "height": height}):
            tab, self.size = self.driver.current_window_handle, size
            self.driver.browsing_context.set_viewport(tab, size)

    def new_tab(self):
        """Goes to a new tab, and returns the one that it left."""
        left, self.size = self.driver.current_window_handle, None
        self.driver.switch_to.new_window("tab")
        self.resize(*DESKTOP)
        return left

    def switch_to(self, tab, close=False):
        """Returns the tab that it left."""
        left, self.size = self.driver.current_window_handle, None
        if close:
            self.collect_faults()
            self.driver.close()
        self.driver.switch_to.window(tab)
        return left

    def collect_faults(self):
        self.faults += self.js("window.faults?.splice(0) ?? []")

    def goto(self, url):
        self.collect_faults()
        self.driver.get(url)

    def js(self, expression, *arguments):
        prelude = "const $ = (css) => document.querySelector(css);"
        prelude += "const $$ = (css) => [...document.querySelectorAll(css)];"
        return self.driver.execute_script(f"{prelude} return {expression}", *arguments)

    def wait(self, expression, *arguments):
        return until(lambda: self.js(expression, *arguments))

    def expect(self, expression, wanted, *arguments):
        """Waits for a value, or for a match if `wanted` is a pattern."""
        deadline = time.monotonic() + 30  # only a failure meets it
        while True:
            found = self.js(expression, *arguments)
            if wanted.search(found or "") if isinstance(wanted, re.Pattern) else found == wanted:
                return
            assert time.monotonic() < deadline, f"{expression} is {found!r}, not {wanted!r}"
            time.sleep(0.03)

    def shows(self, css, text):
        """What is hidden shows ""."""
        self.expect(f"$({css!r})?.checkVisibility() ? $({css!r}).innerText.trim() : ''", text)

    def mentions(self, css, part):
        self.shows(css, re.compile(re.escape(part)))

    def find(self, css):
        return self.wait(f"$({css!r})?.checkVisibility() && $({css!r})")

    def click(self, name):
        """The button of that name."""
        until(lambda: self.driver.execute_script(FIND_BUTTON, name)).click()

    def box(self, css):
        return self.js("arguments[0].getBoundingClientRect().toJSON()", self.find(css))

    def centre(self, css):
        box = self.box(css)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def fill(self, css, text):
        """Replaces a field's text in one step, as a paste would."""
        event = "new InputEvent('input', { inputType: 'insertFromPaste' })"
        steps = f"it.focus(), (it.value = text), it.dispatchEvent({event})"
        self.js(f"((it, text) => ({steps}))(...arguments)", self.find(css), text)

    def keys(self, *steps):
        """steps: "keyDown" or "keyUp", and a character or a name in `Keys`."""
        actions = [
            {"type": kind, "value": getattr(Keys, key.upper()) if key[1:] else key}
            for kind, key in steps
        ]
        self._perform({"type": "key", "id": "keyboard", "actions": actions})

    def press(self, *chords):
        """Such as "Control+z", or each character of a text."""
        steps = []
        for keys in (chord.split("+") for chord in chords):
            steps += [("keyDown", key) for key in keys] + [("keyUp", key) for key in keys[::-1]]
        self.keys(*steps)

    def pointer(self, *steps, kind="mouse"):
        """steps: "down", "up", "rest", or a point to move to."""
        named = {
            "down": {"type": "pointerDown", "button": 0},
            "up": {"type": "pointerUp", "button": 0},
            "rest": {"type": "pause", "duration": 150},
        }
        actions = [
            named[step]
            if isinstance(step, str)
            else {"type": "pointerMove", "x": round(step[0]), "y": round(step[1]), "duration": 0}
            for step in steps
        ]
        source = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}}
        self._perform(source | {"actions": actions})

    def tap(self, x, y):
        self.pointer((x, y), "down", "up", kind="touch")

    def swipe(self, x, y, right=0, up=0):
        """By a finger. Chromium may take it for scrolling, but Firefox only sends its events."""
        path = [(x + right * step / 4, y - up * step / 4) for step in range(1, 5)]
        # A finger that lifts while moving starts a fling, and the next tap would only stop that.
        self.pointer((x, y), "down", *path, "rest", "up", kind="touch")

    def _perform(self, source):
        self.driver.execute(Command.W3C_ACTIONS, {"actions": [source]})

    def downloaded(self):
        """Waits for a download, and moves it out of the way of the next."""

        def finished():
            paths = [*self.downloads.glob("*")]
            is_whole = len(paths) == 1 and paths[0].suffix not in (".part", ".crdownload")
            return is_whole and paths[0].name[0] != "." and paths[0].stat().st_size and paths[0]

        path = until(finished)
        return path.replace(self.downloads.parent / path.name)


class Studio(Browser):
    def open(self, url, text=None, size=DESKTOP, **work):
        """With nothing stored, or with a text as release 0.7 stored it."""
        self.url = url
        self.resize(*size)
        self.goto(f"{url}/studio/icon.svg")
        self.js("forget(arguments[0])", text and {"text": text} | work)
        self.goto(f"{url}/")
        return self

    def reload(self):
        self.goto(f"{self.url}/")
        return self.drawn()

    def drawn(self):
        self.wait("!!$('[data-status=ready] .word.painted')")
        return self

    def write(self, text):
        self.fill("#text", text)
        return self.drawn()

    def select_text(self, start, end=None):
        self.js(f"$('#text').focus(), $('#text').setSelectionRange({start}, {end or start})")

    def marked(self, name):
        """The parts of the text that have that highlight."""
        return self.js("[...CSS.highlights.get(arguments[0])].map(String)", name)

    @contextmanager
    def slowly(self, path):
        """The next request for it, which the function that is given waits for, is answered last."""
        hold = "(send) => new Promise((go) => (window.held = go)).then(send)"
        self.js(f"void (next.{path} = {hold})")
        yield lambda: self.wait("!!window.held")
        self.js("held(), (window.held = null)")

    def says(self, index, label):
        """As a screen reader hears that word."""
        self.expect(f"$('#word-{index}')?.ariaLabel", label)

    def label(self, index):
        return self.js(f"$('#word-{index}').ariaLabel")

    def edited(self):
        """The numbers of the words that have edits, once the text is planned."""
        self.expect("document.body.dataset.status", "ready")
        return self.js("""$$('.word:not([data-edits=""])').map((one) => +one.dataset.index)""")

    def choose(self, index):
        self.find(f"#word-{index} .label").click()

    def drag(self, index, control, right=0, up=0, release=True):
        self.pointer(self.centre(f"#word-{index} .label"))
        x, y = self.centre(f"#word-{index} .handle.{control}")
        path = (x + right / 2, y - up / 2), (x + right, y - up)
        self.pointer((x, y), "down", *path, *["up"] * release)

    def pick(self, voice, button="#voice"):
        self.find(button).click()
        self.find("#search").send_keys(voice, Keys.ENTER)
        self.shows(f"{button} b", voice)

    def respell(self, index, alias):
        self.choose(index)
        self.fill("#pronunciation", alias)
        self.press("Enter")
        self.says(index, re.compile(f"said as {alias}$"))
        return self.drawn()

    def ask_for(self, name):
        self.click("Download")
        self.click(name)

    def download(self, name):
        self.ask_for(name)
        return self.downloaded().read_bytes()

    def audio(self):
        return soundfile.read(io.BytesIO(self.download("Audio WAV")), dtype="float32")

    def save(self):
        self.click("Project")
        self.find("#save").click()
        return self.downloaded()

    def open_file(self, path):
        self.js("$('#file')").send_keys(str(path))
