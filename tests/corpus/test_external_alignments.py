import random
from pathlib import Path

import numpy as np
import pytest

from fastspeech2 import InputError
from fastspeech2.audio.spectra import FRAME
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.external_alignments import Alignments
from fastspeech2.corpus.reader import Clip
from fastspeech2.corpus.textgrid import words_of
from fastspeech2.fileio import textgrid
from fastspeech2.text import read, symbols_of
from fastspeech2.text.symbols import GAPS

WORDS = [(10, 30, "Hi"), (40, 70, "<unk>"), (70, 90, "go")]
PHONES = [(10, 20, "HH"), (20, 30, "AY2"), (40, 70, "spn"), (70, 80, "G"), (80, 90, "OW1")]


def utterance(name="a", speaker="me"):
    """As our aligner might have left it, 100 frames long."""
    words = read("Hi, Bob go!")
    durations = np.array([8, 12, 12, 10, 5, 15, 10, 0, 9, 9, 10])
    return Utterance(Clip(name, speaker, Path(name), words), Path(), symbols_of(words), durations)


def write(path, words=WORDS, phones=PHONES, names=("words", "phones"), encoding="utf-8"):
    """Times are in frames."""
    tiers = [[(a * FRAME, b * FRAME, label) for a, b, label in tier] for tier in (words, phones)]
    lines = textgrid.lines({n: t.__iter__ for n, t in zip(names, tiers, strict=True)}, 2)
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(lines), encoding)


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"phones": sorted([*PHONES, (0, 10, "sil"), (30, 40, "sp"), (90, 100, "sp")])},
        {"names": ("me - words", "me - phones"), "encoding": "utf-16"},
        {"names": ("Word", "Phone"), "encoding": "utf-8-sig"},
        {"words": [*WORDS, (92, 99, "[noise]")], "phones": [*PHONES, (92, 99, "spn")]},
    ],
)
def test_their_phones_and_times_meet_our_punctuation(tmp_path, form):
    write(tmp_path / "A.textgrid", **form)
    (found,) = Alignments(tmp_path).adopt([utterance()])
    assert " ".join(found.symbols) == "^ HH AY2 , B AA1 B _ G OW1 !"
    assert found.durations.tolist() == [10, 10, 10, 10, 5, 15, 10, 0, 10, 10, 10]


@pytest.mark.parametrize("seed", range(30))
def test_durations_fill_the_clip_and_no_phoneme_vanishes(tmp_path, seed):
    rng = random.Random(seed)
    edges = np.cumsum([rng.choice([0.1, 0.1, 0.7, 30]) for _ in range(8)])
    edges *= rng.choice([25, 50, 103]) / edges[-1]
    phones = [(a, b, "T") for a, b in zip(edges, edges[1:], strict=False)]
    words = [(edges[0], edges[2], "hi"), (edges[2], edges[5], "bob"), (edges[5], edges[7], "go")]
    write(tmp_path / "a.TextGrid", words, phones)
    (found,) = Alignments(tmp_path).adopt([utterance()])
    assert (found.symbols.count("T"), found.durations.sum()) == (7, 100)
    assert all(n >= (s not in GAPS) for s, n in zip(found.symbols, found.durations, strict=True))


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"phones": [(10, 30, "aj"), *PHONES[2:]]}, "'aj' is not ARPAbet"),
        ({"words": [(10, 30, "other"), (70, 90, "words")]}, "not the transcript's"),
        ({"words": [*WORDS, (90, 150, "x")], "phones": [*PHONES, (90, 150, "T")]}, "longer"),
        ({"names": ("a", "b")}, "tiers"),
        (None, "not a TextGrid"),
    ],
)
def test_a_textgrid_that_cannot_be_used_is_named(tmp_path, caplog, form, cause):
    write(tmp_path / "me/a.TextGrid", **form or {})
    if form is None:
        (tmp_path / "me/a.TextGrid").write_text("hello", "utf-8")
    write(tmp_path / "you/a.TextGrid")
    alignments = Alignments(tmp_path)
    mine, yours = alignments.adopt([utterance(), utterance(speaker="you")])
    assert (words_of(mine), yours.durations[0]) == (words_of(utterance()), 10)
    assert cause in caplog.text
    with pytest.raises(InputError, match=cause):
        alignments.adopt([utterance()])


def test_differences_are_between_onsets(tmp_path):
    write(tmp_path / "a.TextGrid")
    frames = Alignments(tmp_path).differences([utterance()]) / FRAME
    assert frames == pytest.approx([-2, 0, 2, 1], abs=1e-3)


@pytest.mark.parametrize("text", ["Привет, мир!", "नमस्ते दुनिया", "Straße zwei"])
def test_other_languages_are_in_the_corpus_s_own_symbols(tmp_path, text):
    words = read(text, "characters")
    symbols = symbols_of(words)
    ours = Utterance(Clip("a", "me", Path("a"), words), Path(), symbols, np.full(len(symbols), 5))
    moved = [
        (word.label, [(a / FRAME + 1, b / FRAME + 1, name) for a, b, name in word.phones])
        for word in words_of(ours)
    ]
    tier = [(phones[0][0], phones[-1][1], label) for label, phones in moved]
    write(tmp_path / "a.TextGrid", tier, [phone for _, phones in moved for phone in phones])
    (found,) = Alignments(tmp_path).adopt([ours])
    assert found.symbols == symbols
    assert found.durations.tolist() == [6, *[5] * (len(symbols) - 2), 4]
    write(tmp_path / "a.TextGrid")
    with pytest.raises(InputError, match="'HH' is not a symbol of this corpus"):
        Alignments(tmp_path).adopt([ours])
