import copy
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fixed
import numpy as np
import pytest
from measures import cut, level

import fastspeech2
from fastspeech2 import InputError, Voice
from fastspeech2.audio import pitch
from fastspeech2.audio.spectra import FRAME
from fastspeech2.evaluation import judges

TEXT = "I never said that. It costs $38.50, or so they say!"
LINE = "We all know the long way around the yellow barn."
ROOT = Path(__file__).parents[2]


def test_the_public_names():
    assert fastspeech2.__all__ == ["FLUSH", "InputError", "Lexicon", "Score", "Speech", "Voice"]


def test_word_times_mark_where_the_words_are(fixed_voice):
    speech = fixed_voice.speak("First we wait. Then yellow flowers open slowly. Nobody minds.")
    times = [time for word in speech.words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert 0 <= times[0] < times[-1] <= speech.duration
    part = speech.samples[int(times[8] * speech.sample_rate) : int(times[13] * speech.sample_rate)]
    assert judges.transcribe(part, speech.sample_rate) == "yellow flowers open"


def test_the_same_input_gives_the_same_samples(fixed_voice):
    first = fixed_voice.speak(TEXT).samples
    assert (first.dtype, first.ndim) == (np.float32, 1)
    others = [
        Voice.load(fixed.VOICE).speak(TEXT).samples,
        fixed_voice.speak(fixed_voice.plan(TEXT)).samples,
        np.hstack([chunk.samples for chunk in fixed_voice.stream(TEXT)]),
        np.hstack([chunk.samples for chunk in fixed_voice.stream(iter(TEXT))]),
    ]
    with ThreadPoolExecutor(4) as pool:
        others += [speech.samples for speech in pool.map(fixed_voice.speak, [TEXT, LINE] * 4)][::2]
    for other in others:
        np.testing.assert_array_equal(first, other)


def test_controls_are_edits_to_the_score(fixed_voice):
    controls = {"speed": 1.3, "pitch": -2, "energy": 1}
    score = fixed_voice.plan(TEXT)
    untouched = copy.deepcopy(score)
    expected = fixed_voice.speak(TEXT, **controls).samples
    np.testing.assert_array_equal(fixed_voice.speak(score, **controls).samples, expected)
    np.testing.assert_array_equal(
        fixed_voice.speak(fixed_voice.plan(TEXT, **controls)).samples, expected
    )
    assert score == untouched


def test_a_stream_speaks_before_its_text_ends(fixed_voice):
    fragments = iter(["Hello th", "ere. And ", "then ", "more."])
    assert [word.text for word in next(fixed_voice.stream(fragments)).words] == ["Hello", "there"]
    assert list(fragments) == ["then ", "more."]


@pytest.mark.parametrize("speed", [0.25, 0.5, 1.2, 2])
def test_speed(fixed_voice, speed):
    expected = fixed_voice.speak(TEXT).duration / speed
    assert fixed_voice.speak(TEXT, speed=speed).duration == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("speaker", ["alto", "bass"])
@pytest.mark.parametrize("semitones", [-4, 3, 7])
def test_pitch(fixed_voice, speaker, semitones):
    plain, moved = (
        fixed_voice.speak(LINE, speaker=speaker, pitch=n).samples for n in (0, semitones)
    )
    a, b = pitch.track(plain), pitch.track(moved)
    both = (a > 0) & (b > 0)
    assert np.median(12 * np.log2(b[both] / a[both])) == pytest.approx(semitones, abs=0.1)
    assert level(moved) == pytest.approx(level(plain), abs=1)


@pytest.mark.parametrize("decibels", [-30, -12, 3])
def test_energy(fixed_voice, decibels):
    change = level(fixed_voice.speak(LINE, energy=decibels).samples) - level(
        fixed_voice.speak(LINE).samples
    )
    assert change == pytest.approx(decibels, abs=0.1)


def test_one_word_can_be_directed(fixed_voice):
    score = fixed_voice.plan(LINE)
    plain = fixed_voice.speak(score)
    score.words[4].adjust(speed=0.5, energy=-6)
    edited = fixed_voice.speak(score)
    for i, (a, b) in enumerate(zip(plain.words, edited.words, strict=True)):
        assert b.end - b.start == pytest.approx((a.end - a.start) * (1 + (i == 4)), abs=1e-3)
        change = level(cut(edited, b)) - level(cut(plain, a))
        assert change == pytest.approx(-6 * (i == 4), abs=1)


@pytest.mark.parametrize("seed", range(8))
def test_any_allowed_controls_give_whole_unclipped_speech(fixed_voice, seed):
    rng = random.Random(seed)
    ends = {"speed": [0.25, 4], "pitch": [-12, 12], "energy": [-40, 6]}
    controls = {name: rng.choice(values) for name, values in ends.items()}
    speech = fixed_voice.speak(TEXT, speaker=rng.choice(fixed_voice.speakers), **controls)
    assert 0 < np.abs(speech.samples).max() < 1
    assert all(w.end - w.start > (len(w.phonemes) - 0.1) * FRAME for w in speech.words)


def test_five_thousand_words_without_punctuation(fixed_voice):
    words = random.Random(0).choices(re.findall("[a-z]{2,}", LINE + TEXT), k=5000)
    speech = fixed_voice.speak(" ".join(words))
    assert [word.text for word in speech.words] == words
    assert min(level(cut(speech, word)) for word in speech.words) > -45
    assert 0.2 < speech.duration / 5000 < 0.5


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("duration", -1, "negative"),
        ("duration", 1e9, "600 s"),
        ("duration", float("nan"), "negative"),
        ("pitch", [5.0], "pitch"),
        ("energy", [float("inf")], "energy"),
        ("symbol", "QQ", "'QQ'"),
    ],
)
def test_an_impossible_score_is_refused(fixed_voice, field, value, cause):
    score = fixed_voice.plan("Hello")
    setattr(score.words[0].segments[1], field, value)
    with pytest.raises(InputError, match=cause):
        fixed_voice.speak(score)


def test_speaking_imports_nothing_that_it_does_not_need():
    code = "import sys, fastspeech2.cli as c; c.main(['say', 'Hi', '-o', '-']); "
    code += "sys.exit(bool({'torch', 'onnx', 'pydantic', 'tqdm'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{name}.md" for name in ("speaking", "directing", "text"))],
)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    exec("".join(blocks), {})
    assert list(tmp_path.glob("*.wav"))
