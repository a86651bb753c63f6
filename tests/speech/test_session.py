"""A Session's steps give what Voice gives, and no caller plans a sentence twice."""

import random
from unittest.mock import Mock

import numpy as np
import pytest

from fastspeech2 import Speech
from fastspeech2.cli import main
from fastspeech2.inference import prosody
from fastspeech2.speech.options import Options
from fastspeech2.speech.session import Session

TEXT = "It costs $3.50.\nDr. Lee said so.\nDid he?"


@pytest.mark.parametrize("seed", range(4))
def test_steps_over_any_fragments_give_the_speech_of_the_whole(fixed_voice, seed):
    session = Session(fixed_voice.models, Options(variation=1, seed=seed), 16_000)
    a, b = sorted(random.Random(seed).sample(range(len(TEXT)), 2))
    chunks, count = [], 0
    for fragment, is_last in [(TEXT[:a], False), (TEXT[a:b], False), (TEXT[b:], True)]:
        read = list(session.read(fragment, is_last))
        chunks += [chunk for one in session.plan(read, count) for chunk in session.render(one)]
        count += len(read)
    speech = Speech.join(chunks)
    expected = fixed_voice.speak(TEXT, variation=1, seed=seed, sample_rate=16_000)
    np.testing.assert_array_equal(speech.samples, expected.samples)
    assert speech.words == expected.words


@pytest.mark.parametrize("options", ["", "--timestamps a.srt", "--duration 4", "--split line"])
def test_the_command_plans_each_sentence_once(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(prosody, "plan", plans := Mock(wraps=prosody.plan))
    assert main(["say", TEXT, "-o", "a.wav", *options.split()]) == 0
    assert plans.call_count == 3
