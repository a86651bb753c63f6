"""Mean opinion scores, with 95% intervals."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy.special import stdtrit

from fastspeech2.evaluation.listening_key import SCALES, ListeningKey
from fastspeech2.evaluation.ratings import Rating
from fastspeech2.evaluation.statistics import Estimate

FORMAT = 1  # of the JSON


@dataclass(frozen=True)
class OpinionScore:
    system: str
    against: str | None  # in CMOS; above 0, `system` is the better
    score: Estimate
    ratings: int
    raters: int


@dataclass(frozen=True)
class OpinionScores:
    kind: str
    scores: list[OpinionScore]
    raters: int
    unfinished: int  # raters

    @classmethod
    def of(cls, ratings: list[Rating], key: ListeningKey) -> Self:
        groups = list(combinations(key.systems, 1 if key.kind == "mos" else 2))
        scores = []
        for systems in groups:
            own = [rating for rating in ratings if rating.systems == systems]
            against = systems[0] if len(systems) == 2 else None
            raters = len({rating.rater for rating in own})
            score = mean_of(own, min(SCALES[key.kind]), max(SCALES[key.kind]))
            scores.append(OpinionScore(systems[-1], against, score, len(own), raters))
        trials = len(groups) * len({sample.clip for sample in key.samples.values()})
        _, counts = np.unique([rating.rater for rating in ratings], return_counts=True)
        return cls(key.kind, scores, len(counts), int(np.sum(counts < trials)))

    def table(self) -> list[tuple[str, str, str, str]]:
        rows = [("System", f"{self.kind.upper()} [95% interval]", "Ratings", "Raters")]
        for one in self.scores:
            name = one.system if one.against is None else f"{one.system} against {one.against}"
            score = one.score.show(".2f" if one.against is None else "+.2f")
            rows.append((name, score, str(one.ratings), str(one.raters)))
        return rows

    def notes(self) -> list[str]:
        notes = ["Above 0, the first named sounds more natural."] * (self.kind == "cmos")
        if self.unfinished:
            notes.append(f"{self.unfinished} of {self.raters} raters did not finish.")
        if any(one.raters < 2 for one in self.scores):
            notes.append("An interval needs at least two raters.")
        return notes

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self), indent=1, allow_nan=False) + "\n"


def mean_of(ratings: Sequence[Rating], lowest: float, highest: float) -> Estimate:
    """The mean, with its error clustered by rater and by sentence, since both correlate ratings.

    The method is Cameron, Gelbach and Miller's (2011), but never gives less than either alone.
    """
    if not ratings:
        return Estimate(None, None, None)
    values = np.array([rating.value for rating in ratings], float)
    mean = float(values.mean())
    shares = (values - mean) / len(values)

    def clustered(labels: Sequence[object]) -> tuple[float, int]:
        """The variance of the mean, and its degrees of freedom."""
        sums = np.bincount(np.unique(np.array(labels), return_inverse=True)[1], shares)
        return float(np.sum(sums**2)) * len(sums) / max(len(sums) - 1, 1), len(sums) - 1

    by_rater, freedom = clustered([rating.rater for rating in ratings])
    if not freedom:
        return Estimate(mean, None, None)
    by_clip, clip_freedom = clustered([rating.clip for rating in ratings])
    by_each, _ = clustered(range(len(ratings)))
    variance = max(by_rater + by_clip - by_each, by_rater, by_clip)
    half = float(stdtrit(min(freedom, clip_freedom or freedom), 0.975) * np.sqrt(variance))
    return Estimate(mean, max(mean - half, lowest), min(mean + half, highest))
