"""The page of `fastspeech2 record`, with recordings as its microphone."""

import re
from pathlib import Path

import fixed
import numpy as np
import pytest
import soundfile
from recording import RATE, running, take

from fastspeech2.cli import main
from fastspeech2.recorder.quality import measure

pytestmark = pytest.mark.slow

MICROPHONE = (Path(__file__).parents[1] / "support/microphone.js").read_text("utf-8")
MARKUP = "Fish & <b>chips</b> cost $5."


@pytest.fixture
def corpus(tmp_path):
    return tmp_path / "me"


@pytest.fixture
def arguments(corpus, tmp_path):
    (path := tmp_path / "lines.txt").write_text("\n".join([*fixed.LINES[:3], MARKUP]), "utf-8")
    return corpus, "--sentences", path


def visit(browser, url, is_stand_in=True):
    browser.goto(url)
    browser.find("#total")
    if is_stand_in:
        browser.driver.execute_script(MICROPHONE)


def begin(browser):
    browser.click("Turn on the microphone")
    browser.expect("document.activeElement.id", "record")


def read(browser, samples, key="Space"):
    browser.press("Space")
    browser.mentions("#level-note", "Recording")
    browser.js("say(...arguments)", samples.round(5).tolist(), RATE)
    browser.press(key)


def test_reading_skipping_listening_and_resuming_by_keyboard(browser, arguments, corpus):
    with running(*arguments) as (_, url):
        visit(browser, url)
        browser.mentions("#consent", "permission")
        begin(browser)
        browser.mentions("#consent", "permission")
        read(browser, take(0))
        browser.shows("#message", "Saved sentence 1.")
        browser.shows("#announcement", f"Sentence 2 of 4 {fixed.LINES[1]}")
        browser.press("Right")
        read(browser, take(2))
        browser.shows("#sentence", MARKUP)
        browser.mentions("#spoken", "five dollars")
        browser.shows("#total", re.compile(r"^[23] seconds of speech, from 2 sentences"))
        browser.mentions("#command", f"fastspeech2 train {corpus} -o me.voice")

        visit(browser, url)
        begin(browser)
        browser.shows("#place", "Sentence 4 of 4")
        browser.press("Left", "l")
        browser.shows("#place", "Sentence 3 of 4 · recorded")
        peak = browser.wait("played[0]?.samples.reduce((a, b) => Math.max(a, Math.abs(b)))")
        assert peak == pytest.approx(0.5, abs=0.05)
    assert main(["check", str(corpus), *fixed.FROM]) == 0


def test_a_bad_take_is_named_and_no_good_one_is_lost(browser, arguments, corpus):
    with running(*arguments) as (process, url):
        visit(browser, url)
        begin(browser)
        read(browser, take(noise_db=-36))
        browser.mentions("#message", "It is noisy")
        browser.shows("#place", "Sentence 1 of 4 · recorded")
        (clip,) = corpus.glob("*.wav")
        noisy = clip.read_bytes()

        read(browser, take(peak=8))
        browser.shows(
            "#message", re.compile("Not saved: it is clipped.* earlier recording is kept")
        )
        assert browser.js("[...notes].some((note) => /Recording.*clipping/.test(note))")
        browser.press("Space", "Escape")
        browser.shows("#message", "Cancelled.")

        process.kill()
        read(browser, take())
        browser.mentions("#message", "Not saved: the command has stopped")
        assert clip.read_bytes() == noisy
    with running(*arguments, port=url.rpartition(":")[2]):
        browser.click("Save again")
        browser.shows("#message", "Saved sentence 1.")
        browser.press("Left")
        browser.click("Remove")
        browser.mentions("#total", "from 0 sentences")
    first, second = sorted(corpus.glob(".earlier/*.wav"))
    assert (first.read_bytes(), measure(second).speech_to_noise_db > 40) == (noisy, True)


def test_a_microphone_that_is_blocked_missing_or_unplugged(browser, arguments):
    with running(*arguments) as (_, url):
        visit(browser, url)
        for refusal, advice in [("NotAllowedError", "is blocked"), ("NotFoundError", "Plug one")]:
            browser.js("window.refusal = arguments[0]", refusal)
            browser.click("Turn on the microphone")
            browser.mentions("#message", advice)
        browser.js("window.refusal = null")
        begin(browser)
        browser.press("Space")
        browser.js("unplug()")
        browser.mentions("#message", "disconnected")
        begin(browser)
        browser.shows("#record span", "Record")


def test_the_browser_leaves_the_gain_and_the_noise_as_they_are(browser, arguments, corpus):
    if browser.name != "chromium":
        pytest.skip("only Chromium can take a file as its microphone")
    soundfile.write(browser.microphone, take(peak=0.2, noise_db=-42), RATE)
    with running(*arguments) as (_, url):
        permission = {"origin": url, "permissions": ["audioCapture"]}
        browser.driver.execute_cdp_cmd("Browser.grantPermissions", permission)
        visit(browser, url, is_stand_in=False)
        begin(browser)
        browser.press("Space")
        browser.shows("#level-note", re.compile(r"Recording 0:(0[4-9]|[1-5]).* room is noisy"))
        browser.press("Space")
        browser.mentions("#message", "It is noisy")
    said, saved = measure(browser.microphone), measure(next(corpus.glob("*.wav")))
    assert np.allclose(saved[1:3], said[1:3], atol=2)  # speech to noise, and the peak, in dB
