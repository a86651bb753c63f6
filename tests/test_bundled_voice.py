"""How the bundled voice sounds. No other test's bounds rest on its weights."""

from pathlib import Path

import pytest

from fastspeech2.audio import pitch
from fastspeech2.audio.spectra import FRAME
from fastspeech2.evaluation import judges

ROOT = Path(__file__).parents[1]
SPEAKERS = ["af_heart", "am_michael"]
SHORT_LINES = [
    *(f"{word}." for word in "Sofa Fourteen Pasta Tulip Seven Fine Ten Paper Cheese Phone".split()),
    "Chapter six.",
]


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_a_recogniser_understands_it(voice, speaker):
    lines = (ROOT / "benchmarks/everyday.txt").read_text("utf-8").splitlines()[:15]
    speeches = [voice.speak(line, speaker=speaker) for line in lines]
    heard = [judges.transcribe(speech.samples, speech.sample_rate) for speech in speeches]
    assert judges.word_error_rate(lines, heard) <= 0.05


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_a_short_line_starts_at_once(voice, speaker):
    for speech in voice.speak_batch(SHORT_LINES, speaker=speaker):
        assert speech.words[0].start < 0.05


@pytest.mark.xfail(
    strict=True, raises=AssertionError, reason="the voice learned some from its slowed teacher"
)
def test_no_short_line_starts_with_a_stray_vowel(voice):
    """Each line starts with an unvoiced sound, so the first half of that must have no pitch."""
    strays = []
    for speaker in SPEAKERS:
        for speech in voice.speak_batch(SHORT_LINES, speaker=speaker):
            start, end = speech.words[0].phoneme_times[0]
            if pitch.track(speech.samples)[: round((start + end) / 2 / FRAME)].any():
                strays.append((speaker, speech.words[0].text))
    assert not strays
