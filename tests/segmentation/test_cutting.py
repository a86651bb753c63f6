"""Cutting a long recording by its transcript: what is kept, what is left out, and the messages."""

import json
import random
import shutil
from pathlib import Path

import fixed
import numpy as np
import pytest
import soundfile
from memos import LINES, joined, music, rows, said, save, texts
from rooms import with_echo, with_noise

from fastspeech2 import InputError, Voice
from fastspeech2.audio.spectra import RATE
from fastspeech2.cli import main
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.corpus.traits import Traits
from fastspeech2.segmentation import follower, speakers
from fastspeech2.segmentation.cut_record import CutRecord, read_record


def times():
    return Path("me.corpus/left-out/times.txt").read_text("utf-8")


def test_each_sentence_becomes_a_clip_that_holds_all_of_its_sound(command, caplog):
    assert main(command(LINES, LINES)) == 0
    assert texts("me.corpus") == LINES
    clips, skipped = read_corpus(Path("me.corpus"))
    assert ({clip.speaker for clip in clips}, skipped) == ({"me"}, [])
    for clip, line in zip(clips, LINES, strict=True):
        samples, _ = soundfile.read(clip.audio)
        crest = [np.square(x).sum() / np.square(x).max() for x in (samples, said(line))]
        assert crest[0] == pytest.approx(crest[1], rel=0.01)
    assert "in 14 clips. Only pauses are left out." in caplog.text
    assert sorted(path.name for path in Path().iterdir()) == ["me.corpus", "talk.txt", "talk.wav"]


def test_skipped_lines_retakes_and_asides(command):
    aside, false_start = "Hang on, I think somebody is knocking at the door.", "Nobody knew why"
    spoken = [*LINES[:2], LINES[3], LINES[3], false_start, LINES[4], aside, *LINES[5:8]]
    assert main(command(spoken, ["Chapter One", "", *LINES[:9]])) == 0
    assert texts("me.corpus") == [*LINES[:2], *LINES[3:8]]
    assert f"said again later. {LINES[3]}" in times()


def test_the_sound_decides_whether_a_label_was_said(command):
    spoken = [f"1984. {LINES[0]}", f"Dear John: {LINES[1]}", "We left at 10:30 that night."]
    written = [spoken[0], f"0:05 {spoken[1]}", "Anna: We left at", "10:30 that night."]
    written += [f"2. {LINES[2]} [laughs]", "(0:21) Q: We walked along", "0:24 the river until"]
    written += ["A: the sun went down.", "Dear John:", LINES[4]]
    assert main(command([*spoken, *LINES[2:5]], written)) == 0
    assert " ".join(texts("me.corpus")) == " ".join([*spoken, *LINES[2:5]])
    assert texts("me.corpus")[-3:] == LINES[2:5]


def test_a_sentence_whose_words_differ_is_set_aside_for_correcting(command):
    wrong = LINES[2].replace("the parcel ", "")
    assert main(command(LINES[:8], [*LINES[:2], wrong, *LINES[3:8]])) == 0
    assert texts("me.corpus") == [*LINES[:2], *LINES[3:8]]
    assert texts("me.corpus/left-out/unsure") == [wrong]
    assert not read_corpus(Path("me.corpus")).skipped


def test_a_reader_is_found_far_away_in_a_long_text_with_bounded_work(command, monkeypatch):
    rng, words = random.Random(0), " ".join(fixed.LINES).replace("?", ".").split()
    before, between = (" ".join(rng.choices(words, k=1500)) + "." for _ in range(2))
    sizes, search = [], follower.best_path
    monkeypatch.setattr(follower, "best_path", lambda *x: sizes.append(len(x[2])) or search(*x))
    assert main(command(LINES, [before, *LINES[:8], between, *LINES[8:]])) == 0
    assert len({*LINES} - {*texts("me.corpus")}) <= 1  # the last of a passage may be too short
    assert {*texts("me.corpus")} <= {*LINES}
    assert max(sizes) < 4000  # symbols: the whole text has 12,000


def test_music_and_another_person_are_left_out_and_counted(command, caplog):
    guest, under = said(LINES[8], "bass"), joined([LINES[9]])
    under = under + 0.4 * music(6)[: len(under)]
    parts = [music(6), *LINES[:4], guest, *LINES[4:8], under]
    assert main(command(parts, [*LINES[:4], LINES[8], *LINES[4:8], LINES[9]])) == 0
    assert texts("me.corpus") == LINES[:8]
    assert texts("me.corpus/left-out/speaker-2") == [LINES[8]]
    amounts = {
        line.split(": ")[1]: float(line.split()[0])
        for line in caplog.messages[-1].splitlines()[2:4]
    }
    assert amounts["music or noise"] == pytest.approx(6 + len(under) / RATE, abs=1)
    assert amounts["other people"] == pytest.approx(len(guest) / RATE, abs=0.7)


