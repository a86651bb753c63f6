"""A corpus, a config or a rater's file is never decoded by a guess."""

import shutil

import fixed
import pytest

from fastspeech2 import InputError
from fastspeech2.cli import main
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.corpus.textgrid import read_textgrid
from fastspeech2.evaluation.listening_key import ListeningKey, Sample
from fastspeech2.fileio.textgrid import lines
from fastspeech2.training.settings import read_changes


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("metadata.csv", "a|привет"),
        ("val.tsv", "a\tпривет"),
        ("a.txt", "привет"),
        ("manifest.jsonl", '{"path": "a.wav", "text": "привет"}'),
        ("txt.done.data", '( a "привет" )'),
    ],
)
def test_an_undecodable_transcript_is_an_error_until_its_encoding_is_named(tmp_path, name, text):
    (tmp_path / "a.wav").touch()
    (tmp_path / name).write_bytes(text.encode("koi8-r"))
    with pytest.raises(InputError, match=f"^.*{name} is not UTF-8 text at line 1, .*--encoding$"):
        read_corpus(tmp_path, "characters")
    (clip,) = read_corpus(tmp_path, "characters", "koi8-r").clips
    assert clip.words[0].spoken == "привет"


def test_an_undecodable_file_matters_only_if_a_clip_lacks_words(tmp_path):
    (tmp_path / "a.wav").touch()
    (tmp_path / "a.txt").write_bytes(b"Hello.")
    (tmp_path / "notes.csv").write_bytes(b"b|Caf\xe9")
    assert len(read_corpus(tmp_path).clips) == 1
    (tmp_path / "b.wav").touch()
    with pytest.raises(InputError, match="notes.csv is not UTF-8"):
        read_corpus(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check", "align", "train", "evaluate", "listen"])
def test_each_command_takes_the_encoding(corpus, tmp_path, fails, command, shared_graphs):
    folder = shutil.copytree(corpus / "low", tmp_path / "low")
    table = folder / "metadata.csv"
    table.write_bytes(table.read_bytes().replace(b"fish.", b"fish\x85"))
    output = ["-o", tmp_path / "out"]
    arguments = {
        "check": [folder, *fixed.FROM],
        "align": [folder, *output, *fixed.FROM],
        "train": [folder, *output, *fixed.FROM, "--steps=1"],
        "evaluate": [fixed.VOICE, folder, *output, "--no-judges", "--no-report"],
        "listen": [fixed.VOICE, folder, *output],
    }[command]
    assert "metadata.csv is not UTF-8 text at line 1" in fails(command, *arguments)
    assert "not an encoding" in fails(command, *arguments, "--encoding=nonesuch")
    assert main([command, *map(str, arguments), "--encoding=cp1252"]) == 0


def test_textgrids_and_ratings_take_it_too_but_configs_and_keys_do_not(tmp_path, fails):
    path, tier = tmp_path / "file", [(0, 1, "é")].__iter__
    path.write_bytes("".join(lines({"words": tier, "phones": tier}, 1)).encode("cp1252"))
    with pytest.raises(InputError, match="--encoding"):
        read_textgrid(path)
    assert read_textgrid(path, "cp1252")[0].label == "é"

    path.write_bytes("seed = 2  # é".encode("cp1252"))
    with pytest.raises(InputError, match="save it as UTF-8$"):
        read_changes(path, [])
    with pytest.raises(InputError, match="save it as UTF-8$"):
        ListeningKey.load(path)

    key = ListeningKey(
        test="t", kind="mos", systems=["a"], samples={"x": Sample(system="a", clip="c")}
    )
    (tmp_path / "key.json").write_bytes(key.model_dump_json().encode())
    path.write_bytes("test,rater,samples,rating\nt,zoé,x,4\n".encode("cp1252"))
    command = ["ratings", str(tmp_path / "key.json"), str(path)]
    assert "line 2, column 5" in fails(*command)
    assert main([*command, "--encoding=cp1252"]) == 0


def test_a_utf8_transcript_among_others_is_refused_by_name(tmp_path):
    for name, encoding in [("a", "cp1252"), ("b", "utf-8")]:
        (tmp_path / f"{name}.wav").touch()
        (tmp_path / f"{name}.txt").write_bytes("A café.".encode(encoding))
    with pytest.raises(InputError, match=r"b\.txt is UTF-8 text"):
        read_corpus(tmp_path, encoding="cp1252")
