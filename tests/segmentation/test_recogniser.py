"""From an untranscribed recording to a voice, with the smallest Whisper."""

import re
from pathlib import Path

import fixed
import jiwer
import pytest
from memos import LINES, save, texts

from fastspeech2 import Voice
from fastspeech2.cli import main

pytestmark = pytest.mark.slow

TINY = ["--recogniser", "openai/whisper-tiny", *fixed.FROM]


def word_errors(lines, found):
    return jiwer.wer(*(re.sub(r"[^\w ]", "", " ".join(x).lower()) for x in (lines, found)))


@pytest.mark.usefixtures("shared_graphs")
def test_a_folder_of_memos_becomes_a_voice(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    Path("me").mkdir()
    save("me/1.wav", LINES[:10])
    save("me/2.flac", LINES[10:12])
    Path("me/3.m4a").write_text("damaged", "utf-8")
    assert main(["train", "me", "-o", "me.voice", "--steps", "1", *TINY]) == 0
    assert len(found := texts("me.corpus")) >= 11
    assert word_errors(LINES[:12], found) < 0.12
    assert "3.m4a is unreadable" in caplog.text
    assert [*Voice.load("me.voice").speakers] == ["me"]


def test_a_recogniser_is_refused_for_a_corpus_that_has_its_words(corpus, tmp_path, refusal):
    arguments = ["train", str(corpus), "-o", str(tmp_path / "a.voice"), *TINY]
    assert "leave out --recogniser" in refusal(arguments)


def test_another_language_is_named(command, refusal):
    voice, line = Voice.load("de"), "Wir gehen morgen früh mit den Kindern im Wald spazieren."
    command([voice.speak(f"{line} Danach trinken wir zu Hause eine Tasse Tee.").samples] * 2, [])
    assert "add --language de" in refusal(["cut", "talk.wav", "-o", "me.corpus", *TINY])


def test_a_download_is_announced_first_and_only_if_needed(command, refusal, monkeypatch, caplog):
    def download(*_, local_files_only=False, **__):
        assert local_files_only or "openai/whisper-small (970 MB)" in caplog.text
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    arguments = ["cut", "talk.wav", "-o", "me.corpus"]
    command(LINES[:1], [])
    Path("talk.txt").unlink()
    assert "record 15 seconds" in refusal(arguments)
    assert "Downloading" not in caplog.text
    save("talk.wav", LINES[:4])
    assert "cannot download openai/whisper-small (ConnectionError)" in refusal(arguments)
    assert "is not a Whisper model" in refusal([*arguments, "--recogniser", "."])
