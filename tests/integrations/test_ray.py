"""The stage for Ray Data. The cluster runs once, with this file as its driver."""

import io
import os
import signal
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import fixed
import pytest
import soundfile
from isolation import check_isolated, run_isolated

from fastspeech2 import InputError
from fastspeech2.speech import timestamps

pytestmark = pytest.mark.slow
ray = pytest.importorskip("ray")
pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
stage = pytest.importorskip("fastspeech2.integrations.ray")

ROWS, ROWS_PER_TASK, KILLED_AT = 40, 5, 22
BAD = {3: "<speak>A</p>", 17: ""} | dict.fromkeys(range(30, 35), "你好")  # one whole task
LEXICON = {"row": "R AW1"}


def text_of(row):
    return BAD.get(row, f"This is row {row}.")


def speaker_of(row):
    return ["alto", "bass"][row % 2]


def drive(folder):
    """Speak a CSV file to Parquet, and kill the worker that is in the middle of one task."""
    rows = (f"{row},{text_of(row)},{speaker_of(row)}\n" for row in range(ROWS))
    (folder / "texts.csv").write_text("id,text,speaker\n" + "".join(rows), "utf-8")
    (folder / "words.txt").write_text("row R AW1\n", "utf-8")
    real = stage.Stage

    class Watched(real):
        def _result(self, voice, options, row):
            with open(folder / "spoken", "a", encoding="utf-8") as spoken:
                print(row["text"], file=spoken)
            if row["text"] == text_of(KILLED_AT) and not (folder / "killed").exists():
                (folder / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return real._result(self, voice, options, row)

    # Even with the dashboard and usage statistics off, Ray starts the dashboard's process, which
    # asks the clouds' metadata addresses which cloud it is in. Ray Data does not need it.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=10**8)
    with mock.patch.object(stage, "Stage", Watched):
        spoken = stage.speak(
            ray.data.read_csv(str(folder / "texts.csv")),
            voice=fixed.VOICE,
            option_columns=["speaker"],
            sample_rate=16_000,
            lexicon=folder / "words.txt",
            rows_per_task=ROWS_PER_TASK,
        )
    (folder / "words.txt").unlink()  # other machines would not have it
    spoken.write_parquet(str(folder / "out"))
    ray.shutdown()


def test_a_killed_worker_loses_no_row_and_doubles_none(tmp_path, fixed_voice):
    with tempfile.TemporaryDirectory() as short:  # the paths of Ray's sockets must be short
        on_loopback = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
        run_isolated(__file__, tmp_path, env=on_loopback | {"RAY_TMPDIR": short, "HOME": short})
    begun = (tmp_path / "spoken").read_text("utf-8").splitlines()
    assert [begun.count(text_of(row)) for row in range(19, 24)] == [1, 2, 2, 2, 1]

    rows = sorted(parquet.read_table(tmp_path / "out").to_pylist(), key=lambda row: row["id"])
    assert [row["id"] for row in rows] == list(range(ROWS))
    assert {row["id"] for row in rows if row["error"]} == set(BAD)
    for row in (row for row in rows if not row["error"]):
        options = {"speaker": speaker_of(row["id"]), "sample_rate": 16_000, "lexicon": LEXICON}
        speech = fixed_voice.speak(text_of(row["id"]), **options)
        assert row["audio"] == speech.encode("flac")
        assert soundfile.info(io.BytesIO(row["audio"])).duration == row["audio_seconds"]
        times = [(word["text"], word["start"], word["end"]) for word in row["words"]]
        assert times == [(word.text, word.start, word.end) for word in speech.words]


@pytest.fixture
def speak(monkeypatch):
    """The stage on one Arrow table, with no cluster."""
    monkeypatch.setattr(ray, "put", lambda value: lambda: value)
    monkeypatch.setattr(ray, "get", lambda reference: reference())

    def run(columns, **options):
        table = pa.table(columns)
        blocks = SimpleNamespace(map_batches=lambda function, **_: function(table).to_pylist())
        dataset = SimpleNamespace(columns=lambda: list(columns), repartition=lambda **_: blocks)
        return stage.speak(dataset, voice=fixed.VOICE, **options)

    return run


def test_a_cell_sets_its_rows_option_and_a_bad_one_fails_only_its_row(speak, fixed_voice):
    cells = [" 1.5", "", None, "fast", "9", "nan"]
    rows = speak({"text": ["Hi."] * 6, "speed": cells}, option_columns=["speed"], speed=0.8)
    expected = [fixed_voice.speak("Hi.", speed=speed).encode("flac") for speed in (1.5, 0.8, 0.8)]
    assert [row["audio"] for row in rows] == [*expected, None, None, None]
    assert ["speed" in (row["error"] or "") for row in rows] == [False] * 3 + [True] * 3


def test_a_row_has_its_own_warnings_and_the_words_of_the_timestamps(speak, fixed_voice):
    first, second = speak({"line": ["Hi 你好.", "Hi."]}, text_column="line", unreadable="describe")
    assert ("你好" in first["warnings"][0], second["warnings"]) == (True, [])
    (word,) = fixed_voice.speak("Hi.").words
    assert second["words"] == [timestamps.entry(word) | {"span": [0, 2]}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "no text"), (7, "as strings"), ("1\n09:00:00,000 --> 09:00:01,000\nHi.", "3,600")],
)
def test_a_row_that_cannot_be_spoken_says_why(speak, text, cause):
    (row,) = speak({"text": [text]})
    assert cause in row["error"]


@pytest.mark.parametrize(
    ("column", "options", "cause"),
    [
        ("id", {"text_column": "line"}, "the table has text, id"),
        ("id", {"option_columns": ["speed"]}, "no column 'speed'"),
        ("lexicon", {"option_columns": ["lexicon"]}, "not 'lexicon'"),
        ("audio", {}, "overwritten"),
        ("id", {"speaker": "nobody"}, "nobody"),
        ("id", {"format": "midi"}, "format"),
        ("id", {"format": "mp3", "sample_rate": 17_000}, "sample rate"),
    ],
)
def test_what_is_wrong_for_every_row_fails_at_once(speak, column, options, cause):
    with pytest.raises(InputError, match=cause):
        speak({"text": ["Hi."], column: ["a"]}, **options)


if __name__ == "__main__":
    check_isolated()
    drive(Path(sys.argv[1]))
