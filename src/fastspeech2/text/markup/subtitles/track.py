"""What the cues of a track say together: which repeat a line, and which share a sentence."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

from fastspeech2.text.annotations import Cue
from fastspeech2.text.markup.subtitles.entry import Entry, Line

MAX_TOUCHING_SECONDS = 0.02  # between two cues that follow each other without a gap
MAX_SENTENCE_GAP_SECONDS = 2.0  # between two cues of one sentence
STOP = r"[.?!。？！।][\"'”’»]?$"

Shown = Callable[[Line], str]  # gives the words of a line


def without_repeats(entries: list[Entry], shown: Shown) -> list[Entry]:
    """The cues that have text, without the text that is only displayed again."""
    kept: list[Entry] = []
    seen = set()
    for entry in _unrolled(entries, shown):
        words = _words(entry, shown)
        layer = entry.start, entry.character, words, entry.lines[0].text.count("<v")
        if layer in seen:  # as for an outline or a shadow
            continue
        seen.add(layer)
        last = kept[-1] if kept else None
        # Whisper can show a line once for each of its words, which it underlines.
        is_highlight = last and any("<u>" in line.text for line in last.lines + entry.lines)
        if last and is_highlight and _touch(last, entry) and words == _words(last, shown):
            kept[-1] = entry._replace(number=last.number, start=last.start)
        else:
            kept.append(entry)
    return kept


def cues(entries: list[Entry], shown: Shown, until: float) -> list[Cue]:
    """The time slot of each entry. `until` is where the track ends."""
    starts = sorted(entry.start for entry in entries)
    words = [_words(entry, shown) for entry in entries]
    has_stops = any(re.search(STOP, text) for text in words)
    found: list[Cue] = []
    for i, entry in enumerate(entries):
        after = bisect_right(starts, entry.start)
        following = starts[after] if after < len(starts) else until
        cue = Cue(entry.number, entry.start, entry.end, following, until, entry.number)
        is_near = i and found[-1].following == cue.start <= found[-1].end + MAX_SENTENCE_GAP_SECONDS
        if is_near and _may_go_on(words[i - 1], words[i], has_stops):
            cue = cue._replace(run=found[-1].run)
        found.append(cue)
    return found


def _may_go_on(before: str, after: str, has_stops: bool) -> bool:
    """Whether a sentence may run on into the next cue. Its punctuation can still end it."""
    is_aside = before[-1] in ")]♪♫" or after[0] in "([♪♫"
    return not is_aside and (has_stops or before[-1] == "," or not after[0].isupper())


def _unrolled(entries: list[Entry], shown: Shown) -> list[Entry]:
    """Leave out blank lines. YouTube's automatic captions also show each line again above the next.

    They time each word, or once converted, have a cue of no length between each two lines.
    """
    entries = [one._replace(lines=[*filter(shown, one.lines)]) for one in entries]
    entries = [one for one in entries if one.lines]
    repeats = [
        _touch(last, one)
        and shown(one.lines[0]) == shown(last.lines[-1])
        and "><c>" not in one.lines[0].text
        for last, one in pairwise(entries)
    ]
    is_rolling = any("><c>" in line.text for one in entries for line in one.lines) or any(
        is_repeat and one.end - one.start <= MAX_TOUCHING_SECONDS
        for one, is_repeat in zip(entries[1:], repeats, strict=True)
    )
    if not is_rolling:
        return entries
    pairs = zip(entries, [False, *repeats], strict=True)
    return [one._replace(lines=one.lines[n:]) for one, n in pairs if one.lines[n:]]


def _touch(first: Entry, second: Entry) -> bool:
    return first.start <= second.start <= first.end + MAX_TOUCHING_SECONDS


def _words(entry: Entry, shown: Shown) -> str:
    return " ".join(map(shown, entry.lines))
