"""A recogniser hears each word where its timestamps say."""

import pytest

from fastspeech2.evaluation import judges

pytestmark = pytest.mark.slow


def test_word_times_mark_where_the_words_are(fixed_voice):
    speech = fixed_voice.speak("First we wait. Then yellow flowers open slowly. Nobody minds.")
    times = [time for word in speech.words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert 0 <= times[0] < times[-1] <= speech.duration
    part = speech.samples[int(times[8] * speech.sample_rate) : int(times[13] * speech.sample_rate)]
    assert judges.transcribe(part, speech.sample_rate) == "yellow flowers open"
