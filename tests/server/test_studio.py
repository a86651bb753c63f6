"""The studio. Every test also fails on an error in the console, or a request to another origin."""

import io
import json
import re

import fixed
import numpy as np
import pytest
import soundfile
from browsing import Studio, chromium
from measures import shift
from playwright.sync_api import expect
from servers import serve, until

from fastspeech2 import Score

pytestmark = pytest.mark.slow

EXAMPLE = "I never said she stole my money."
LAST_CUE = "00:02.800 --> 00:03.400\nI am.\n"
STEP = 2 / 32768  # of 16-bit sound, with its rounding


@pytest.fixture(scope="module")
def server():
    with serve("--voice", fixed.VOICE) as running:
        yield running


@pytest.fixture(scope="module")
def voice(fixed_voice):
    return fixed_voice


@pytest.fixture(scope="module")
def window():
    with chromium() as window:
        yield window


@pytest.fixture
def visit(window, server):
    opened = []

    def visit(url=server.url, is_phone=False):
        opened.append(Studio(window(is_phone), url))
        return opened[-1]

    yield visit
    for studio in opened:
        studio.close()


@pytest.fixture
def studio(visit):
    return visit().open()


def number(studio, index):
    """The amount of a word's only edit."""
    label = studio.word(index).get_attribute("aria-label").replace("−", "-")
    return float(re.search(r"-?[\d.]+", label.split(";")[1])[0])


def test_it_opens_drawn_and_the_words_light_up_in_order(studio):
    expect(studio.page.locator(".word .label")).to_have_text(EXAMPLE.split())
    pixels = "canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer"
    shades = f"canvas => new Set(new Uint32Array({pixels})).size"
    assert studio.word(1).locator(".melody canvas").evaluate(shades) > 100
    assert studio.word(1).locator(".line").bounding_box()["width"] > 100

    studio.button("Play").click()
    studio.wait("lit.length")
    expect(studio.button("Play")).to_be_visible()
    lit = studio.page.evaluate("lit")
    assert lit == sorted(set(lit))
    assert len(lit) > 2  # a busy machine may draw no frame during a short word


def test_drags_are_heard_and_downloaded_as_python_would_make_them(studio, voice):
    studio.drag(1, "pitch", up=40, release=False)
    expect(studio.page.locator("#bubble")).to_have_text(re.compile(r"\+[\d.]+ st · \d+ Hz"))
    expect(studio.word(1).locator(".ghost")).to_be_visible()
    studio.page.mouse.up()
    studio.wait("played.length == 1")
    studio.drag(4, "energy", up=-18)
    studio.drag(5, "length", right=50)
    studio.drag(2, "pause", right=120)
    pitch, energy, percent, pause = (number(studio, index) for index in (1, 4, 5, 2))
    assert (pitch > 2, energy < -4, percent > 130, pause > 0.1) == (True,) * 4

    score = Score.from_json(voice.plan(EXAMPLE).to_json())
    score.words[1].adjust(pitch=pitch)
    score.words[4].adjust(energy=energy)
    score.words[5].adjust(speed=100 / percent)
    score.words[2].pause = pause
    plain, edited = voice.speak(EXAMPLE), voice.speak(score)
    downloaded = voice.speak(Score.from_json(studio.download("Score JSON").decode()))
    assert downloaded.words == edited.words
    assert np.array_equal(downloaded.samples, edited.samples)

    samples, rate = studio.audio()
    assert np.abs(samples - downloaded.samples).max() < STEP

    def both(index, measure):
        pairs = (samples, edited.words[index]), (plain.samples, plain.words[index])
        new, old = (measure(x[int(word.start * rate) : int(word.end * rate)]) for x, word in pairs)
        return new / old

    here = slice(*(int(time * rate) for time in (plain.words[1].start, plain.words[1].end)))
    assert shift(plain.samples[here], samples[here]) == pytest.approx(pitch, abs=0.3)
    assert 20 * np.log10(both(4, np.std)) == pytest.approx(energy, abs=1)
    assert 100 * both(5, len) == pytest.approx(percent, abs=10)
    end, start = edited.words[2].end, edited.words[3].start
    assert start - end == pytest.approx(pause, abs=0.001)
    assert np.abs(samples[int((end + 0.03) * rate) : int((start - 0.03) * rate)]).max() < 0.003

    assert studio.download("Captions SRT").decode().endswith(f"\n{EXAMPLE}\n\n")
    assert studio.download("Captions WebVTT").startswith(b"WEBVTT")
    mp3 = soundfile.info(io.BytesIO(studio.download("Audio MP3")))
    assert mp3.duration == pytest.approx(edited.duration, abs=0.15)


