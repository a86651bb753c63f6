"""A request plans each sentence once, unless its plan is too large to keep."""

from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from fastspeech2 import Speech
from fastspeech2.inference import prosody
from fastspeech2.server import synthesis
from fastspeech2.server.encoding import encode
from fastspeech2.server.limits import Limits
from fastspeech2.server.scheduler import Part
from fastspeech2.speech.options import Options

TEXT = "One is here. Two is there. Three has gone. Four will come. Five is last."
SHAPED = f'<speak><prosody duration="8s">{TEXT}</prosody></speak>'


@pytest.fixture
def plans(monkeypatch):
    monkeypatch.setattr(prosody, "plan", counted := Mock(wraps=prosody.plan))
    return counted


def request(voice, limits=None):
    served = SimpleNamespace(voice=voice, speaker="alto", lexicon=None, is_named=True)
    return synthesis.SynthesisRequest(served, Options(variation=1), limits or Limits())


def result(steps):
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


def samples(steps):
    return Speech.join(step for step in steps if isinstance(step, Speech)).samples


@pytest.mark.parametrize("text", [TEXT, SHAPED])
def test_a_text_that_is_measured_and_spoken_is_planned_once(fixed_voice, plans, text):
    one = request(fixed_voice)
    planned = result(one.read(text))
    length, said = result(one.measure(planned)), samples(one.speak(planned))
    assert (plans.call_count, len(said)) == (5, length)
    np.testing.assert_array_equal(said, fixed_voice.speak(text, variation=1).samples)


def test_fragments_near_a_limit_are_planned_once(fixed_voice, plans):
    expected = fixed_voice.speak(TEXT, variation=1)
    limits = Limits(seconds=int(expected.duration) + 1)
    assert not result(request(fixed_voice, limits).read(TEXT)).is_safe
    plans.reset_mock()
    one = request(fixed_voice, limits)
    said = samples([*one.say(TEXT[:35], False), *one.say(TEXT[35:], True)])
    assert plans.call_count == 5
    np.testing.assert_array_equal(said, expected.samples)


def test_only_what_is_beyond_the_kept_size_is_planned_again(fixed_voice, plans, monkeypatch):
    monkeypatch.setattr(synthesis, "MAX_KEPT_PLAN_BYTES", 4000)
    one = request(fixed_voice)
    planned = result(one.read(TEXT))
    result(one.measure(planned))
    assert 0 < len(planned.kept) < 5
    assert sum(map(len, planned.kept[:-1])) < 4000
    said = samples(one.speak(planned))
    assert plans.call_count == 10 - len(planned.kept)
    np.testing.assert_array_equal(said, fixed_voice.speak(TEXT, variation=1).samples)


@pytest.mark.parametrize("format", ["pcm", "mp3"])
def test_each_sentence_is_sent_before_the_next_is_planned_and_the_last_ends_the_file(
    fixed_voice, plans, format
):
    one = request(fixed_voice)
    steps = encode(one.speak(result(one.read(TEXT))), format, one.rate)
    parts = [(plans.call_count, step.is_last) for step in steps if isinstance(step, Part)]
    assert parts == [(1, False), (2, False), (3, False), (4, False), (5, True)]
