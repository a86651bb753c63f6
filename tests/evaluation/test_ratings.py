"""Reading raters' files, and the opinion scores from them."""

import re

import numpy as np
import pytest
from scipy import stats

from fastspeech2 import InputError
from fastspeech2.evaluation.listening_key import ListeningKey, Sample
from fastspeech2.evaluation.opinion_scores import OpinionScores, mean_of
from fastspeech2.evaluation.ratings import Rating, read_ratings

SAMPLES = {
    system[0] + clip: Sample(system=system, clip=clip) for system in ("old", "new") for clip in "xy"
}
KEY = ListeningKey(test="tst", kind="cmos", systems=["old", "new"], samples=SAMPLES)
HEADER = "test,rater,samples,rating\n"
ROWS = "tst,ann,ox-nx,2\ntst,ann,ny-oy,-1\ntst,bob,nx-ox,-3\ntst,bob,oy-ny,0\n"


def read(folder, *texts, encoding="utf-8"):
    paths = [folder / f"{i}.csv" for i in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode(encoding))
    return read_ratings(paths, KEY)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "texts",
    [
        [HEADER + ROWS],
        [(HEADER + ROWS).upper().replace(",", ";").replace("\n", "\r\n")],
        [(HEADER + ROWS).replace(",", "\t").replace("\n", "\r").replace("-1", "−1,00")],
        ["My ratings, final\n\n" + HEADER + ",,,\n" + ROWS + "\nMean,,,1.5\n"],
        [re.sub(r"(\w+),(.*),(.*)", r'"\3", \1 ,\2,note', HEADER + ROWS)],
        [HEADER[:-1] + ",note\n" + ROWS.replace("\n", ',"harsh,\nbut clear"\n')],
        [HEADER[:-1] + ",note\n" + ROWS.replace(",2", ',2,"harsh').replace(",0", ',0,12"')],
        [HEADER + ROWS[:16], HEADER + ROWS + "\ufeff" + HEADER + ROWS],
        [HEADER + ROWS + "tst,bob,ox-nx,3\ntst,cy,ox-nx,\n"],
    ],
)
def test_ratings_survive_a_spreadsheet(tmp_path, texts, encoding):
    assert [(one.rater, one.value) for one in read(tmp_path, *texts, encoding=encoding)] == [
        ("ann", 2),
        ("ann", 1),
        ("bob", 3),
        ("bob", 0),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROWS, "not a CSV file with the columns"),
        (HEADER, "no ratings"),
        (HEADER + "other,ann,ox-nx,2", "line 2: it is from the test 'other'"),
        (HEADER + "tst,,ox-nx,2", "no rater"),
        (HEADER + "tst,ann,ox-nx,2,5", "more cells"),
        (HEADER + ROWS + "tst,ann,nx-ox,2", "line 2 and .* line 6 .* disagree"),
        *((f"{HEADER}tst,ann,{s},2", "no samples") for s in ("ox", "ox-ny", "ox-ox", "ox-z", "")),
        *((f"{HEADER}tst,ann,ox-nx,{x}", "from -3 to 3") for x in ("4", "1.5", "nan", "good")),
    ],
)
def test_a_fault_in_ratings_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_rater_who_stopped_early_counts_and_is_reported(tmp_path):
    found = OpinionScores.of(read(tmp_path, HEADER + ROWS + "tst,cy,nx-ox,1"), KEY)
    assert found.table()[1][::2] == ("new against old", "5")
    assert found.scores[0].score.value == 1
    assert "1 of 3 raters did not finish." in found.notes()


def mean(values):
    """values: [raters, clips]"""
    ratings = [Rating(str(i), str(j), ("a",), x) for (i, j), x in np.ndenumerate(values)]
    return mean_of(ratings, -99, 99)


def test_a_rater_who_repeats_one_opinion_adds_no_certainty():
    opinions = np.array([3, 4, 4, 5, 2])
    wanted = stats.t.interval(0.95, 4, opinions.mean(), stats.sem(opinions))
    for values in (opinions[:, None], np.tile(opinions, (30, 1)).T, np.tile(opinions, (30, 1))):
        assert (mean(values).low, mean(values).high) == pytest.approx(wanted)
    assert mean(opinions[None]).low is None


def test_intervals_hold_the_truth_95_times_in_100():
    rng = np.random.default_rng(0)
    shapes = [(8, 1), (1, 12), (8, 12)]  # raters, sentences and chance each have their effect
    found = [mean(sum(rng.normal(0, 0.5, shape) for shape in shapes)) for _ in range(600)]
    assert 0.93 < np.mean([one.low < 0 < one.high for one in found]) < 0.985