def test_sentences_played_one_by_one_are_the_download(visit, voice):
    text = "Hi. I am. I do."
    assert all(sentence.lead.duration for sentence in voice.plan(text).sentences[1:])
    studio = visit().open(f"WEBVTT\n\n00:00.200 --> 00:02.400\n{text}\n\n{LAST_CUE}")
    studio.choose(0)
    studio.wait("played.length == 1")
    studio.press("p")  # which takes the lead from the next sentence
    studio.wait("played.length == 3")
    studio.button("Play from the start").click()
    studio.wait("played.length > 3")
    expect(studio.button("Play")).to_be_visible()
    played = studio.page.evaluate("played.slice(3).map((one) => [one.when, [...one.samples]])")
    whole, rate = studio.audio()

    at = 0
    for _, part in played:  # what lies between them is a wait for a cue's time
        at += np.flatnonzero(whole[at:])[0] - np.flatnonzero(part)[0]
        assert np.abs(whole[at : at + len(part)] - part).max() < STEP
        at += len(part)
    assert at == len(whole)
    # A busy machine may start one late, but never early.
    spread = played[-1][0] - played[0][0] + len(played[-1][1]) / rate
    first = np.flatnonzero(whole)[0] - np.flatnonzero(played[0][1])[0]
    assert spread > (len(whole) - first) / rate - 0.02


def test_the_keyboard_does_everything(studio):
    page = studio.page
    assert "- img" not in page.locator("body").aria_snapshot()  # none of them has a name
    studio.button("Shortcuts").press("Enter")
    expect(page.get_by_role("dialog", name="Shortcuts")).to_be_visible()
    studio.press("Escape")

    def tab_to(name, key="Tab"):
        until(lambda: studio.press(key) or page.evaluate("document.activeElement.id") == name)

    tab_to("text")
    studio.press("Control+a")
    page.keyboard.type("We ate. It was hot.")
    studio.says(0, "We")
    tab_to("timeline")
    studio.press("Home", "PageDown", "ArrowRight", "ArrowUp", "ArrowUp", "Shift+ArrowRight")
    studio.press("Shift+ArrowDown", "p", "p", "Shift+P")
    expect(page.get_by_role("option", selected=True).and_(page.locator(".word"))).to_have_id(
        "word-3"
    )
    edits = r"Pitch \+1 semitones, \d+ Hz; Length 110%, \d+ ms; Loudness −1 dB; Pause after 0.10 s"
    studio.says(3, re.compile(f"^was; {edits}$"))
    studio.press("Delete")
    studio.says(3, "was")

    tab_to("energy")
    for _ in range(3):  # held down
        page.keyboard.down("ArrowLeft")
    page.keyboard.up("ArrowLeft")
    expect(page.get_by_role("slider", name="Loudness")).to_have_attribute("aria-valuetext", "−3 dB")
    studio.press("Control+z")
    studio.says(3, "was")
    studio.press("Space")
    studio.wait("lit.includes(4)")

    tab_to("download", "Shift+Tab")
    with page.expect_download() as download:
        studio.press("Enter", "Tab", "Enter")
    assert download.value.suggested_filename == "we-ate-it-was.wav"


