"""Speech that lasts a given time, or keeps to the times of subtitles."""

import copy

import numpy as np
import pytest
from measures import silence_after

from fastspeech2 import InputError

LINE = "We all know the long way around the yellow barn."
TEXT = f"{LINE} It costs $38.50, or so they say!"
SRT = """1
00:00:01,000 --> 00:00:04,000
<i>Hello</i> there,
my friend

2
00:00:04,000 --> 00:00:05,800
We all know the long way around the yellow barn.

3
00:00:30,500 --> 00:00:33,000
- 12 of them?
- Yes &amp; no.
"""
VTT = "WEBVTT - a title\nKind: captions\n\nNOTE not\nthis\n\n" + (
    SRT.replace(",0", ".0").replace(",5", ".5").replace(",8", ".8").replace("00:00:", "00:")
).replace("2\n", "second\n").replace("33.000", "33.000 align:start")


@pytest.mark.parametrize("seconds", [2.5, 6.123, 15])
def test_duration(fixed_voice, seconds):
    score = fixed_voice.plan(TEXT)
    score.words[3].pause = 0.5
    untouched = copy.deepcopy(score)
    speech = fixed_voice.speak(score, duration=seconds)
    assert speech.duration == pytest.approx(seconds, abs=1e-3)
    assert speech.words[-1].end > 0.95 * seconds
    assert silence_after(speech, 3) == pytest.approx(0.5, abs=1e-3)
    assert score == untouched


@pytest.mark.parametrize("seconds", [0.1, 100, -1, float("nan")])
def test_an_impossible_duration_says_what_is_possible(fixed_voice, seconds):
    with pytest.raises(InputError, match="can last from"):
        fixed_voice.speak(LINE, duration=seconds)


@pytest.mark.parametrize(
    "text",
    [
        SRT,
        VTT,
        "\ufeff\n" + SRT.replace("\n", "\r\n"),
        SRT.replace("\n\n", "\n"),
        "\n\n\n".join(SRT.split("\n\n")[::-1]),
    ],
)
def test_each_cue_is_spoken_in_its_slot(fixed_voice, caplog, text):
    speech = fixed_voice.speak(text)
    assert " ".join(word.spoken for word in speech.words) == (
        f"hello there my friend {LINE[:-1].lower()} twelve of them yes and no"
    )
    assert all(text[slice(*word.span)] == word.text for word in speech.words)
    for first, last, start, end in [(0, 3, 1, 4), (4, 13, 4, 5.8), (14, 19, 30.5, 33)]:
        assert speech.words[first].start == pytest.approx(start, abs=1e-3)
        assert speech.words[last].end <= end
    assert speech.words[13].end > 5.7  # no faster than it needs
    assert not speech.samples[6 * 24_000 : 30 * 24_000].any()
    assert speech.duration == pytest.approx(33, abs=1e-3)
    assert not caplog.records
    np.testing.assert_array_equal(speech.samples, fixed_voice.speak(fixed_voice.plan(text)).samples)


def test_a_cue_that_cannot_fit_is_reported_and_still_spoken(fixed_voice, caplog):
    speech = fixed_voice.speak(SRT.replace("05,800", "04,300"))
    assert len(speech.words) == 20
    (record,) = caplog.records
    assert "line 7 ('We all know the long') does not fit" in record.message


@pytest.mark.parametrize(
    ("new", "cause"), [("00:00:03,000", "must end after"), ("soon", "times must")]
)
def test_a_bad_cue_names_its_line(fixed_voice, new, cause):
    with pytest.raises(InputError, match=f"line 7.*{cause}"):
        fixed_voice.plan(SRT.replace("00:00:05,800", new))


def test_youtube_s_rolling_captions_are_spoken_once(fixed_voice, caplog):
    speech = fixed_voice.speak(
        "WEBVTT\nKind: captions\n\n00:00.000 --> 00:02.000 align:start\n \n"
        "hello<00:01.000><c> there</c>\n\n00:02.000 --> 00:02.010\nhello there\n \n\n"
        "00:02.010 --> 00:04.000\nhello there\nmy<br>friend\n\n00:05.000 --> 00:09.000\n♪♪"
    )
    assert [word.text for word in speech.words] == ["hello", "there", "my", "friend"]
    assert (speech.duration, caplog.records) == (pytest.approx(9, abs=1e-3), [])


def srt(*cues):
    return "".join(f"00:00:{a:06.3f} --> 00:00:{b:06.3f}\n{text}\n\n" for a, b, text in cues)


@pytest.mark.parametrize(("speed", "is_reported"), [(1.1, False), (1.4, True), (1.9, True)])
def test_a_hurried_cue_is_reported_with_its_line(fixed_voice, caplog, speed, is_reported):
    words = fixed_voice.speak(LINE).words
    end = 5 + (words[-1].end - words[0].start) / speed
    speech = fixed_voice.speak(srt((1, 3, "Yes."), (5, end, LINE)))
    assert speech.words[-1].end <= end
    assert len(caplog.records) == is_reported
    assert ("line 4 ('We all know the long') is hurried to 1." in caplog.text) == is_reported


def test_a_sentence_over_several_cues_keeps_its_melody(fixed_voice, caplog):
    text = srt(
        (1, 2.5, "We all know"), (3, 4.5, "the long way around"), (4.5, 7, "the yellow barn.")
    )
    score, whole = fixed_voice.plan(text), fixed_voice.plan(LINE)
    for word, expected in zip(score.words, whole.words, strict=True):
        assert word.segments[:-1] == expected.segments[:-1]
    speech = fixed_voice.speak(score)
    assert [speech.words[i].start for i in (0, 3, 7)] == pytest.approx([1, 3, 4.5], abs=1e-3)
    np.testing.assert_array_equal(speech.samples, fixed_voice.speak(text).samples)
    assert not caplog.records


def test_an_overlapping_cue_starts_on_time_or_is_reported(fixed_voice, caplog):
    words = fixed_voice.speak(LINE).words
    start = round(1 + (words[-1].end - words[0].start) / 1.15, 3)
    speech = fixed_voice.speak(srt((1, 9, LINE), (start, 9, "Yes.")))
    assert (speech.words[-1].start, caplog.records) == (pytest.approx(start, abs=1e-3), [])
    speech = fixed_voice.speak(srt((1, 9, LINE), (1, 9, "Yes.")))
    assert len(speech.words) == 11
    assert "line 4 ('Yes.') starts" in caplog.text
