"""A fingerprint recognises a recording, and tells nothing of its words."""

import numpy as np
import pytest
from fixed import SENTENCES

from fastspeech2.audio import files
from fastspeech2.audio.decoding import decode
from fastspeech2.audio.resampling import resample
from fastspeech2.corpus.fingerprint import Fingerprints, fingerprint


def fingerprint_of(speech):
    return fingerprint(speech.samples, speech.sample_rate)


@pytest.mark.parametrize("format", ["wav", "mp3", "ogg"])
@pytest.mark.parametrize("rate", [8000, 48_000])
def test_a_recording_is_known_after_conversion(fixed_voice, tmp_path, format, rate):
    speech = fixed_voice.speak(SENTENCES[0])
    samples = np.pad(-0.3 * resample(speech.samples, speech.sample_rate, rate), (1234, 777))
    (tmp_path / "a").write_bytes(files.encode(samples, rate, format))
    copy = decode(tmp_path / "a", 60)
    assert fingerprint(copy.mono(), copy.rate) in Fingerprints([fingerprint_of(speech)])


def test_saying_the_right_words_in_the_right_voice_confirms_nothing(fixed_voice):
    distances = []
    for line in SENTENCES:
        recorded = fingerprint_of(fixed_voice.speak(line, variation=1, seed=1))
        for guess in ({}, {"variation": 1, "seed": 2}):
            guessed = fingerprint_of(fixed_voice.speak(line, **guess))
            assert guessed not in Fingerprints([recorded])
            distances.append((int(guessed, 16) ^ int(recorded, 16)).bit_count())
    assert np.mean(distances) == pytest.approx(128, abs=10)  # as by chance
