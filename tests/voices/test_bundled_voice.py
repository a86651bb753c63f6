"""How the bundled voice sounds. No other test's bounds rest on its weights."""

from pathlib import Path

import numpy as np
import pytest
from measures import cut, level, shift
from toys import in_floats

from fastspeech2 import Voice
from fastspeech2.audio import pitch
from fastspeech2.audio.spectra import FRAME, log_mel
from fastspeech2.cli import main
from fastspeech2.evaluation import judges
from fastspeech2.server.length_estimate import LengthEstimate
from fastspeech2.text import read_sentences
from fastspeech2.voices.file import VoiceFile

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SPEAKERS = ["af_heart", "am_michael"]
LINE = "We all know the long way around the yellow barn."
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
@pytest.mark.parametrize("semitones", [-4, 3, 7])
def test_its_pitch_moves_as_asked_and_its_level_stays(voice, speaker, semitones):
    plain, moved = (voice.speak(LINE, speaker=speaker, pitch=n).samples for n in (0, semitones))
    assert shift(plain, moved) == pytest.approx(semitones, abs=0.1)
    assert level(moved) == pytest.approx(level(plain), abs=1)


@pytest.mark.parametrize("text", ["No", "a", "I", "x", "7"])
def test_one_word_or_letter_can_be_heard(voice, text):
    speech = voice.speak(text)
    (word,) = speech.words
    assert 0.15 < word.end - word.start < 1
    assert level(cut(speech, word)) > -30


def test_its_eight_bits_sound_as_its_floats_do(voice):
    floats = Voice(in_floats(VoiceFile.load("en")))
    score = floats.plan(LINE)
    ours, theirs = voice.speak(score).samples, floats.speak(score).samples
    assert level(ours - theirs) < level(theirs) - 20
    assert np.abs(log_mel(ours) - log_mel(theirs)).mean() < 0.04  # a third of a dB


@pytest.mark.parametrize("text", [LINE, "Yes. No. Why not?", "It was $1,234.56, by USB."])
def test_each_speakers_pace_is_within_the_servers_forecast(voice, text):
    forecast = LengthEstimate(1, 0, 0)
    for words in read_sentences(text):
        forecast.add(words)
    for speaker in voice.speakers:
        assert (
            forecast.min_seconds
            < voice.speak(text, speaker=speaker).duration
            < forecast.max_seconds
        )


def test_from_its_aligner_real_speech_is_aligned_within_15_ms_of_mfa(ljspeech, capsys):
    assert main(["align", str(ljspeech), "--against", str(ljspeech / "textgrids")]) == 0
    count, _, _, mean, *_ = capsys.readouterr().out.split()
    assert int(count) > 6000
    assert float(mean) < 15


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_a_short_line_starts_at_once(voice, speaker):
    for speech in voice.speak_batch(SHORT_LINES, speaker=speaker):
        assert speech.words[0].start < 0.05


def test_no_short_line_starts_with_a_stray_vowel(voice):
    """Each line starts with an unvoiced sound, so the first half of that must have no pitch."""
    words = """Sail Salt Season Second Secret Seed Sense Side Signal Silver Simple Sister Soft Song
    Spring Stone Story Summer Sun Farm Field Finger Forest Party Pencil Table Tiger Kitchen"""
    lines, strays = [*SHORT_LINES, *(f"{word}." for word in words.split())], []
    for speaker in SPEAKERS:
        for speech in voice.speak_batch(lines, speaker=speaker):
            start, end = speech.words[0].phoneme_times[0]
            if pitch.track(speech.samples)[: round((start + end) / 2 / FRAME)].any():
                strays.append((speaker, speech.words[0].text))
    assert not strays


def test_the_command_lists_its_speakers_and_says_what_it_is(capsys):
    assert main(["voices"]) == 0
    listing = capsys.readouterr().out
    assert listing.index("af_heart") < listing.index("am_michael")
    assert "synthetic" in listing


def test_its_file_is_small():
    assert (ROOT / "src/fastspeech2/voices/en.voice").stat().st_size <= 15e6
