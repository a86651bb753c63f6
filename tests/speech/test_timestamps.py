"""Timestamps as JSON, TextGrids and captions."""

import json
import random

import numpy as np
import pytest
import soundfile
from praatio import textgrid

from fastspeech2 import InputError
from fastspeech2.cli import main

TEXT = '# “Café” prices\n\nIt costs **$38**, if a<b & c --> d. Say "hi"!'


def say(*arguments):
    assert main(["say", *map(str, arguments)]) == 0


def test_json_timestamps(voice, tmp_path):
    say(TEXT, "-o", tmp_path / "a.wav", "--timestamps", tmp_path / "a.json")
    data, speech = json.loads((tmp_path / "a.json").read_bytes()), voice.speak(TEXT)
    assert data["duration"] == pytest.approx(soundfile.info(tmp_path / "a.wav").duration, abs=1e-5)
    for entry, word in zip(data["words"], speech.words, strict=True):
        assert TEXT[slice(*entry["span"])] == entry["text"] == word.text
        assert [phoneme["symbol"] for phoneme in entry["phonemes"]] == word.phonemes
        assert entry["phonemes"][0]["start"] == entry["start"] == word.start
        assert entry["phonemes"][-1]["end"] == entry["end"] == word.end


def test_textgrid_timestamps(fixed_voice, tmp_path):
    speech = fixed_voice.speak(TEXT + " 5'10\"")
    speech.save_timestamps(tmp_path / "a.TextGrid")
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), includeEmptyIntervals=False)
    assert [tuple(e) for e in grid.getTier("words").entries] == [
        (word.start, word.end, word.text) for word in speech.words
    ]
    phones = [entry.label for entry in grid.getTier("phones").entries]
    assert phones == [phoneme for word in speech.words for phoneme in word.phonemes]


@pytest.mark.parametrize(
    ("name", "middle"),
    [("a.srt", "if a<\u2060b & c --\u2060> d."), ("a.vtt", "if a&lt;b &amp; c --&gt; d.")],
)
def test_captions_keep_punctuation_and_can_be_spoken_again(fixed_voice, tmp_path, name, middle):
    speech = fixed_voice.speak(TEXT)
    speech.save_timestamps(tmp_path / name)
    captions = (tmp_path / name).read_text("utf-8")
    texts = [block.splitlines()[-1] for block in captions.split("\n\n") if " --> " in block]
    assert texts == ["“Café” prices", f"It costs $38, {middle}", 'Say "hi"!']
    again = fixed_voice.speak(captions)
    assert [word.spoken for word in again.words] == [word.spoken for word in speech.words]
    assert again.words[2].start == pytest.approx(speech.words[2].start, abs=2e-3)


def test_long_sentences_give_short_captions(fixed_voice, tmp_path):
    text = "over the hill and far away, " * 12 + "we went."
    fixed_voice.speak(text).save_timestamps(tmp_path / "a.srt")
    blocks = [
        block.splitlines()[2:] for block in (tmp_path / "a.srt").read_text("utf-8").split("\n\n")
    ]
    assert all(len(lines) <= 2 and all(len(line) <= 42 for line in lines) for lines in blocks)
    assert " ".join(line for lines in blocks for line in lines) == text


@pytest.mark.parametrize("seed", range(60))
def test_any_string_gives_timed_speech_or_a_clear_error(fixed_voice, seed):
    rng = random.Random(seed)
    pools = [(32, 127), (32, 127), (97, 123), (32, 33), (0, 0x370), (0x2000, 0x3400), (0, 0x110000)]
    text = "".join(chr(rng.randrange(*rng.choice(pools))) for _ in range(rng.randrange(60)))
    try:
        speech = fixed_voice.speak(text, unreadable="skip" if seed % 4 else "error")
    except InputError as error:
        assert "cannot read" in str(error) or "nothing to say" in str(error)  # noqa: PT017
        return
    spans = [word.span for word in speech.words]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    times = [time for word in speech.words for pair in word.phoneme_times for time in pair]
    assert [0, *times, speech.duration] == sorted([0, *times, speech.duration])
    assert np.abs(speech.samples).max() < 1