def test_noise_and_echo_throughout_leave_nothing_out(command):
    assert main(command([with_noise(with_echo(joined(LINES[:6])), 15)], LINES[:6])) == 0
    assert " ".join(texts("me.corpus")) == " ".join(LINES[:6])


def test_a_transcript_of_one_persons_lines_picks_that_person(command):
    parts = [part for i in range(4) for part in (said(LINES[i], "bass"), *LINES[4 + 2 * i :][:2])]
    assert main(command(parts, LINES[:4])) == 0
    assert texts("me.corpus") == LINES[:4]


def test_when_none_leads_each_person_gets_a_corpus(command, refusal):
    parts = [said(line, "bass") if i % 2 else line for i, line in enumerate(LINES[:8])]
    arguments = command(parts, LINES[:8])
    message = refusal(arguments)
    assert "2 people speak in talk.wav, and none leads" in message
    folders = [Path("me.corpus/left-out", f"speaker-{n}") for n in (1, 2)]
    assert str(folders[0]) in message
    assert sorted(map(texts, folders)) == sorted([LINES[0:8:2], LINES[1:8:2]])
    assert len(read_corpus(folders[1]).clips) == 4
    assert refusal(arguments) == message


def beside_a_desk(samples):
    """Its reflection comes a millisecond late, and colours the sound as another voice would."""
    return 0.6 * (samples + 0.7 * np.roll(samples, RATE // 1000))


def test_one_person_who_moves_is_not_two_people(command, monkeypatch, refusal):
    arguments = command([*LINES[:7], *(beside_a_desk(said(x)) for x in LINES[7:])], LINES)
    with monkeypatch.context() as patch:
        patch.setattr(speakers, "MAX_SPREAD_RATIO", 0)
        assert "none leads" in refusal([*arguments, "-o", "by-means.corpus"])
    assert main(arguments) == 0
    assert texts("me.corpus") == LINES


def test_two_people_at_one_pitch_who_speak_in_turn_are_still_two(command, refusal):
    voice, names = Voice.load(), ["af_heart"] * 7 + ["af_sarah"] * 7
    parts = [voice.speak(x, speaker=name).samples for x, name in zip(LINES, names, strict=True)]
    assert "2 people speak in talk.wav, and none leads" in refusal(command(parts, LINES))


HISS = np.random.default_rng(0).normal(0, 0.05, 20 * RATE)
HUM = 0.1 * np.sin(2 * np.pi * 100 * np.arange(20 * RATE) / RATE)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([np.zeros(20 * RATE)], "is silent"),
        ([HISS], "only a steady noise"),
        ([HUM], "only a steady noise"),
        ([LINES[0], np.zeros(20 * RATE)], "record 15 seconds or more"),
        ([music(12)], "music or noise"),
        (LINES[7:12], "check that the transcript is of this recording"),
    ],
)
def test_too_little_speech_gets_a_remedy_and_writes_nothing(command, refusal, parts, cause):
    assert cause in refusal(command(parts, LINES[:6]))
    assert sorted(path.name for path in Path().iterdir()) == ["talk.txt", "talk.wav"]


def test_a_file_that_is_not_audio(command, refusal):
    arguments = command(LINES[:1], LINES[:1])
    Path("talk.wav").write_text("#EXTM3U\ntalk.txt\n", "utf-8")
    assert "talk.wav is unreadable" in refusal(arguments)


def test_corrections_are_used_and_never_replaced(command, caplog):
    arguments = command(LINES[:4], LINES[:4])
    assert main(arguments) == 0
    table = Path("me.corpus/metadata.csv")
    table.write_text(corrected := table.read_text("utf-8").replace("tea", "tee"), "utf-8")
    assert main(arguments) == 0
    Path("talk.txt").unlink()
    assert main([*arguments[:2], *arguments[4:]]) == 0
    assert table.read_text("utf-8") == corrected

    assert main(command(LINES[4:8], LINES[4:8])) == 0
    assert texts("me.corpus") == LINES[4:8]
    assert Path("me-old-1.corpus/metadata.csv").read_text("utf-8") == corrected
    assert "me-old-1.corpus" in caplog.text


def test_a_transcript_beside_the_recording_is_used_and_named(command, caplog):
    arguments = command(LINES[:4], LINES[:4])
    assert main([*arguments[:2], *arguments[4:]]) == 0
    assert texts("me.corpus") == LINES[:4]
    assert "The words are taken from talk.txt" in caplog.text


