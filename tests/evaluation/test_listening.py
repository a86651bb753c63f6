import base64
import io
import json
import re
import shutil

import fixed
import numpy as np
import pytest
import soundfile
from scipy import stats

from fastspeech2 import InputError
from fastspeech2.audio import pitch
from fastspeech2.audio.resampling import resample
from fastspeech2.cli import main
from fastspeech2.evaluation.clips import Waveform
from fastspeech2.evaluation.listening import disguise
from fastspeech2.evaluation.listening_key import Key, Sample
from fastspeech2.evaluation.opinion_scores import Opinions, mean_of
from fastspeech2.evaluation.ratings import Rating, read_ratings

SAMPLES = {
    system[0] + clip: Sample(system=system, clip=clip) for system in ("old", "new") for clip in "xy"
}
KEY = Key(test="tst", kind="cmos", systems=["old", "new"], samples=SAMPLES)
HEADER = "test,rater,samples,rating\n"
ROWS = "tst,ann,ox-nx,2\ntst,ann,ny-oy,-1\ntst,bob,nx-ox,-3\ntst,bob,oy-ny,0\n"


def read(folder, *texts, encoding="utf-8"):
    paths = [folder / f"{i}.csv" for i in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode(encoding))
    return read_ratings(paths, KEY)


def listen(folder, *arguments):
    """The page, its test, and its audio files by name."""
    assert main(["listen", *map(str, arguments), "-o", str(folder)]) == 0
    (path,) = (folder / "for-raters").iterdir()
    page = path.read_text("utf-8")
    test, audio = (json.loads(re.search(f"const {n} = (.*);", page)[1]) for n in ("TEST", "AUDIO"))
    return page, test, {name: base64.b64decode(url.split(",")[1]) for name, url in audio.items()}


def test_the_page_does_not_tell_the_systems_apart(corpus, tmp_path):
    voices = [shutil.copy(fixed.VOICE, tmp_path / f"secret_{n}.voice") for n in "ab"]
    page, test, audio = listen(tmp_path, *voices, corpus, "--clips=2", "--test=cmos")
    key = Key.load(tmp_path / "key.json")
    assert not re.search(r"secret_|recordings|alto|https?:", page)
    assert list(audio) == sorted(key.samples)
    assert test["trials"] == sorted(map(sorted, test["trials"]))
    assert sorted(sum(test["trials"], [])) == sorted(2 * [*audio])  # none is played more often
    for first, second in test["trials"]:
        assert key.samples[first].clip == key.samples[second].clip
        assert audio[first][:44] == audio[second][:44]  # the header, with rate and length


def test_a_sentence_is_disguised_in_rate_band_level_and_silence(fixed_voice):
    samples = fixed_voice.speak("She sells six shoes.").samples
    recorded = np.pad(0.1 * resample(samples, 24_000, 16_000), 9000)
    recorded += np.random.default_rng(0).normal(0, 1e-5, len(recorded)).astype(np.float32)
    (one, rate), (other, same) = disguise([Waveform(samples, 24_000), Waveform(recorded, 16_000)])
    assert (rate, len(one)) == (same, len(other))
    assert one.std() == pytest.approx(other.std(), rel=0.02)
    assert np.argmax(abs(one) > 0.02) == pytest.approx(np.argmax(abs(other) > 0.02), abs=256)
    for sound in (one, other):
        power = np.abs(np.fft.rfft(sound)) ** 2
        assert power[int(0.93 * len(power)) :].sum() < 1e-7 * power.sum()


@pytest.mark.parametrize(("kind", "wanted"), [("mos", [2, 5]), ("cmos", [3])])
def test_a_rater_who_likes_high_voices_is_scored_so(corpus, tmp_path, capsys, kind, wanted):
    options = ["--speaker=alto", "--clips=2", f"--test={kind}"]
    _, test, audio = listen(tmp_path, fixed.VOICE, corpus / "low", *options)

    def opinion(name):
        hertz = pitch.track(*soundfile.read(io.BytesIO(audio[name]), dtype="float32"))
        return 5 if np.median(hertz[hertz > 0]) > 160 else 2

    rows = [HEADER]
    for rater, order in (("ann", 1), ("bob", -1)):
        for names in (trial[::order] for trial in test["trials"]):
            rating = opinion(names[-1]) - (opinion(names[0]) if kind == "cmos" else 0)
            rows.append(f"{test['name']},{rater},{'-'.join(names)},{rating}\n")
    (tmp_path / "all.csv").write_text("".join(rows))
    assert main(["ratings", str(tmp_path / "key.json"), str(tmp_path / "all.csv"), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)["scores"]
    assert [one["score"]["value"] for one in scores] == wanted
    assert scores[-1]["system"] == str(fixed.VOICE)


def test_tests_that_cannot_be_made(corpus, tmp_path, fails):
    options = [corpus, "-o", tmp_path]
    assert "given twice" in fails("listen", "en", "en", *options)
    assert "two systems" in fails("listen", "en", *options, "--test=cmos", "--no-recordings")
    (tmp_path / "key.json").write_text("precious")
    assert "--overwrite" in fails("listen", "en", *options)
    assert "not a key" in fails("ratings", tmp_path / "key.json", tmp_path / "key.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "texts",
    [
        [HEADER + ROWS],
        [(HEADER + ROWS).upper().replace(",", ";").replace("\n", "\r\n")],
        [(HEADER + ROWS).replace(",", "\t").replace("\n", "\r").replace("-1", "−1,00")],
        ["My ratings, final\n\n" + HEADER + ",,,\n" + ROWS + "\nMean,,,1.5\n"],
        [re.sub(r"(\w+),(.*),(.*)", r'"\3", \1 ,\2,note', HEADER + ROWS)],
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
    found = Opinions.of(read(tmp_path, HEADER + ROWS + "tst,cy,nx-ox,1"), KEY)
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
