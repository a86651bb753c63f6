"""Cutting a passage at its pauses into pieces of about a sentence, each with its doubt."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from fastspeech2.alignment.features import AlignerFeatures, Mask
from fastspeech2.audio.spectra import FRAME
from fastspeech2.segmentation.follower import Placement
from fastspeech2.segmentation.script import Script
from fastspeech2.text.symbols import ENDINGS, SPACE

T = TypeVar("T")

MIN_PAUSE_SECONDS = 0.06  # at which a cut can be made
LONG_PAUSE_SECONDS = 0.55  # at which a sentence is cut, since another person may take over there
MAX_PAUSE_SECONDS = 1.2  # within a piece
MIN_PART_SECONDS = 1.0  # of a sentence that is cut
USUAL_MAX_SECONDS = 10  # a longer piece is cut if it has any pause
MARGIN_SECONDS = 0.25  # of the pause at each end
MIN_SYLLABLE_SECONDS = 0.07  # of voice, for an unknown sound to be more than a breath or a click

# Each of these limits gives a doubt of 1.
MAX_UNKNOWN_SECONDS = 0.12  # of voice that fits no word
MAX_MEAN_LOSS = 2.6
ACCEPTED_FRAME_LOSS, MAX_EXCESS_LOSS = 4.0, 75.0  # over the worst stretch
MIN_MEAN_CONFIDENCE, MIN_CONFIDENCE = -0.8, -3.0  # the recogniser's log probabilities of words

MIN_CHAIN_SECONDS = 4.5  # of pieces that follow the script, for that not to be chance
MIN_SENTENCE_SECONDS = 1.5  # the same, if they are whole sentences
MIN_CHAIN_SHARE = 0.7  # of a short recording, which is enough too
CHANCE_DOUBT = 3.0
JUMPS_DOUBT_FACTOR = 1.8  # where the search jumps often, as it does in a wrong text


class Phrase(NamedTuple):
    """The frames between two pauses, and the words in them."""

    start: int
    end: int
    words: range


@dataclass(frozen=True)
class Piece:
    frames: slice  # with its margins
    words: range  # of the script: none if what is said is not there
    text: str
    doubt: float  # above 1, the text may well be wrong


def cut_pieces(found: Placement, features: AlignerFeatures, script: Script) -> list[Piece]:
    is_voice = _unknown_voice(found, features)
    sentences = _grouped(_phrases(found, is_voice), lambda a, b: _goes_on(a, b, script))
    groups = [part for group in sentences for part in _shortened(group, script)]
    edges = [(group[0].start, group[-1].end) for group in groups]
    middles = [0, *((a[1] + b[0]) // 2 for a, b in pairwise(edges)), len(found.words)]
    pieces, margin = [], round(MARGIN_SECONDS / FRAME)
    for i, (group, (start, end)) in enumerate(zip(groups, edges, strict=True)):
        frames = slice(max(start - margin, middles[i]), min(end + margin, middles[i + 1]))
        words = range(group[0].words.start, group[-1].words.stop)
        doubt = _doubt(found, is_voice, frames, words, script) if words else np.inf
        said = sorted({*words}.intersection(found.words[frames].tolist()))
        pieces.append(Piece(frames, words, _text(said, script), doubt))
    return [*_doubting_chance(pieces, script)]


def _doubting_chance(pieces: list[Piece], script: Script) -> Iterator[Piece]:
    """A few words fit somewhere in any speech, so they need neighbours that bear them out."""

    def is_enough(chain: list[Piece]) -> bool:
        first, last = chain[0].words.start, chain[-1].words.stop - 1
        is_whole = script.starts_sentence(first) and last >= 0 and script.words[last].gap in ENDINGS
        needed = MIN_SENTENCE_SECONDS if is_whole else MIN_CHAIN_SECONDS
        return _seconds(chain) >= min(needed, MIN_CHAIN_SHARE * _seconds(pieces))

    for chain in _grouped(pieces, lambda a, b: _bears_out(a, b, script)):
        for one in chain:
            least = 0 if is_enough(chain) or is_enough([one]) else CHANCE_DOUBT
            yield replace(one, doubt=max(one.doubt, least))


def _bears_out(before: Piece, after: Piece, script: Script) -> bool:
    is_next = bool(script.leads_to(before.words.stop, after.words.start))
    return is_next and max(before.doubt, after.doubt) < CHANCE_DOUBT / 2


def _seconds(pieces: list[Piece]) -> float:
    return FRAME * sum(one.frames.stop - one.frames.start for one in pieces)


def _unknown_voice(found: Placement, features: AlignerFeatures) -> Mask:
    """[frames]: the syllables, or notes, that fit no word."""
    is_voice = found.is_unknown & features.loud_voice()
    for start, end in _spans(is_voice):
        is_voice[start:end] = (end - start) * FRAME >= MIN_SYLLABLE_SECONDS
    return is_voice


def _phrases(found: Placement, is_voice: Mask) -> Iterator[Phrase]:
    is_sound = (found.words >= 0) | is_voice
    for start, end in _spans(found.is_unknown):  # with the consonants around a syllable
        is_sound[start:end] |= is_voice[start:end].any()
    for start, end in _spans(~is_sound):
        before, after = found.words[max(start - 1, 0)], found.words[min(end, len(is_sound) - 1)]
        is_inside = start > 0 and end < len(is_sound)
        is_short = (end - start) * FRAME < MIN_PAUSE_SECONDS
        is_sound[start:end] = is_inside and (is_short or before == after >= 0)  # as in "$38"
    for start, end in _spans(is_sound):
        said = (words := found.words[start:end])[words >= 0]
        has_jump = said.size and np.ptp(found.runs[start:end][words >= 0])
        is_known = 2 * len(said) > end - start and not has_jump
        yield Phrase(start, end, range(said[0], said[-1] + 1) if is_known else range(0))


def _grouped(items: Iterable[T], belong_together: Callable[[T, T], bool]) -> list[list[T]]:
    groups: list[list[T]] = []
    for item in items:
        if groups and belong_together(groups[-1][-1], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def _goes_on(before: Phrase, after: Phrase, script: Script) -> bool:
    """Whether they are of one sentence, or both have no words."""
    if (after.start - before.end) * FRAME > MAX_PAUSE_SECONDS:
        return False
    if not before.words or not after.words:
        return not before.words and not after.words
    is_next = bool(script.leads_to(before.words.stop, after.words.start))
    return is_next and script.words[before.words[-1]].gap not in ENDINGS


def _shortened(group: list[Phrase], script: Script) -> list[list[Phrase]]:
    """Cuts at the longest pause, again and again. One with punctuation counts double."""
    start, end = group[0].start, group[-1].end
    pauses = {}
    for i, (before, after) in enumerate(pairwise(group), 1):
        if min(before.end - start, end - after.start) * FRAME >= MIN_PART_SECONDS:
            is_marked = bool(before.words) and script.words[before.words[-1]].gap != SPACE
            pauses[i] = (after.start - before.end) * FRAME, is_marked
    if (end - start) * FRAME <= USUAL_MAX_SECONDS:
        pauses = {i: pause for i, pause in pauses.items() if pause[0] >= LONG_PAUSE_SECONDS}
    if not pauses:
        return [group]
    cut = max(pauses, key=lambda i: pauses[i][0] * (1 + pauses[i][1]))
    return _shortened(group[:cut], script) + _shortened(group[cut:], script)


def _doubt(found: Placement, is_voice: Mask, frames: slice, words: range, script: Script) -> float:
    is_word = found.words[frames] >= 0
    losses = found.losses[frames][is_word]
    excess = np.r_[0, np.cumsum(losses - ACCEPTED_FRAME_LOSS)]
    doubts = [
        is_voice[frames].sum() * FRAME / MAX_UNKNOWN_SECONDS,
        (losses.mean() / MAX_MEAN_LOSS) ** 3,  # it varies little
        (excess - np.minimum.accumulate(excess)).max() / MAX_EXCESS_LOSS,
    ]
    if script.confidences:
        own = script.confidences[words.start : words.stop]
        doubts += [np.mean(own) / MIN_MEAN_CONFIDENCE, min(own) / MIN_CONFIDENCE]
    is_among_jumps = found.runs[-1] > 1 and not found.in_long_runs()[frames].any()
    return float(max(doubts)) * (JUMPS_DOUBT_FACTOR if is_among_jumps else 1)


def _text(places: list[int], script: Script) -> str:
    """A part of a sentence ends with a comma, or else it would be read as a whole one."""
    own = [script.words[place] for place in places]
    parts = [x.caption + " " * (x.after.ends and not x.caption.endswith(" ")) for x in own]
    return "".join(parts).strip() + "," * (bool(own) and own[-1].gap == SPACE)


def _spans(mask: Mask) -> list[list[int]]:
    """The start and end of each stretch that is true."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()
