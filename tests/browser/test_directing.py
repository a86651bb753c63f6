"""Directing words by mouse and keyboard, and what is then heard and downloaded."""

import io
import re

import numpy as np
import pytest
import soundfile
from measures import shift

from fastspeech2 import Score

pytestmark = pytest.mark.slow

EXAMPLE = "I never said she stole my money."
LAST_CUE = "00:02.800 --> 00:03.400\nI am.\n"
STEP = 2 / 32768  # of 16-bit sound, with its rounding
HAS_STOPPED = "$('#play').ariaLabel == 'Play'"


def number(studio, index):
    """The amount of a word's only edit."""
    return float(re.search(r"-?[\d.]+", studio.label(index).replace("−", "-").split(";")[1])[0])


def test_it_opens_drawn_and_the_words_light_up_in_order(studio):
    assert studio.js("$$('.word .label').map((one) => one.textContent)") == EXAMPLE.split()
    studio.find("#word-1.painted")
    pixels = "$('#word-1 canvas').getContext('2d').getImageData(0, 0, 30, 256).data.buffer"
    assert studio.js(f"new Set(new Uint32Array({pixels})).size") > 100
    assert studio.box("#word-1 .line")["width"] > 100

    studio.click("Play")
    studio.wait(f"lit.length && {HAS_STOPPED}")
    lit = studio.js("lit")
    assert lit == sorted(set(lit))
    assert len(lit) > 2  # a busy machine may draw no frame during a short word


def test_drags_are_heard_and_downloaded_as_python_would_make_them(studio, voice):
    studio.drag(1, "pitch", up=40, release=False)
    studio.shows("#bubble", re.compile(r"\+[\d.]+ st · \d+ Hz"))
    assert studio.js("getComputedStyle($('#word-1 .ghost')).display") != "none"
    studio.pointer("up")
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
    studio = visit(f"WEBVTT\n\n00:00.200 --> 00:02.400\n{text}\n\n{LAST_CUE}")
    studio.choose(0)
    studio.wait("played.length == 1")
    studio.press("p")  # which takes the lead from the next sentence
    studio.wait("played.length == 3")
    studio.click("Play from the start")
    studio.wait(f"played.length > 3 && {HAS_STOPPED}")
    played = studio.js("played.slice(3).map((one) => [one.when, one.samples.join()])")
    played = [(when, np.array(samples.split(","), float)) for when, samples in played]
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


def test_play_begins_with_a_first_sentence_of_one_word_after_a_reload(visit, voice):
    text = "Hello. How are you?"
    studio = visit(text).reload()
    studio.click("Play")
    studio.expect("played[0]?.samples.length", len(next(voice.stream(text)).samples))


def test_the_keyboard_does_everything(studio):
    assert studio.js("$$('svg').every((one) => one.closest('[aria-hidden]'))")  # none has a name
    studio.js("$('#help').focus()")
    studio.press("Enter")
    studio.mentions("#keys-dialog", "Shortcuts")
    studio.press("Escape")

    def tab_to(name, key="Tab"):
        visited = (studio.press(key) or studio.js("document.activeElement.id") for _ in range(20))
        assert name in visited

    tab_to("text")
    studio.press("Control+a", *"We ate. It was hot.")
    studio.says(4, "hot.")
    tab_to("timeline")
    studio.press("Home", "Page_Down", "Right", "Up", "Up", "Shift+Right")
    studio.press("Shift+Down", "p", "p", "Shift+P")
    assert studio.js("$('.word[aria-selected=true]').id") == "word-3"
    edits = r"Pitch \+1 semitones, \d+ Hz; Length 110%, \d+ ms; Loudness −1 dB; Pause after 0.10 s"
    studio.says(3, re.compile(f"^was; {edits}$"))
    studio.press("Delete")
    studio.says(3, "was")

    tab_to("energy")
    studio.keys(*[("keyDown", "Left")] * 3, ("keyUp", "Left"))  # held down
    studio.expect("$('#energy').ariaValueText", "−3 dB")
    studio.press("Control+z")
    studio.says(3, "was")
    studio.press("Space")
    studio.wait("lit.includes(4)")

    tab_to("download", "Shift+Tab")
    studio.press("Enter", "Tab", "Enter")
    assert studio.downloaded().name == "we-ate-it-was.wav"