def test_undo_takes_back_a_gesture_at_a_time(studio):
    studio.drag(1, "pitch", up=30)
    raised = studio.word(1).get_attribute("aria-label")
    studio.drag(1, "pitch", up=30, release=False)
    studio.press("Escape")
    studio.page.mouse.up()
    studio.says(1, raised)
    studio.word(1).locator(".handle.pause").click()
    studio.says(1, f"{raised}; Pause after 0.30 s")
    studio.write("Something else.")

    for label in (f"{raised}; Pause after 0.30 s", raised, "never"):
        studio.button("Undo").click()
        studio.says(1, label)
    expect(studio.page.locator("#text")).to_have_value(EXAMPLE)
    expect(studio.button("Undo")).to_be_disabled()
    studio.button("Redo").click()
    studio.says(1, raised)
    studio.button("Reset all").click()
    studio.says(1, "never")
    expect(studio.button("Redo")).to_be_disabled()


def test_a_pronunciation_is_overridden_for_one_word(visit):
    studio = visit().open("A tomato, a tomato.")
    page, sounds = studio.page, studio.page.locator("#word-sounds")
    field = page.get_by_label("Pronunciation", exact=True)
    studio.choose(3)
    studio.press("s")
    page.keyboard.type("toe mah toe\n")
    expect(sounds).to_have_text(re.compile("M AA"))
    score = Score.from_json(studio.download("Score JSON").decode())
    assert ["EY1" in word.phonemes for word in score.words[1::2]] == [True, False]

    page.locator("#pronunciation-kind").select_option("Phonemes")
    field.fill("T QQ")
    field.press("Enter")
    expect(page.locator("#pronunciation-error")).to_contain_text("QQ")
    studio.says(3, "tomato.; said as toe mah toe")
    field.fill("T UW1")
    field.press("Enter")
    expect(sounds).to_have_text("T UW1")

    studio.write("Take a tomato, a tomato.")
    expect(sounds).to_have_text("T UW1")
    studio.says(4, "tomato.; said as T UW1")

    def in_ipa(route):  # as a voice in another language plans
        route.fulfill(body=route.fetch().text().replace('"EY1"', '"e1"'))

    page.route("**/v1/plan", in_ipa)
    studio.button("Undo").click()
    studio.says(3, "tomato.; said as T UW1")
    studio.choose(1)
    page.locator("#pronunciation-kind").select_option("Phonemes")
    expect(field).to_have_value(re.compile("^T .* M ˈe T "))


def test_edits_stay_with_their_words(visit, voice):
    studio = visit().open("The cat saw the dog and the bird.")
    for index, key in [(3, "Shift+ArrowUp"), (6, "Shift+ArrowDown")]:
        studio.choose(index)
        studio.press(key)
    studio.write("Today the old cat saw the dog and a fish near it, too.")
    studio.page.get_by_label("Voice").select_option(f"fixed:{voice.speakers[1]}")
    studio.drawn().page.reload()
    studio.drawn().says(5, "the; Loudness +1 dB")
    expect(studio.page.locator(".word[data-edits=energy]")).to_have_count(1)
    assert json.loads(studio.download("Score JSON"))["speaker"] == voice.speakers[1]


def test_edits_stay_with_repeated_words_and_move_with_a_cut(visit):
    studio = visit().open("🙂 No no no. Then she left.")
    for index in (0, 4):
        studio.choose(index)
        studio.press("ArrowUp")
    studio.select_text(3)
    studio.page.keyboard.insert_text("No no no. ")
    assert studio.edited() == [3, 7]
    studio.select_text(23, 29)
    studio.page.keyboard.type("So. S")
    assert studio.edited() == [3, 7]

    studio.select_text(13, 23)
    studio.press("Control+x")
    assert studio.edited() == [4]
    studio.select_text(3)
    studio.press("Control+v")
    studio.page.reload()
    assert studio.edited() == [0, 7]
    assert studio.write("Where is she now?").edited() == []


