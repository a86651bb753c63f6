"""Which segments of the recordings the voice should learn from, and why the others are left out."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fastspeech2.segmentation.background import MIN_SPEECH_DB, least_clarity
from fastspeech2.segmentation.speakers import Excerpt, people_of

OTHER_PEOPLE = "other people"
MUSIC = "music or noise"
UNSURE = "unsure of the words"
UNKNOWN = "no words found"
RETAKEN = "said again later"

MIN_SEGMENT_SECONDS = 0.3  # a shorter sound is passed over, like a pause
MIN_LEAD_SHARE, MIN_LEAD_RATIO = 0.5, 1.5  # of all the speech, and to the next person's
MIN_PERSON_SECONDS = 3  # with less, someone does not contest the lead
MAX_RETAKE_SECONDS = 45  # after which the same words are a new reading, and mend no slip
SCARCE_SECONDS = 15  # with less sure speech, a small error costs less than a lost sentence
MAX_SCARCE_DOUBT = 2.5
MAX_SCARCE_RECORDING_SECONDS = 60


@dataclass
class Segment:
    source: Path
    start: float  # seconds
    seconds: float
    text: str  # empty if what is said is not known
    doubt: float
    transcript_words: range  # their places, if the text is from a transcript
    clarity: float  # dB
    excerpts: list[Excerpt]
    audio: Path | None = None
    person: int | None = None  # from 1, by who speaks most; None if it has several, or no voice
    reason: str = ""  # for which it is left out


def select(segments: list[Segment]) -> list[float]:
    """Sets each one's person and reason. Returns each person's seconds of known words."""
    for one in segments:
        if not one.excerpts or (not one.text and one.clarity < MIN_SPEECH_DB):
            one.reason = MUSIC
    _mark_backgrounds(segments)
    shares = _number_people([one for one in segments if not one.reason])
    for person in range(1, len(shares) + 1):
        _mark_unsure([one for one in segments if one.person == person])
    for one in segments:
        if not one.reason and not one.person:
            one.reason = OTHER_PEOPLE
    return shares


def has_leader(shares: list[float]) -> bool:
    first, *others = shares or [0]
    if not (others := [one for one in others if one >= MIN_PERSON_SECONDS]):
        return True
    return first >= MIN_LEAD_RATIO * others[0] and first >= MIN_LEAD_SHARE * (first + sum(others))


def is_mostly_by_leader(segments: list[Segment]) -> bool:
    """Whether the person who leads in all the recordings also says most of these segments."""
    spoken = [one for one in segments if one.person and not one.reason]
    return 2 * seconds_of(one for one in spoken if one.person == 1) >= seconds_of(spoken)


def seconds_of(segments: Iterable[Segment]) -> float:
    return sum(one.seconds for one in segments)


def _mark_backgrounds(segments: list[Segment]) -> None:
    spoken = defaultdict(list)
    for one in segments:
        if one.text:
            spoken[one.source].append(one.clarity)
    limits = {source: least_clarity(clarities) for source, clarities in spoken.items()}
    for one in segments:
        if one.clarity < limits.get(one.source, 0):
            one.reason = MUSIC


def _number_people(segments: list[Segment]) -> list[float]:
    labels = iter(people_of([excerpt for one in segments for excerpt in one.excerpts]))
    people: dict[int, list[Segment]] = defaultdict(list)
    for one in segments:
        if len(heard := {next(labels) for _ in one.excerpts}) == 1:
            people[heard.pop()].append(one)

    def share(own: list[Segment]) -> tuple[float, float]:
        return seconds_of(one for one in own if one.doubt <= MAX_SCARCE_DOUBT), seconds_of(own)

    ranked = sorted(people.values(), key=share, reverse=True)
    for person, own in enumerate(ranked, 1):
        for one in own:
            one.person = person
    return [share(own)[0] for own in ranked]


def _mark_unsure(segments: list[Segment]) -> None:
    """For one person's segments, in order. Of several takes, the last sure one is kept."""
    said: dict[tuple[Path, int], float] = {}  # when each word is next said
    for one in reversed(segments):
        words = [(one.source, place) for place in one.transcript_words]
        again = sum(said.get(word, math.inf) < one.start + MAX_RETAKE_SECONDS for word in words)
        if 2 * again > len(words):
            one.reason = RETAKEN
        if one.doubt <= 1:
            said |= dict.fromkeys(words, one.start)
    # If much was said and little is sure, the text is wrong, and doubtful clips fit it by chance.
    kept, scarce = 0.0, SCARCE_SECONDS * (seconds_of(segments) < MAX_SCARCE_RECORDING_SECONDS)
    for one in sorted((x for x in segments if not x.reason), key=lambda x: x.doubt):
        if one.doubt <= (MAX_SCARCE_DOUBT if kept < scarce else 1):
            kept += one.seconds
        else:
            one.reason = UNSURE if one.text else UNKNOWN
