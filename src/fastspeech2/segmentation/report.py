"""What the user is told of a cut: how much is left out, and what to do if too little is kept."""

from collections import defaultdict
from pathlib import Path

from fastspeech2.corpus.layouts.folders import LEFT_OUT
from fastspeech2.corpus.skipped import printable
from fastspeech2.segmentation import DEFAULT_RECOGNISER
from fastspeech2.segmentation.selection import (
    MIN_PERSON_SECONDS,
    MUSIC,
    OTHER_PEOPLE,
    UNKNOWN,
    UNSURE,
    Segment,
    seconds_of,
)

MIN_SPEECH_SECONDS = 8
RECORD_MORE = (
    f"a voice needs {MIN_SPEECH_SECONDS} seconds: record 15 seconds or more, and a minute is better"
)
CONSENT = "Use only your own voice, or one whose owner has given you permission to copy it."
MAX_NAMED_PEOPLE = 4
TABLE, TIMES = "metadata.csv", "times.txt"


def length(seconds: float) -> str:
    return f"{seconds:.1f} seconds" if seconds < 120 else f"{seconds / 60:.1f} minutes"


def clock(seconds: float) -> str:
    tenths = int(10 * seconds)
    return f"{tenths // 36000}:{tenths // 600 % 60:02}:{tenths % 600 / 10:04.1f}"


def reason_of(segment: Segment) -> str:
    """Why the leader's corpus lacks it, if it does."""
    return OTHER_PEOPLE if (segment.person or 0) > 1 else segment.reason


def kept_seconds(segments: list[Segment]) -> float:
    return seconds_of(one for one in segments if not reason_of(one))


def summary(segments: list[Segment], seconds: float, folder: Path) -> str:
    clips, lost = sum(not reason_of(one) for one in segments), _lost(segments)
    kept = f"{length(kept_seconds(segments))} in {clips} clip{'s' * (clips != 1)}"
    lines = [f"Of {length(seconds)}, kept {kept}." + " Only pauses are left out." * (not lost)]
    if lost:
        lines += [f"Left out, as {folder / LEFT_OUT / TIMES} lists:"]
        lines += [f"  {length(lost[x])}: {x}" for x in sorted(lost, key=lambda x: -lost[x])]
    if clips:
        lines += [f"You can correct the words in {folder / TABLE}, and the next run will use them."]
    return "\n".join([*lines, CONSENT])


def found_transcripts(paths: list[Path]) -> str:
    names = printable(str(paths[0])) + f" and {len(paths) - 1} more" * (len(paths) > 1)
    return f"The words are taken from {names}. For Whisper's, add --recogniser {DEFAULT_RECOGNISER}"


def silent(name: Path) -> str:
    return f"{name} is silent, or only a steady noise: check the microphone, and record again"


def too_short(name: Path, seconds: float) -> str:
    return f"{name} has at most {int(10 * seconds) / 10} seconds of speech, and {RECORD_MORE}"


def too_little(name: Path, segments: list[Segment], language: str, has_transcript: bool) -> str:
    """Gives the remedy for whatever cost the most speech."""
    kept, lost = kept_seconds(segments), _lost(segments)
    if kept and seconds_of(segments) < MIN_SPEECH_SECONDS:
        return too_short(name, seconds_of(segments))
    words = "that the transcript is of this recording" if has_transcript else "that it is speech"
    remedy = f"check {words}, and that --language {language} is right"
    remedies = {
        MUSIC: "music or noise covers the rest, so record speech alone, in a quiet room",
        UNSURE: remedy + ", or give a --transcript" * (not has_transcript),
        UNKNOWN: remedy,
    }
    cause = max(lost, key=lambda reason: lost[reason], default=MUSIC)
    advice = remedies.get(cause, "record more of one person alone")
    return (
        f"{name} has {int(10 * kept) / 10:g} seconds of speech that can be used, and a voice needs "
        f"{MIN_SPEECH_SECONDS}: {advice}"
    )


def no_leader(name: Path, segments: list[Segment], shares: list[float], example: Path) -> str:
    people = []
    for person, share in enumerate(shares, 1):
        if share >= MIN_PERSON_SECONDS:
            first = next(one for one in segments if one.person == person)
            where = f" of {first.source.name}" * (first.source != name)
            people.append(f"speaker-{person}, {length(share)}, from {clock(first.start)}{where}")
    named = "; ".join(people[:MAX_NAMED_PEOPLE]) + "; …" * (len(people) > MAX_NAMED_PEOPLE)
    return printable(
        f"{len(people)} people speak in {name}, and none leads ({named}): listen to each one's "
        f"clips, and train on the folder that is yours, such as {example}"
    )


def _lost(segments: list[Segment]) -> dict[str, float]:
    lost = defaultdict[str, float](float)
    for one in segments:
        if reason := reason_of(one):
            lost[reason] += one.seconds
    return lost