def test_a_drag_keeps_to_its_word_and_an_abandoned_one_leaves_redo(studio):
    studio.drag(1, "pitch", up=30, release=False)
    studio.press("ArrowRight")
    studio.page.mouse.move(300, 300)
    studio.page.mouse.up()
    assert studio.edited() == [1]
    studio.press("Control+z")
    studio.drag(2, "pitch", up=30, release=False)
    studio.press("Escape", "Control+Shift+z")
    assert studio.edited() == [1]


def test_a_late_answer_does_not_replace_a_newer_one(studio):
    with studio.page.expect_download() as download, studio.slowly("plan") as asked:
        studio.page.locator("#text").fill("Old words.")
        asked()
        studio.button("Download").click()
        studio.button("Captions SRT").click()
        studio.write("New words.")
    assert b"New words." in download.value.path().read_bytes()
    studio.says(0, "New")


def test_a_slow_pronunciation_reaches_its_word_and_the_download(studio):
    with studio.page.expect_download() as download, studio.slowly("plan") as asked:
        studio.page.locator("#pronunciation").fill("always")
        studio.press("Enter")
        asked()
        studio.choose(4)
        studio.select_text(0)
        studio.page.keyboard.type("So ")
        studio.button("Download").click()
        studio.button("Score JSON").click()
    score = Score.from_json(download.value.path().read_text())
    assert score.words[2].spoken == "always"
    expect(studio.page.locator("#word-name")).to_have_text("stole")


def test_the_voice_can_be_changed_while_it_speaks(studio, voice):
    with studio.slowly("speak") as asked:
        studio.page.locator("#timeline").press("ArrowUp")
        asked()
        studio.button("Play").click()
        studio.page.get_by_label("Voice").select_option(f"fixed:{voice.speakers[1]}")
    assert json.loads(studio.download("Score JSON"))["speaker"] == voice.speakers[1]


def test_breaks_in_ssml_are_kept(visit, voice):
    text = '<speak><break time="1.5s"/>Hi <break time="5s"/> you.</speak>'
    studio, speech = visit().open(text), voice.speak(text)
    assert speech.words[0].start == pytest.approx(1.5, abs=0.001)
    expect(studio.page.locator("#now")).to_have_text("0:01.5")
    total = studio.page.locator("#total").inner_text().removeprefix("0:")
    assert float(total) == pytest.approx(speech.duration, abs=0.1)

    studio.choose(0)
    studio.wait("played.length")
    studio.press("p")  # which must not cut it to the most that can be added
    samples, rate = studio.audio()
    assert len(samples) == len(speech.samples)
    assert not samples[: int(1.5 * rate)].any()
    played = studio.page.evaluate("[...played[0].samples.slice(0, 4000)]")
    assert np.abs(samples[int(1.5 * rate) :][:4000] - played).max() < STEP


def test_a_long_text_is_drawn_and_spoken_only_where_it_is_seen(visit):
    studio = visit().open(" ".join(f"This is line {n} of many." for n in range(200)))
    studio.page.locator("#timeline").focus()
    studio.press("End", "Shift+ArrowUp")
    studio.says(1199, "many.; Loudness +1 dB")
    expect(studio.word(1199)).to_be_in_viewport()
    studio.wait("played.length")
    assert studio.page.locator(".word").count() < 60
    assert sum(url.endswith("/speak") for url in studio.requests) < 20


def test_text_stays_text_and_is_not_logged(visit, server):
    hostile = "<img src=x onerror=alert(1)>"
    studio = visit().open(f"Zanzibar said {hostile} and <b>left</b>.")
    expect(studio.page.locator("#copy")).to_contain_text(hostile)
    escaped = hostile.replace("<", "&lt;")
    studio.write(f'<speak>Zanzibar <sub alias="this">{escaped}</sub></speak>').choose(1)
    expect(studio.word(1)).to_contain_text("img src=x")
    assert studio.page.locator("main img, main b:not(#now)").count() == 0
    assert "zanzibar" not in server.log.lower()

    studio.write("🙂 🙂 One two three.")  # each is one character to the server, and two here
    studio.page.get_by_role("option", name="two").locator(".label").click()
    assert studio.page.evaluate("[...CSS.highlights.get('selected')].join()") == "two"


