import copy
import json
import random
from pathlib import Path

import fixed
import numpy as np
import pytest
from measures import cut, level, semitones, shift, silence_after

from fastspeech2 import InputError, Score
from fastspeech2.audio import files
from fastspeech2.audio.spectra import FRAME
from fastspeech2.cli import main
from fastspeech2.score.timing import contours, time_sentence

LINE = "We all know the long way around the yellow barn."
TEXT = f"{LINE} It costs $38.50, or so they say!"
VOICE = ["--voice", str(fixed.VOICE)]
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


@pytest.mark.parametrize("factor", [0.5, 1.5])
def test_pitch_range_leaves_the_pitch_and_the_energy(fixed_voice, factor):
    plain, edited = (fixed_voice.speak(LINE, pitch_range=x).samples for x in (1, factor))
    a, b = semitones(plain), semitones(edited)
    a, b = (x[np.isfinite(a + b)] for x in (a, b))
    assert np.std(b) / np.std(a) == pytest.approx(factor, rel=0.1)
    assert np.median(b) == pytest.approx(np.median(a), abs=0.3)
    assert (len(edited), level(edited)) == (len(plain), pytest.approx(level(plain), abs=0.5))


def test_a_hurried_contour_is_as_smooth_as_a_planned_one(fixed_voice):
    def steps(speed):
        (sentence,) = fixed_voice.plan(LINE, speed=speed).sentences
        _, energy = contours(sentence, time_sentence(sentence, None).durations)
        return np.mean(np.diff(energy) ** 2)

    assert steps(1.5) < 1.3 * steps(1)  # merely squeezed, it would be twice as rough


def test_smoothing_leaves_short_pauses_and_quiet_words_quiet(fixed_voice):
    score = fixed_voice.plan(LINE)
    score.words[1].pause = 0.05
    speech = fixed_voice.speak(score)
    start = round(speech.words[1].end * speech.sample_rate)
    assert level(speech.samples[start : start + 1200]) < -55

    score = fixed_voice.plan(LINE, speed=1.5)
    loud = level(cut(speech := fixed_voice.speak(score), speech.words[4]))
    score.words[4].adjust(energy=-40)
    assert level(cut(speech := fixed_voice.speak(score), speech.words[4])) < loud - 28


def test_one_phoneme_can_be_directed(fixed_voice):
    score = fixed_voice.plan(LINE)
    score.words[4].segments[1].adjust(speed=0.5)
    plain = fixed_voice.speak(score)
    score.words[4].segments[1].adjust(pitch=4, energy=-6)
    edited = fixed_voice.speak(score)
    start, end = edited.words[4].phoneme_times[1]
    first, last = fixed_voice.speak(LINE).words[4].phoneme_times[1]
    assert end - start == pytest.approx(2 * (last - first), abs=FRAME)
    a, b = (s.samples[int(start * 24_000) : int(end * 24_000)] for s in (plain, edited))
    assert shift(a, b) == pytest.approx(4, abs=0.3)
    assert level(b) - level(a) == pytest.approx(-6, abs=1)


@pytest.mark.parametrize(
    ("text", "edit"), [("quickly", {"speed": 2}), ("think", {"pitch": 7})], ids=str
)
def test_a_word_with_one_short_vowel_keeps_its_level(fixed_voice, text, edit):
    lines = (Path(__file__).parents[2] / "benchmarks/everyday.txt").read_text().splitlines()
    for score in (fixed_voice.plan(line) for line in lines if text in line):
        i = [word.text for word in score.words].index(text)
        plain = fixed_voice.speak(score)
        score.words[i].adjust(**edit)
        edited = fixed_voice.speak(score)
        assert level(cut(edited, edited.words[i])) == pytest.approx(
            level(cut(plain, plain.words[i])), abs=1
        )


def test_emphasis_is_longer_higher_and_louder(fixed_voice):
    found = []
    for strength in (-1, 0, 1, 2):
        score = fixed_voice.plan(LINE)
        score.words[8].emphasize(strength)
        speech = fixed_voice.speak(score)
        sound = cut(speech, speech.words[8])
        found.append((len(sound), np.nanmedian(semitones(sound)), level(sound)))
    assert (np.diff(found, axis=0) > [500, 1, 0.8]).all()