def test_undo_takes_back_a_gesture_at_a_time(studio):
    studio.drag(1, "pitch", up=30)
    raised = studio.label(1)
    studio.drag(1, "pitch", up=30, release=False)
    studio.press("Escape")
    studio.pointer("up")
    studio.says(1, raised)
    studio.find("#word-1 .handle.pause").click()
    studio.says(1, f"{raised}; Pause after 0.30 s")
    studio.write("Something else.")

    for label in (f"{raised}; Pause after 0.30 s", raised, "never"):
        studio.click("Undo")
        studio.says(1, label)
    assert studio.js("[$('#text').value, $('#undo').ariaDisabled]") == [EXAMPLE, "true"]
    studio.click("Redo")
    studio.says(1, raised)
    studio.click("Reset all")
    studio.says(1, "never")
    assert studio.js("$('#redo').ariaDisabled") == "true"


def test_a_drag_keeps_to_its_word_and_an_abandoned_one_leaves_redo(studio):
    studio.drag(1, "pitch", up=30, release=False)
    studio.press("Right")
    studio.pointer((300, 300), "up")
    assert studio.edited() == [1]
    studio.press("Control+z")
    studio.drag(2, "pitch", up=30, release=False)
    studio.press("Escape", "Control+Shift+z")
    assert studio.edited() == [1]


def test_the_selected_word_does_not_hide_its_neighbours_handles(studio):
    studio.pointer(studio.centre("#word-0 .label"))
    for control in ("pause", "length"):
        x, y = studio.centre(f"#word-0 .handle.{control}")
        studio.pointer((x - 8, y), (x + 8, y))  # on to the half that lies over the selected word
        under = "document.elementFromPoint(...arguments).closest('#word-0 .handle')?.dataset.drag"
        assert studio.js(under, x + 8, y) == control
    studio.pointer("down", (x + 30, y), "up")
    assert studio.edited() == [0]


def test_a_late_answer_does_not_replace_a_newer_one(studio):
    with studio.slowly("plan") as asked:
        studio.fill("#text", "Old words.")
        asked()
        studio.ask_for("Captions SRT")
        studio.write("New words.")
    assert b"New words." in studio.downloaded().read_bytes()
    studio.says(0, "New")


def test_breaks_in_ssml_are_kept(visit, voice):
    text = '<speak><break time="1.5s"/>Hi <break time="5s"/> you.</speak>'
    studio, speech = visit(text), voice.speak(text)
    assert speech.words[0].start == pytest.approx(1.5, abs=0.001)
    studio.shows("#now", "0:01.5")
    total = studio.find("#total").text.removeprefix("0:")
    assert float(total) == pytest.approx(speech.duration, abs=0.1)

    studio.choose(0)
    studio.wait("played.length")
    studio.press("p")  # which must not cut it to the most that can be added
    samples, rate = studio.audio()
    assert len(samples) == len(speech.samples)
    assert not samples[: int(1.5 * rate)].any()
    played = studio.js("[...played[0].samples.slice(0, 4000)]")
    assert np.abs(samples[int(1.5 * rate) :][:4000] - played).max() < STEP


def test_a_long_text_is_drawn_and_spoken_only_where_it_is_seen(visit):
    studio = visit(" ".join(f"This is line {n} of many." for n in range(200)))
    studio.js("$('#timeline').focus()")
    studio.press("End", "Shift+Up")
    studio.says(1199, "many.; Loudness +1 dB")
    studio.wait("played.length && $('#word-1199').getBoundingClientRect().right < innerWidth")
    assert studio.js("$$('.word').length") < 60
    assert studio.js("requests.filter(({ path }) => path == 'speak').length") < 20
