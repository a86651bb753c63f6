"""The bounds on a text's length hold."""

import random

import pytest

from fastspeech2.server.length_estimate import LengthEstimate
from fastspeech2.text import read_sentences


@pytest.mark.slow
def test_an_estimate_brackets_the_length(fixed_voice):
    rng = random.Random(0)
    pieces = ["Yes.", "It was $1,234.56,", "so", "strengths", '<break time="2s"/>', "a", "USB"]
    pieces += ['<prosody rate="30%">a slow one</prosody>', "<p>Why not?</p>", "international"]
    for _ in range(8):
        text, speed = f"<speak>{' '.join(rng.choices(pieces, k=30))}</speak>", rng.uniform(0.5, 3)
        estimate = LengthEstimate(speed, 0, 0)
        for words in read_sentences(text):
            estimate.add(words)
        seconds = fixed_voice.speak(
            text, speed=speed, speaker=rng.choice(fixed_voice.speakers)
        ).duration
        assert estimate.min_seconds < seconds < estimate.max_seconds