def test_errors_are_shown_and_lose_nothing(studio):
    page, alert = studio.page, studio.page.locator("#error")
    studio.drag(1, "energy", up=-10)
    edited = studio.word(1).get_attribute("aria-label")
    page.locator("#text").fill("I never said שלום.")
    expect(page.locator("#warnings")).to_contain_text('Said "Hebrew text" for')
    expect(studio.word(3)).to_contain_text("שלום")
    page.locator("#text").fill("<speak>I never said")
    expect(alert).to_contain_text("it ends too soon")
    page.locator("#text").fill("")
    expect(page.locator(".invitation")).to_be_visible()
    expect(alert).to_be_hidden()

    page.route("**/v1/plan", lambda route: route.abort(), times=1)
    page.locator("#text").fill("<speak>I never said <unknown>it</unknown>.</speak>")
    expect(alert).to_contain_text("The server cannot be reached")
    studio.button("Try again").click()
    studio.says(1, edited)
    expect(alert).to_be_hidden()
    expect(page.locator("#warnings")).to_contain_text("unknown")
    expect(page.locator("#timeline")).to_be_focused()

    busy = {"error": {"message": "the queue is full"}}
    page.route("**/v1/speak", lambda route: route.fulfill(status=429, json=busy), times=1)
    studio.drawn().button("Download").click()
    studio.button("Audio WAV").click()
    expect(alert).to_contain_text("The queue is full")
    with page.expect_download():
        studio.button("Try again").click()


def test_a_phone_drags_by_the_handles_and_scrolls_elsewhere(visit):
    studio = visit(is_phone=True).open()
    page = studio.page
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    sizes = (
        "all => all.flatMap((one) => one.offsetWidth ? [one.offsetWidth, one.offsetHeight] : [])"
    )
    assert min(page.locator("a, button, select, input, .handle, .word").evaluate_all(sizes)) >= 44

    page.touchscreen.tap(*studio.centre(2, ".label"))
    expect(page.locator("#word-name")).to_have_text("said")
    studio.swipe(*studio.centre(2, ".handle.pitch"), up=40)
    studio.swipe(*studio.centre(2, ".handle.energy"), up=-24)
    studio.swipe(*studio.centre(2, ".handle.length"), right=40)
    studio.swipe(*studio.centre(2, ".handle.pause"), right=40)
    expect(studio.word(2)).to_have_attribute("data-edits", "pitch energy length pause")
    assert page.evaluate("scrollY") == 0

    x, y = studio.centre(0, ".melody")
    studio.swipe(x, y + 80, up=150)
    studio.wait("scrollY > 0")
    studio.says(0, "I")
    studio.button("Reset all").tap()
    studio.says(2, "said")

    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for row in ("#voice, #download", "#restart, #redo"):
        first, last = (one.bounding_box()["y"] for one in page.locator(row).all())
        assert first == last


def test_it_asks_for_the_key_once(visit):
    with serve("--api-key", "sesame") as locked:
        studio = visit(locked.url)
        studio.page.goto(locked.url)
        field = studio.page.get_by_label("API key")
        field.fill("wrong")
        field.press("Enter")
        expect(studio.page.get_by_text("refused that key")).to_be_visible()
        field.fill("sesame")
        field.press("Enter")
        studio.drawn().page.reload()
        studio.drawn().page.goto("about:blank")


def test_it_works_under_a_path(visit, server):
    """As behind a proxy that takes the prefix off, and serves nothing else."""
    studio = visit(f"{server.url}/tts")
    studio.page.route("**/*", lambda one: one.continue_(url=one.request.url.replace("/tts", "", 1)))
    studio.page.goto(f"{server.url}/tts/")
    studio.drawn()


def test_the_documentation_of_the_api_needs_no_network(visit, server):
    studio = visit()
    studio.page.goto(f"{server.url}/docs")
    expect(studio.page.get_by_text("/v1/plan", exact=True)).to_be_visible()
