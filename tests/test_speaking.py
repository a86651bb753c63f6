import copy
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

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
ROOT = Path(__file__).parents[1]


def test_the_public_names():
    assert fastspeech2.__all__ == ["FLUSH", "InputError", "Lexicon", "Score", "Speech", "Voice"]


@pytest.mark.parametrize("speaker", ["af_heart", "am_michael"])
def test_a_recogniser_understands_the_bundled_voice(voice, speaker):
    lines = (ROOT / "benchmarks/everyday.txt").read_text().splitlines()[:15]
    speeches = [voice.speak(line, speaker=speaker) for line in lines]
    heard = [judges.transcribe(speech.samples, speech.sample_rate) for speech in speeches]
    assert judges.word_error_rate(lines, heard) <= 0.05


def test_word_times_mark_where_the_words_are(voice):
    speech = voice.speak("First we wait. Then yellow flowers open slowly. Nobody minds.")
    times = [time for word in speech.words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert 0 <= times[0] < times[-1] <= speech.duration
    part = speech.samples[int(times[8] * speech.sample_rate) : int(times[13] * speech.sample_rate)]
    assert judges.transcribe(part, speech.sample_rate) == "yellow flowers open"


def test_the_same_input_gives_the_same_samples(voice):
    first = voice.speak(TEXT).samples
    assert (first.dtype, first.ndim) == (np.float32, 1)
    others = [
        Voice.load().speak(TEXT).samples,
        voice.speak(voice.plan(TEXT)).samples,
        np.hstack([chunk.samples for chunk in voice.stream(TEXT)]),
        np.hstack([chunk.samples for chunk in voice.stream(iter(TEXT))]),
    ]
    with ThreadPoolExecutor(4) as pool:
        others += [speech.samples for speech in pool.map(voice.speak, [TEXT, LINE] * 4)][::2]
    for other in others:
        np.testing.assert_array_equal(first, other)


def test_controls_are_edits_to_the_score(voice):
    controls = {"speed": 1.3, "pitch": -2, "energy": 1}
    score = voice.plan(TEXT)
    untouched = copy.deepcopy(score)
    expected = voice.speak(TEXT, **controls).samples
    np.testing.assert_array_equal(voice.speak(score, **controls).samples, expected)
    np.testing.assert_array_equal(voice.speak(voice.plan(TEXT, **controls)).samples, expected)
    assert score == untouched


@pytest.mark.parametrize("speaker", ["af_heart", "am_michael"])
def test_short_lines_start_at_once_and_seldom_with_a_stray_vowel(voice, speaker):
    """Slowed down, the teacher puts one before most single words, and a voice can learn that."""
    words, strays = "Sofa Fourteen Pasta Tulip Seven Fine Ten Paper Cheese Phone".split(), 0
    for speech in voice.speak_batch((word + "." for word in words), speaker=speaker):
        start, end = speech.words[0].phoneme_times[0]
        assert start < 0.05
        strays += pitch.track(speech.samples)[: round((start + end) / 2 / FRAME)].any()
    assert strays <= 2


def test_a_stream_speaks_before_its_text_ends(voice):
    fragments = iter(["Hello th", "ere. And ", "then ", "more."])
    assert [word.text for word in next(voice.stream(fragments)).words] == ["Hello", "there"]
    assert list(fragments) == ["then ", "more."]


@pytest.mark.parametrize("speed", [0.25, 0.5, 1.2, 2])
def test_speed(voice, speed):
    expected = voice.speak(TEXT).duration / speed
    assert voice.speak(TEXT, speed=speed).duration == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("speaker", ["af_heart", "am_michael"])
@pytest.mark.parametrize("semitones", [-4, 3, 7])
def test_pitch(voice, speaker, semitones):
    plain, moved = (voice.speak(LINE, speaker=speaker, pitch=n).samples for n in (0, semitones))
    a, b = pitch.track(plain), pitch.track(moved)
    both = (a > 0) & (b > 0)
    assert np.median(12 * np.log2(b[both] / a[both])) == pytest.approx(semitones, abs=0.1)
    assert level(moved) == pytest.approx(level(plain), abs=1)


@pytest.mark.parametrize("decibels", [-30, -12, 3])
def test_energy(voice, decibels):
    change = level(voice.speak(LINE, energy=decibels).samples) - level(voice.speak(LINE).samples)
    assert change == pytest.approx(decibels, abs=0.1)


def test_one_word_can_be_directed(voice):
    score = voice.plan(LINE)
    plain = voice.speak(score)
    score.words[4].adjust(speed=0.5, energy=-6)
    edited = voice.speak(score)
    for i, (a, b) in enumerate(zip(plain.words, edited.words, strict=True)):
        assert b.end - b.start == pytest.approx((a.end - a.start) * (1 + (i == 4)), abs=1e-3)
        change = level(cut(edited, b)) - level(cut(plain, a))
        assert change == pytest.approx(-6 * (i == 4), abs=1)


@pytest.mark.parametrize("seed", range(8))
def test_any_allowed_controls_give_whole_unclipped_speech(voice, seed):
    rng = random.Random(seed)
    ends = {"speed": [0.25, 4], "pitch": [-12, 12], "energy": [-40, 6]}
    controls = {name: rng.choice(values) for name, values in ends.items()}
    speech = voice.speak(TEXT, speaker=rng.choice(voice.speakers), **controls)
    assert 0 < np.abs(speech.samples).max() < 1
    assert all(w.end - w.start > (len(w.phonemes) - 0.1) * FRAME for w in speech.words)


@pytest.mark.parametrize("text", ["No", "a", "I", "x", "7"])
def test_one_word_or_letter(voice, text):
    speech = voice.speak(text)
    (word,) = speech.words
    assert 0.15 < word.end - word.start < 1
    assert level(cut(speech, word)) > -30


def test_five_thousand_words_without_punctuation(voice):
    words = random.Random(0).choices(re.findall("[a-z]{2,}", LINE + TEXT), k=5000)
    speech = voice.speak(" ".join(words))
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
def test_an_impossible_score_is_refused(voice, field, value, cause):
    score = voice.plan("Hello")
    setattr(score.words[0].segments[1], field, value)
    with pytest.raises(InputError, match=cause):
        voice.speak(score)


def test_speaking_imports_nothing_that_it_does_not_need():
    code = "import sys, fastspeech2.cli as c; c.main(['say', 'Hi', '-o', '-']); "
    code += "sys.exit(bool({'torch', 'onnx', 'pydantic', 'tqdm'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{name}.md" for name in ("speaking", "directing", "ssml", "text"))],
)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    exec("".join(blocks), {})
    assert list(tmp_path.glob("*.wav"))
