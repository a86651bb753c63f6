import json

import numpy as np
import pytest
from measures import cut, level

from fastspeech2 import Score


def test_a_tone_of_the_same_level_takes_a_word_s_place(fixed_voice):
    score = fixed_voice.plan("We know the way.")
    plain = fixed_voice.speak(score)
    score.words[1].bleep = True
    speech = fixed_voice.speak(Score.from_json(score.to_json()))
    tone, word = (cut(one, one.words[1]) for one in (speech, plain))
    power = np.abs(np.fft.rfft(tone, speech.sample_rate)) ** 2  # by the hertz
    assert power[950:1050].sum() > 0.98 * power.sum()
    assert level(tone) == pytest.approx(level(word), abs=0.5)
    np.testing.assert_array_equal(cut(speech, speech.words[3]), cut(plain, plain.words[3]))


def test_a_score_from_before_bleeps_opens(fixed_voice):
    data = json.loads(fixed_voice.plan("Hi.").to_json())
    del data["sentences"][0]["words"][0]["bleep"]
    assert not Score.from_json(json.dumps(data)).words[0].bleep
