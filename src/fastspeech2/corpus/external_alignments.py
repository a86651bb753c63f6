"""Another aligner's TextGrids: training on them, and measuring the built-in aligner by them."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.textgrid import AlignedWord, read_textgrid, words_of
from fastspeech2.errors import InputError
from fastspeech2.text.symbols import GAPS, PHONEMES, START

log = logging.getLogger(__name__)

UNKNOWN_PHONE = "SPN"  # MFA's one phone for a word that its dictionary lacks
MAX_OVERRUN_SECONDS = 0.05  # by which a TextGrid's speech may outlast its clip


class AlignmentPair(NamedTuple):
    """One clip's words from the built-in aligner (ours) and from a TextGrid (theirs)."""

    ours: list[AlignedWord]
    theirs: list[AlignedWord]
    matches: list[tuple[int, int]]  # indices of the words that both have


class Alignments:
    """A folder of `<clip>.TextGrid`, which may be in a folder for each speaker."""

    def __init__(self, folder: Path, encoding: str | None = None):
        self.folder, self._encoding = folder, encoding
        self._paths: dict[str, list[Path]] = {}
        for path in sorted(folder.rglob("*.[Tt][Ee][Xx][Tt][Gg][Rr][Ii][Dd]")):
            self._paths.setdefault(path.stem.casefold(), []).append(path)
        if not self._paths:
            raise InputError(f"there are no TextGrids in {folder}")

    def adopt(self, utterances: list[Utterance]) -> list[Utterance]:
        """Takes phones and times from the TextGrids. A clip without a usable one is unchanged."""
        adopted = {i: _adopt(utterances[i], pair) for i, pair in self._read(utterances)}
        return [adopted.get(i, utterance) for i, utterance in enumerate(utterances)]

    def differences(self, utterances: list[Utterance]) -> NDArray[np.float64]:
        """Seconds between phone onsets, over words with the same number of phones in both."""
        found = []
        for _, (ours, theirs, matches) in self._read(utterances):
            for a, b in ((ours[j].phones, theirs[k].phones) for j, k in matches):
                if len(a) == len(b) and b[0][2] != UNKNOWN_PHONE:
                    found += [x[0] - y[0] for x, y in zip(a, b, strict=True)]
        return np.array(found)

    def _read(self, utterances: list[Utterance]) -> Iterator[tuple[int, AlignmentPair]]:
        problems, spellings = [], _spellings(utterances)
        for i, utterance in enumerate(utterances):
            try:
                yield i, self._pair(utterance, spellings)
            except InputError as error:
                problems.append(f"the TextGrid of {utterance.clip.audio}: {error}")
        if len(problems) == len(utterances):
            raise InputError(f"none in {self.folder} can be used, such as {problems[0]}")
        for problem in problems:
            log.warning("not using %s", problem)

    def _pair(self, utterance: Utterance, spellings: dict[str, str]) -> AlignmentPair:
        clip = utterance.clip
        paths = self._paths.get(clip.name.casefold(), [])
        paths = [path for path in paths if path.parent.name == clip.speaker] or paths
        if len(paths) != 1:
            raise InputError("there are several" if paths else "there is none")
        theirs = [_respell(word, spellings) for word in read_textgrid(paths[0], self._encoding)]
        ours = words_of(utterance)
        matches = _matches(ours, theirs)
        unlisted = sum(word.phones[0][2] == UNKNOWN_PHONE for word in theirs)
        if not theirs or 2 * (len(matches) + unlisted) < len(ours):
            raise InputError("its words are not the transcript's")
        frames, phones = int(utterance.durations.sum()), sum(len(word.phones) for word in theirs)
        if theirs[-1].end > frames * utterance.frame + MAX_OVERRUN_SECONDS or phones > frames:
            raise InputError("it is longer than the clip")
        return AlignmentPair(ours, theirs, matches)


def _spellings(utterances: list[Utterance]) -> dict[str, str]:
    """The symbol for each label that a TextGrid may have, also in capitals."""
    used = {symbol for utterance in utterances for symbol in utterance.symbols} - {*GAPS}
    symbols = [UNKNOWN_PHONE, *(PHONEMES if used <= {*PHONEMES} else sorted(used))]
    return {symbol.upper(): symbol for symbol in symbols} | {symbol: symbol for symbol in symbols}


def _respell(word: AlignedWord, spellings: dict[str, str]) -> AlignedWord:
    phones = []
    for start, end, label in word.phones:
        if not (symbol := spellings.get(label) or spellings.get(label.upper())):
            kind = "ARPAbet with stress digits" if "AH0" in spellings else "a symbol of this corpus"
            raise InputError(f"{label!r} is not {kind}")
        phones.append((start, end, symbol))
    return word._replace(phones=phones)


def _matches(ours: list[AlignedWord], theirs: list[AlignedWord]) -> list[tuple[int, int]]:
    matcher = SequenceMatcher(None, [w.label for w in ours], [w.label for w in theirs], False)
    return [(i + n, j + n) for i, j, size in matcher.get_matching_blocks() for n in range(size)]


def _adopt(utterance: Utterance, pair: AlignmentPair) -> Utterance:
    """A TextGrid has no punctuation, so the kinds of gap come from the transcript."""
    ours, theirs, matches = pair
    gaps = {j: ours[i].gap for i, j in matches}
    words = [
        known
        for j, word in enumerate(theirs)
        for known in _with_known_phones(word._replace(gap=gaps.get(j, word.gap)), ours)
    ] or ours
    words[-1] = words[-1]._replace(gap=ours[-1].gap)
    symbols, starts = [START], [0.0]
    for word in words:
        symbols += [*(name for _, _, name in word.phones), word.gap]
        starts += [*(start for start, _, _ in word.phones), word.end]

    # Rounding the edges, not the lengths, keeps the sum exact. No phoneme may vanish, so the frame
    # that each must have is set aside first.
    total = int(utterance.durations.sum())
    needed = np.cumsum([0, *(symbol not in GAPS for symbol in symbols)])
    edges = np.array([*np.round(np.array(starts) / utterance.frame), total], np.int64)
    spare = np.maximum.accumulate(edges - needed).clip(0, total - needed[-1])
    return replace(utterance, symbols=symbols, durations=np.diff(spare + needed))


def _with_known_phones(word: AlignedWord, ours: list[AlignedWord]) -> list[AlignedWord]:
    """Replaces a word that MFA has no phones for with our words at that time, if any."""
    if all(name != UNKNOWN_PHONE for _, _, name in word.phones):
        return [word]
    inside = [one for one in ours if word.start <= (one.start + one.end) / 2 < word.end]

    def fit(time: float) -> float:
        return float(np.interp(time, [inside[0].start, inside[-1].end], [word.start, word.end]))

    return [one._replace(phones=[(fit(a), fit(b), n) for a, b, n in one.phones]) for one in inside]
