"""What `check` and `train` tell of a corpus."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from fastspeech2.audio.bandwidth import widest_usual
from fastspeech2.corpus import features
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.sample_rates import describe_low_rate
from fastspeech2.corpus.skipped import SkippedClip, describe_skipped, printable

LOW_RATES_HEADING = "Used, but of a low sample rate, which makes a voice duller:"


@dataclass(frozen=True)
class Profile:
    """One speaker's usable clips."""

    name: str
    clips: int
    seconds: float
    pitch: tuple[float, float, float]  # Hz: the median, and the 5th and 95th percentiles
    band: float  # Hz
    folders: list[str]  # that the audio lies in
    low_rates: dict[str, str]  # what is wrong, by the file

    def __str__(self) -> str:
        median, low, high = self.pitch
        size = f"{self.clips} clip{'s' * (self.clips != 1)}, {self.seconds / 60:.1f} minutes"
        pitch = f"pitch {median:.0f} Hz ({low:.0f} to {high:.0f})"
        line = f"{self.name}: {size}, {pitch}, sound up to {self.band:.0f} Hz"
        if len(self.folders) > 1:
            some = ", ".join(self.folders[:3]) + ", …" * (len(self.folders) > 3)
            line += f". The folders {some} are taken as one speaker: a speaker column parts them"
        return printable(line)


def profiles(utterances: list[Utterance]) -> list[Profile]:
    """Whoever has the most speech comes first."""
    speakers = defaultdict(list)
    for utterance in utterances:
        speakers[utterance.clip.speaker].append(utterance)
    return sorted(map(_profile, speakers.values()), key=lambda one: (-one.seconds, one.name))


def summary(skipped: list[SkippedClip], speakers: list[Profile]) -> str:
    reasons = describe_skipped(sorted(skipped))
    lines = [f"Left out, {len(reasons)} in all:"] if reasons else ["Nothing is left out."]
    lines += [f"  {line}" for line in reasons]
    lines += ["To learn from:", *(f"  {one}" for one in speakers)]
    if low_rates := [line for one in speakers for line in _low_rate_lines(one)]:
        lines += [LOW_RATES_HEADING, *(f"  {printable(line)}" for line in low_rates)]
    return "\n".join(lines)


def _low_rate_lines(speaker: Profile) -> list[str]:
    faults = {*speaker.low_rates.values()}
    if len(faults) == 1 and len(speaker.low_rates) == speaker.clips > 1:
        return [f"all {speaker.clips} clips of {speaker.name}: {faults.pop()}"]
    return [f"{path}: {fault}" for path, fault in sorted(speaker.low_rates.items())]


def _profile(utterances: list[Utterance]) -> Profile:
    name, contours, bands = utterances[0].clip.speaker, [], []
    for utterance in utterances:
        record = features.load(utterance.features)
        contours.append(np.array(record["pitch"]))
        bands.append(float(record["band"][0]))
    pitch = np.hstack(contours)
    median, low, high = (round(float(x), 1) for x in np.percentile(pitch[pitch > 0], [50, 5, 95]))
    folders = sorted({utterance.clip.audio.parent.name for utterance in utterances})
    seconds = len(pitch) * utterances[0].frame
    paths = (utterance.clip.audio for utterance in utterances)
    faults = {str(x): describe_low_rate(x, band) for x, band in zip(paths, bands, strict=True)}
    low_rates = {path: fault for path, fault in faults.items() if fault}
    band = widest_usual(bands)
    return Profile(name, len(utterances), seconds, (median, low, high), band, folders, low_rates)