@pytest.mark.parametrize(
    ("earlier", "asked", "is_kept"),
    [
        ({"format": 1}, "tiny", True),
        ({"format": 2, "recogniser": "tiny"}, "tiny", True),
        ({"format": 2, "recogniser": "tiny"}, None, True),
        ({"format": 2, "recogniser": "tiny"}, "small", False),
        ({"format": 1, "transcripts": ["b"]}, "tiny", False),
    ],
)
def test_only_another_recogniser_cuts_again(tmp_path, earlier, asked, is_kept):
    same = {"recordings": ["a"], "transcripts": [], "language": "en"}
    (tmp_path / "cut-from.json").write_text(json.dumps(same | earlier), "utf-8")
    assert read_record(tmp_path).is_same(CutRecord(**same), asked) == is_kept


def test_the_corpus_remembers_its_accent_even_among_others(command):
    def accents(folder, *rules):
        return {x.speaker: x.accent for x in read_corpus(Path(folder), traits=Traits(rules)).clips}

    arguments = command(LINES[:4], LINES[:4])
    assert main([*arguments, "--accent", "en-gb"]) == main(arguments) == 0
    assert accents("me.corpus") == {"me": "en-gb"}
    assert accents("me.corpus", "en-us") == {"me": "en-us"}
    shutil.copytree("me.corpus", "both/you.corpus")
    assert main([*arguments, "--accent", "en-us"]) == 0
    Path("me.corpus").rename("both/me.corpus")
    assert accents("both") == {"me": "en-us", "you": "en-gb"}
    Path("both/me.corpus/.accent").write_text("Welsh", "utf-8")
    with pytest.raises(InputError, match="accent must say en-us or en-gb"):
        accents("both")


def test_a_folder_of_someone_elses_is_never_written(command, refusal):
    Path("me.corpus").mkdir()
    Path("me.corpus/notes.txt").touch()
    assert "move it away" in refusal(command(LINES[:4], LINES[:4]))
    assert [path.name for path in Path("me.corpus").iterdir()] == ["notes.txt"]


def add(corpus, name, lines, speaker="alto"):
    """Puts a recording and its transcript beside the corpus, and cuts their folder."""
    save(corpus.with_name(f"{name}.flac"), [said(line, speaker) for line in lines])
    corpus.with_name(f"{name}.txt").write_text(" ".join(lines), "utf-8")
    assert main(["cut", str(corpus.parent), "-o", str(corpus), *fixed.FROM]) == 0


def test_a_recording_that_is_added_to_a_folder_keeps_the_corrections(tmp_path):
    add(corpus := tmp_path / "me.corpus", "Memo 2", LINES[:4])
    name, *_ = rows(corpus)
    (corpus / "metadata.csv").write_text(f"{name}|Corrected.\n", "utf-8")
    add(corpus, "Memo 2 copy", LINES[:4])
    add(corpus, "Memo 10", LINES[4:6])
    assert (texts(corpus), texts(corpus / "part-2")) == (["Corrected."], LINES[4:6])
    assert [clip.speaker for clip in read_corpus(corpus).clips] == ["me"] * 3


def test_a_new_leader_is_not_added_to_the_old_leaders_clips(tmp_path):
    add(corpus := tmp_path / "me.corpus", "a", LINES[:4])
    add(corpus, "b", LINES[4:], "bass")
    assert texts(tmp_path / "me-old-1.corpus") == LINES[:4]
    assert texts(corpus) == LINES[4:]
    assert not (corpus / "part-2").exists()


def test_a_file_that_cannot_be_opened_is_passed_over(command, caplog):
    arguments = command(LINES[:4], LINES[:4])
    Path("a.wav").symlink_to("gone.wav")
    assert main(["cut", ".", *arguments[2:]]) == 0
    assert texts("me.corpus") == LINES[:4]
    assert "left out: a.wav" in caplog.text


def test_a_corpus_that_was_cut_with_an_encoding_is_read_with_it(command):
    lines = [LINES[0], f"“{LINES[1]}”", *LINES[2:4]]
    arguments = command(LINES[:4], [])
    Path("talk.txt").write_text("\r\n".join(lines), "cp1252")
    assert main([*arguments, "--encoding", "cp1252"]) == 0
    assert texts("me.corpus") == lines
    assert len(read_corpus(Path("me.corpus"), encoding="cp1252").clips) == 4


def test_a_language_without_a_voice_borrows_an_aligner(command):
    lines = [
        "La casa es muy grande y tiene un jardín bonito.",
        "Mi hermano compra pan cada día.",
    ]
    lines += [
        "Los niños juegan en la plaza del pueblo.",
        "Mañana vamos a visitar a mi abuela.",
    ]
    voice = Voice.load("es")
    arguments = command([voice.speak(line).samples for line in lines], lines)
    assert main([*arguments, "--language", "eu"]) == 0  # Basque spells much as Spanish does
    assert texts("me.corpus") == lines
    assert Path("me.corpus/.language").read_text("utf-8") == "eu\n"
