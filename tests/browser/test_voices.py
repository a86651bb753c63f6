"""The picker, blends, and a voice for each paragraph."""

import json

import numpy as np
import pytest

from fastspeech2 import Score, Voice

pytestmark = pytest.mark.slow

SHOWN = "$$('#speakers li:not([hidden]) b').map((one) => one.textContent)"
LAST_SPEECH = "JSON.parse(requests.findLast(({ path }) => path == 'speak').body)"
DOZENS = [
    {"id": f"{accent[0]}{sex[0]}_{n}", "language": "en", "model": "many", "pitch": 100 + n}
    | {"accent": code, "sex": sex}
    for accent, code in [("american", "en-us"), ("british", "en-gb")]
    for sex in ("female", "male")
    for n in range(12)
]


def speakers(studio):
    score = Score.from_json(studio.download("Score JSON").decode())
    return [sentence.speaker or score.speaker for sentence in score.sentences]


def test_dozens_of_voices_are_searched_filtered_and_walked_through(studio, server):
    voices = server.http.get("/v1/audio/voices").json()["voices"][:2] + DOZENS
    studio.js("sessionStorage.setItem('voices', arguments[0])", json.dumps({"voices": voices}))
    studio.reload()
    studio.find("#voice").click()
    studio.wait(f"{SHOWN}.length == 50")
    assert studio.js("$('[aria-current=true] b').textContent") == "fixed:alto"
    studio.press(*"male brit m_1")
    assert studio.js(SHOWN) == ["bm_1", "bm_10", "bm_11"]
    studio.press("Down", "Down")
    studio.shows(":focus small", "Male · British English · 110 Hz")
    studio.fill("#search", "_3")
    studio.find("#accent").send_keys("A")
    studio.find("#sex").send_keys("F")
    assert studio.js(SHOWN) == ["af_3"]
    studio.fill("#search", "nobody")
    studio.find("#no-speakers")
    studio.click("Close")

    studio.resize(360, 740)
    studio.tap(*studio.centre("#voice"))
    box = studio.box("#picker")
    assert (box["left"] >= 0, box["right"] <= 360, box["bottom"] <= 740) == (True,) * 3
    assert studio.js("$('#speakers').scrollWidth <= $('#speakers').clientWidth")
    studio.tap(*studio.centre("#speakers li:nth-child(2) .choose"))
    studio.shows("#voice b", "fixed:bass")


def test_a_voice_is_heard_before_it_is_chosen_and_two_are_blended(visit, tmp_path):
    bundled, text = Voice.load(), "Good day."
    first, second = bundled.speakers[:2]
    studio = visit(text)
    studio.find("#voice").click()
    studio.click(f"Hear {first}")
    seconds = bundled.speak(text, speaker=first).duration
    studio.expect("sounds[0]?.duration", pytest.approx(seconds, abs=0.01))
    studio.shows("#voice b", "fixed:alto")

    studio.click(f"Blend {first}")
    studio.click("Blend fixed:bass")  # which is in another file
    studio.click(f"Blend {second}")
    studio.find("#shares input").send_keys("\ue014" * 5)  # the right arrow
    assert studio.js("$$('#shares output').map((one) => one.value)") == ["67%", "33%"]
    studio.click("Hear the blend")
    studio.wait("sounds.length == 2")
    assert studio.js(f"{LAST_SPEECH}.voice") == f"{first}(10)+{second}(5)"
    studio.click("Use the blend")
    wanted = bundled.speak(text, speaker=f"{first}(2)+{second}(1)").samples
    assert np.abs(studio.drawn().reload().audio()[0] - wanted).max() < 2 / 32768

    score = bundled.plan("Hello.", speaker=f"{first}(2) + {second}", speed=1.5)
    score.save(path := tmp_path / "blend.json")
    studio.open_file(path)
    studio.says(0, "Hello.")
    assert np.abs(studio.audio()[0] - bundled.speak(score).samples).max() < 2 / 32768


def test_a_paragraph_keeps_its_own_voice_while_the_text_changes(visit, voice):
    studio = visit("He came in. He sat\ndown.\nIt rained.\n\n“Who?”\nMe.")
    box = studio.box("#text")
    studio.pointer((box["x"] + 2, box["y"] + 9 + 4.5 * 28), "down", "up")  # before the fifth line
    studio.shows("#paragraph-voice span", "Paragraph 2")
    studio.pick("fixed:bass", "#paragraph-voice")
    score = Score.from_json(studio.download("Score JSON").decode())
    assert [one.speaker for one in score.sentences] == [None, None, None, "bass", None]
    alone = Score.from_json(voice.plan("Who?", speaker="bass").to_json())
    assert score.words[8].segments == alone.words[0].segments

    studio.select_text(38, 42)
    studio.press(*"Tell me. Now.")
    assert speakers(studio)[2:] == ["alto", "bass", "bass", "alto"]
    assert studio.marked("tint-0") == ["Tell me. Now"]
    studio.select_text(37, 53)
    studio.press("Control+x", "Control+Home", "Control+v", "Enter")
    assert speakers(studio.reload()) == ["bass"] * 2 + ["alto"] * 4

    studio.find("#paragraph-voice").click()
    studio.expect(SHOWN, ["fixed:alto", "fixed:bass"])
    studio.click("Use the text’s voice")
    assert set(speakers(studio)) == {"alto"}


def test_the_voice_can_be_changed_while_it_speaks(studio):
    with studio.slowly("speak") as asked:
        studio.js("$('#timeline').focus()")
        studio.press("Up")
        asked()
        studio.click("Play")
        studio.pick("fixed:bass")
    assert speakers(studio) == ["bass"]


def test_a_voice_that_the_server_lacks_is_replaced_with_a_warning(visit):
    studio = visit("Hi.", voice="gone")
    studio.shows("#warnings", "This server has no voice gone, so fixed:alto speaks")
