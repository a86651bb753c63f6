"""The limits that a sentence of a Score must keep."""

import pytest

from fastspeech2 import InputError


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
