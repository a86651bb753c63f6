"""The command, its routes, and the corpus that they write."""

import errno
import os
import shlex
from pathlib import Path

import fixed
import httpx
import pytest
from recording import RATE, running, take
from starlette.testclient import TestClient

from fastspeech2.corpus.reader import read_corpus
from fastspeech2.recorder import app, serving
from fastspeech2.recorder.prompts import read_prompts
from fastspeech2.recorder.takes import Takes

LINES = fixed.DATA / "clips/sentences.txt"


class Page:
    """Makes the requests that the page makes."""

    def __init__(self, folder, language=None, http=None):
        built = app.build(Takes(folder, language), read_prompts(LINES, "en"))
        self.http = http or TestClient(built, "http://127.0.0.1:8010")
        self.session = self.http.get("/session").json()

    def url(self, number):
        return f"{self.session['clips']}/{self.session['sentences'][number]['name']}"

    def save(self, number, samples=None, **options):
        data = (take(number) if samples is None else samples).tobytes()
        return self.http.put(f"{self.url(number)}?rate={RATE}", content=data, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_takes_join_a_corpus_and_a_later_session_finds_them(tmp_path):
    fixed.clip("high", 5).save(tmp_path / "001.wav")
    (tmp_path / "metadata.csv").write_text(f"001|{fixed.LINES[5]}\n", "utf-8")
    page = Page(tmp_path)
    answers = [page.save(number).json() for number in (0, 2, 2)]
    assert [answer["warnings"] for answer in answers] == [[]] * 3
    assert Page(tmp_path).session["seconds"] == answers[-1]["seconds"]
    clips, skipped = read_corpus(tmp_path)
    said = ["".join(word.caption for word in clip.words) for clip in clips]
    assert (said, skipped) == ([fixed.LINES[number] for number in (5, 0, 2)], [])
    assert len({clip.speaker for clip in clips}) == 1


def test_a_retake_and_a_removal_keep_what_was_there(tmp_path):
    page = Page(tmp_path)
    page.save(0)
    first, (transcript,) = page.http.get(page.url(0)).content, tmp_path.glob("*.txt")
    transcript.write_text("Corrected.", "utf-8")
    Page(tmp_path).save(0, take(peak=0.3))
    second = page.http.get(page.url(0)).content
    assert page.http.delete(page.url(0)).json() == {"seconds": {}}
    assert sorted(path.name for path in tmp_path.iterdir()) == [".earlier", ".language"]
    kept = [path.read_bytes() for path in sorted(tmp_path.glob(".earlier/*"))]
    assert kept == [b"Corrected.", first, f"{fixed.LINES[0]}\n".encode(), second]
    assert page.http.get(page.url(0)).status_code == 404


def test_a_damaged_clip_is_offered_again(tmp_path):
    Page(tmp_path).save(0)
    next(tmp_path.glob("*.wav")).write_bytes(b"RIFF")
    assert Page(tmp_path).session["seconds"] == {}


def test_a_failure_changes_nothing(tmp_path, monkeypatch):
    page = Page(tmp_path)
    page.save(0)
    before = contents(tmp_path)
    for samples in (take(peak=8), take(peak=0), take()[:0], take(margin_seconds=30)):
        assert page.save(0, samples).json()["error"]["code"] == "unusable_take"
    for rate, data in [("", b""), ("1", b""), ("8000", b"abc"), ("8000", b"\xff" * 4000)]:
        assert page.http.put(f"{page.url(0)}?rate={rate}", content=data).status_code == 400
    assert page.save(0, headers={"Content-Length": str(app.MAX_TAKE_BYTES + 1)}).status_code == 413

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    assert os.strerror(errno.ENOSPC) in page.save(0, take(peak=0.3)).json()["error"]["message"]
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:8000"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
        {"Host": "example.org:8010"},
    ],
)
def test_another_site_can_neither_write_nor_read(tmp_path, headers):
    page = Page(tmp_path)
    page.save(0)
    before = contents(tmp_path)
    answers = [page.http.get(url, headers=headers) for url in ("/session", page.url(0))]
    answers += [page.save(1, headers=headers), page.http.delete(page.url(0), headers=headers)]
    assert [answer.status_code for answer in answers] == [403] * 4
    assert contents(tmp_path) == before
    assert "frame-ancestors 'none'" in page.http.get("/").headers["Content-Security-Policy"]


def test_a_tab_of_another_corpus_cannot_save_here(tmp_path):
    stale = Page(tmp_path / "other")
    stale.http = Page(tmp_path).http
    assert "reload" in stale.save(0).json()["error"]["message"]
    assert contents(tmp_path) == {}


def test_a_corpus_keeps_its_language(tmp_path, fails):
    (folder := tmp_path / "Anna's voice").mkdir()
    Page(folder, "DE").save(0)
    for language in (None, "de-AT"):
        words = ["train", str(folder), "-o", "Anna's voice.voice", "--language", "de"]
        assert shlex.split(Takes(folder, language).train_command()) == ["fastspeech2", *words]
    assert "was recorded in de" in fails("record", folder, "--language", "en")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("lines.txt", "is not a folder"),
        ("me --language ru", "add --sentences FILE"),
        ("me --language xx", "no language 'xx'"),
        ("me --sentences gone.txt", "gone.txt"),
        (". --sentences lines.txt", "would take lines.txt for a transcript"),
        ("me --port 70000", "a port is from"),
    ],
)
def test_mistakes_get_one_line(tmp_path, monkeypatch, fails, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("lines.txt").write_text("Hello.", "utf-8")
    assert message in fails("record", *arguments.split())
    assert os.listdir() == ["lines.txt"]


def test_a_busy_port_gives_way_to_another_on_loopback(monkeypatch):
    with serving.listen(0) as first:
        monkeypatch.setattr(serving, "USUAL_PORT", first.getsockname()[1])
        with serving.listen(None) as second:
            assert second.getsockname() != first.getsockname()
            assert second.getsockname()[0] == "127.0.0.1"


@pytest.mark.slow
def test_stopping_prints_the_next_command(tmp_path):
    with running(folder := tmp_path / "new/me", "--sentences", LINES) as (process, url):
        with httpx.Client(base_url=url, trust_env=False) as http:
            Page(folder, http=http).save(0).raise_for_status()
        process.terminate()
        printed, errors = process.communicate()
    assert (process.returncode, errors) == (0, "")
    assert printed.startswith("1 clip, ")
    assert printed.endswith(f"fastspeech2 train {folder} -o me.voice\n")
