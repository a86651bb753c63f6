"""`like=`, which copies the prosody of a recording."""

from unittest.mock import Mock

import fixed
import numpy as np
import pytest
from measures import cut, level, semitones

from fastspeech2 import InputError
from fastspeech2.alignment import aligner
from fastspeech2.audio import files
from fastspeech2.audio.spectra import FRAME

LINE = "We all know the long way around the yellow barn."
TEXT = f"{LINE} It costs $38.50, or so they say!"


@pytest.mark.slow
def test_like_copies_timing_melody_and_stress(fixed_voice, tmp_path):
    score = fixed_voice.plan(TEXT, speaker="bass", speed=0.9)
    score.words[2].adjust(pitch=4, speed=0.6)
    score.words[8].adjust(energy=-8)
    score.words[5].pause, score.sentences[0].delay = 0.6, 1.0
    fixed_voice.speak(score, sample_rate=44_100).save(tmp_path / "recording.flac")
    recording, plain = fixed_voice.speak(score), fixed_voice.speak(TEXT)
    copied = fixed_voice.speak(TEXT, like=tmp_path / "recording.flac")

    assert copied.duration == pytest.approx(recording.duration, abs=FRAME)
    assert (
        np.mean(
            [abs(a.start - b.start) for a, b in zip(copied.words, recording.words, strict=True)]
        )
        < 0.03
    )
    a, b = semitones(recording.samples), semitones(copied.samples)[: len(recording.samples) // 256]
    both = np.isfinite(a[: len(b)] + b)
    assert np.corrcoef(a[: len(b)][both], b[both])[0, 1] > 0.9
    assert np.nanmedian(b) == pytest.approx(np.nanmedian(semitones(plain.samples)), abs=1.5)
    usual = fixed.voice_file().speakers[0].pitch
    assert np.nanmedian(b) == pytest.approx(12 * np.log2(usual), abs=1)
    assert level(cut(copied, copied.words[8])) < level(cut(plain, plain.words[8])) - 4
    with pytest.raises(InputError, match="does not seem to say this"):
        fixed_voice.speak(
            "Something else is said in this other sentence here.", like=tmp_path / "recording.flac"
        )


@pytest.mark.slow
def test_like_on_real_speech(fixed_voice, ljspeech):
    correlations = []
    for row in (ljspeech / "metadata.csv").read_text("utf-8").splitlines()[:8]:
        name, *_, text = row.split("|")
        path = next((ljspeech / "wavs").glob(f"{name}.*"))
        a, b = (
            semitones(files.read(path, 60)),
            semitones(fixed_voice.speak(text, like=path).samples),
        )
        both = np.isfinite(a + b[: len(a)])
        correlations.append(np.corrcoef(a[both], b[: len(a)][both])[0, 1])
    assert np.mean(correlations) > 0.9


def test_a_voice_prepares_its_aligner_once(fixed_voice, tmp_path, monkeypatch):
    fixed_voice.speak(LINE).save(path := tmp_path / "recording.wav")
    first = fixed_voice.plan(LINE, like=path)
    monkeypatch.setattr(aligner, "weights", weights := Mock(wraps=aligner.weights))
    assert fixed_voice.plan(LINE, like=path) == first
    assert not weights.called
