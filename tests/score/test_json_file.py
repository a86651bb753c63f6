"""The Score as JSON."""

import json
import random
from pathlib import Path

import fixed
import numpy as np
import pytest
from measures import semitones, silence_after

from fastspeech2 import Score
from fastspeech2.audio import files
from fastspeech2.audio.spectra import FRAME
from fastspeech2.cli import main

LINE = "We all know the long way around the yellow barn."
TEXT = f"{LINE} It costs $38.50, or so they say!"
VOICE = ["--voice", str(fixed.VOICE)]


@pytest.mark.parametrize("seed", range(6))
def test_a_score_is_the_same_through_json(fixed_voice, seed):
    rng = random.Random(seed)
    options = {"speed": rng.uniform(0.5, 2), "pitch": rng.uniform(-5, 7), "variation": seed % 2}
    score = fixed_voice.plan(TEXT, pitch_range=1.3, energy=-1.234, **options)
    again = Score.from_json(score.to_json())
    expected = fixed_voice.speak(TEXT, pitch_range=1.3, energy=-1.234, **options)
    np.testing.assert_array_equal(fixed_voice.speak(again).samples, expected.samples)
    assert fixed_voice.speak(again).words == expected.words
    assert again.to_json() == score.to_json()


def test_a_stored_score_of_format_1_still_speaks(voice):
    """It names a bundled speaker, so that name must stay."""
    score = Score.load(Path(__file__).parents[1] / "data" / "score-1.json")
    speech = voice.speak(score)
    assert [word.text for word in speech.words] == ["Hi", "you", "Go"]
    assert (speech.words[0].start, silence_after(speech, 0)) == pytest.approx((0.5, 0.2), abs=1e-3)
    assert speech.marks == [("here", speech.words[1].start)]


@pytest.mark.slow
def test_an_edited_score_is_spoken_by_the_command(fixed_voice, tmp_path, capsys):
    assert main(["plan", LINE, *VOICE, "--plot", str(tmp_path / "a.png")]) == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    data = json.loads(capsys.readouterr().out)
    data["sentences"][0]["words"][4]["segments"][1] |= {"pitch": [300], "duration": 0.4}
    (tmp_path / "a.json").write_text(json.dumps(data), "utf-16")
    assert (
        main(["say", *VOICE, "--score", str(tmp_path / "a.json"), "-o", str(tmp_path / "a.wav")])
        == 0
    )
    at = int(fixed_voice.speak(LINE).words[4].phoneme_times[1][0] / FRAME)
    heard = semitones(files.read(tmp_path / "a.wav", 60))[at + 3 : at + 35]
    assert heard == pytest.approx(12 * np.log2(300), abs=0.3)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 2', '"format": 3', "upgrade"),
        ('"format": 2', '"format" 2', "line 2 column"),
        ('"pause"', '"pauze"', "sentences[0].words[0].pauze: unexpected key"),
        ('"pause": null', '"pause": "long"', "words[0].pause: input should be a valid number"),
        ('"pause": null', '"pause": NaN', "finite"),
        ('"pause": null', '"pause": -1', "negative"),
        ('"HH"', '"H"', "'H' is not a phoneme"),
        ('"."', '"T"', "end with a gap"),
        ('"speaker": null', '"speaker": "bob"', "no speaker 'bob'"),
        ("sentences", "lines", "not a score"),
    ],
)
def test_a_bad_score_file_names_the_cause(fixed_voice, fails, tmp_path, old, new, cause):
    (tmp_path / "a.json").write_text(fixed_voice.plan("Hi.").to_json().replace(old, new), "utf-8")
    assert cause in fails("say", *VOICE, "--score", tmp_path / "a.json", "-o", tmp_path / "a.wav")