@pytest.mark.parametrize("seconds", [0, 0.013, 0.4, 5])
@pytest.mark.parametrize("index", [2, 9])
def test_pauses_are_exact(fixed_voice, index, seconds):
    score = fixed_voice.plan(TEXT)
    score.words[index].pause = seconds
    speech = fixed_voice.speak(score, speed=1.3)
    assert silence_after(speech, index) == pytest.approx(seconds, abs=2e-4)
    start = int(speech.words[index].end * speech.sample_rate)
    assert (
        seconds < 0.1 or level(speech.samples[start + 500 :][: int(seconds * 24_000) - 1000]) < -60
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_score_is_the_same_through_json(fixed_voice, seed):
    rng = random.Random(seed)
    options = {"speed": rng.uniform(0.5, 2), "pitch": rng.uniform(-5, 7), "variation": seed % 2}
    score = fixed_voice.plan(TEXT, pitch_range=1.3, energy=-1.234, **options)
    again = Score.from_json(score.to_json())
    expected = fixed_voice.speak(TEXT, pitch_range=1.3, energy=-1.234, **options)
    np.testing.assert_array_equal(fixed_voice.speak(again).samples, expected.samples)
    assert fixed_voice.speak(again).words == expected.words
    assert again.to_json() == score.to_json()


def test_a_stored_score_of_format_1_still_speaks(voice):
    """It names a bundled speaker, so that name must stay."""
    score = Score.load(Path(__file__).parents[1] / "data" / "score-1.json")
    speech = voice.speak(score)
    assert [word.text for word in speech.words] == ["Hi", "you", "Go"]
    assert (speech.words[0].start, silence_after(speech, 0)) == pytest.approx((0.5, 0.2), abs=1e-3)
    assert speech.marks == [("here", speech.words[1].start)]


def test_an_edited_score_is_spoken_by_the_command(fixed_voice, tmp_path, capsys):
    assert main(["plan", LINE, *VOICE, "--plot", str(tmp_path / "a.png")]) == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    data = json.loads(capsys.readouterr().out)
    data["sentences"][0]["words"][4]["segments"][1] |= {"pitch": [300], "duration": 0.4}
    (tmp_path / "a.json").write_text(json.dumps(data), "utf-16")
    assert (
        main(["say", *VOICE, "--score", str(tmp_path / "a.json"), "-o", str(tmp_path / "a.wav")])
        == 0
    )
    at = int(fixed_voice.speak(LINE).words[4].phoneme_times[1][0] / FRAME)
    heard = semitones(files.read(tmp_path / "a.wav", 60))[at + 3 : at + 35]
    assert heard == pytest.approx(12 * np.log2(300), abs=0.3)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "upgrade"),
        ('"format": 1', '"format" 1', "line 2 column"),
        ('"pause"', '"pauze"', "sentences[0].words[0].pauze: unexpected key"),
        ('"pause": null', '"pause": "long"', "words[0].pause: input should be a valid number"),
        ('"pause": null', '"pause": NaN', "finite"),
        ('"pause": null', '"pause": -1', "negative"),
        ('"HH"', '"H"', "'H' is not a phoneme"),
        ('"."', '"T"', "end with a gap"),
        ('"speaker": null', '"speaker": "bob"', "no speaker 'bob'"),
        ("sentences", "lines", "not a score"),
    ],
)
def test_a_bad_score_file_names_the_cause(fixed_voice, fails, tmp_path, old, new, cause):
    (tmp_path / "a.json").write_text(fixed_voice.plan("Hi.").to_json().replace(old, new))
    assert cause in fails("say", *VOICE, "--score", tmp_path / "a.json", "-o", tmp_path / "a.wav")


def test_variation_is_repeatable_and_seeds_differ(fixed_voice):
    a, b = (fixed_voice.speak(TEXT, variation=1, seed=seed) for seed in (1, 2))
    streamed = np.hstack([c.samples for c in fixed_voice.stream(iter(TEXT), variation=1, seed=1)])
    np.testing.assert_array_equal(a.samples, streamed)
    heights = [[np.nanmedian(semitones(cut(s, word))) for word in s.words] for s in (a, b)]
    assert 1 < np.sqrt(np.nanmean(np.diff(heights, axis=0) ** 2)) < 3
    assert a.duration == pytest.approx(b.duration, rel=0.15)


def test_like_copies_timing_melody_and_stress(fixed_voice, tmp_path):
    score = fixed_voice.plan(TEXT, speaker="bass", speed=0.9)
    score.words[2].adjust(pitch=4, speed=0.6)
    score.words[8].adjust(energy=-8)
    score.words[5].pause, score.sentences[0].delay = 0.6, 1.0
    fixed_voice.speak(score, sample_rate=44_100).save(tmp_path / "take.flac")
    take, plain = fixed_voice.speak(score), fixed_voice.speak(TEXT)
    copied = fixed_voice.speak(TEXT, like=tmp_path / "take.flac")

    assert copied.duration == pytest.approx(take.duration, abs=FRAME)
    assert (
        np.mean([abs(a.start - b.start) for a, b in zip(copied.words, take.words, strict=True)])
        < 0.03
    )
    a, b = semitones(take.samples), semitones(copied.samples)[: len(take.samples) // 256]
    both = np.isfinite(a[: len(b)] + b)
    assert np.corrcoef(a[: len(b)][both], b[both])[0, 1] > 0.9
    assert np.nanmedian(b) == pytest.approx(np.nanmedian(semitones(plain.samples)), abs=1.5)
    usual = fixed.voice_file().speakers[0].pitch
    assert np.nanmedian(b) == pytest.approx(12 * np.log2(usual), abs=1)
    assert level(cut(copied, copied.words[8])) < level(cut(plain, plain.words[8])) - 4
    with pytest.raises(InputError, match="does not seem to say this"):
        fixed_voice.speak(
            "Something else is said in this other sentence here.", like=tmp_path / "take.flac"
        )


def test_like_on_real_speech(fixed_voice, ljspeech):
    correlations = []
    for row in (ljspeech / "metadata.csv").read_text().splitlines()[:8]:
        name, *_, text = row.split("|")
        path = next((ljspeech / "wavs").glob(f"{name}.*"))
        a, b = (
            semitones(files.read(path, 60)),
            semitones(fixed_voice.speak(text, like=path).samples),
        )
        both = np.isfinite(a + b[: len(a)])
        correlations.append(np.corrcoef(a[both], b[: len(a)][both])[0, 1])
    assert np.mean(correlations) > 0.9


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


def test_youtube_s_rolling_captions_are_spoken_once(fixed_voice, caplog):
    speech = fixed_voice.speak(
        "WEBVTT\nKind: captions\n\n00:00.000 --> 00:02.000 align:start\n \n"
        "hello<00:01.000><c> there</c>\n\n00:02.000 --> 00:02.010\nhello there\n \n\n"
        "00:02.010 --> 00:04.000\nhello there\nmy<br>friend\n\n00:05.000 --> 00:09.000\n♪♪"
    )
    assert [word.text for word in speech.words] == ["hello", "there", "my", "friend"]
    assert (speech.duration, caplog.records) == (pytest.approx(9, abs=1e-3), [])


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
