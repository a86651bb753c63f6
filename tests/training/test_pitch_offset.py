"""The last correction of a voice's pitch."""

from dataclasses import replace

import fixed
import numpy as np
import pytest
from fixed import SENTENCES

from fastspeech2 import Voice
from fastspeech2.audio import pitch
from fastspeech2.training.pitch_offset import tune
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import Speaker

pytestmark = pytest.mark.slow


def median_pitch(speech):
    hertz = pitch.track(speech.samples)
    return np.median(hertz[hertz > 0])


def test_a_voice_is_tuned_to_its_speakers_median_pitch(corpus, aligned, tmp_path):
    file = fixed.voice_file()
    file = replace(
        file, speakers=[Speaker(*one, accent="en-us") for one in [("high", 200), ("low", 112)]]
    )
    tuned = tune(file, aligned(corpus))
    tuned.save(tmp_path / "a.voice")
    assert VoiceFile.load(tmp_path / "a.voice").speakers == tuned.speakers
    for speaker, lines in zip(tuned.speakers, [SENTENCES, SENTENCES[:3]], strict=True):
        speech = Voice(tuned).speak(" ".join(lines), speaker=speaker.name)
        assert median_pitch(speech) == pytest.approx(speaker.pitch, rel=0.025)
        assert abs(speaker.tuning) > 0.5
