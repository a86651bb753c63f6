import io
import json
import sys
from types import SimpleNamespace

import pytest

from fastspeech2 import InputError, Lexicon, Score
from fastspeech2.cli import main
from fastspeech2.fileio.text import decode

TEXTS = ["Hi", "It’s £5 at the café.", "Déjà vu — “naïve”…\r\n", "€5", "\x1b[1m20°C\x1b[m\x0f\f"]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding(text, encoding):
    data = f"\ufeff{text}".encode(encoding)
    assert decode(data, "file") == decode(data, "file", "cp1252") == text
    assert decode(text.encode(), "file") == text


@pytest.mark.parametrize(
    ("text", "encoding", "place"),
    [
        ("Fine.\r\nAt the café.", "cp1252", "line 2, column 11"),
        ("こんにちは", "shift-jis", "line 1, column 1"),
        ("こんにちは", "iso-2022-jp", "line 1, column 1"),
        ("привет", "koi8-r", "line 1, column 1"),
        ("привет", "utf-16-le", "line 1, column 2"),
        ("Hello", "utf-16-be", "line 1, column 1"),
        ("नमस्ते दुनिया", "utf-16-le", "line 1, column 14"),
    ],
)
def test_any_other_encoding_must_be_named(text, encoding, place):
    with pytest.raises(InputError, match=rf"a\.txt is not UTF-8 text at {place}: .*--encoding"):
        decode(text.encode(encoding), "a.txt")
    assert decode(text.encode(encoding), "a.txt", encoding) == text


def test_one_stray_byte_is_refused(fails, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", SimpleNamespace(buffer=io.BytesIO(b"It\xe2\x80\x99s fine.\xff"))
    )
    assert "standard input is not UTF-8 text at line 1, column 11" in fails("plan", "-")


@pytest.mark.parametrize("name", ["klingon", "rot13", "hex"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="is not an encoding"):
        decode(b"Hi", "file", name)


def test_the_option_serves_the_text_and_the_lexicon(tmp_path, capsysbinary):
    text, lexicon = tmp_path / "text.txt", tmp_path / "words.txt"
    text.write_bytes("Zoë paid £5.".encode("cp1252"))
    lexicon.write_bytes("Zoë\tZ OW1\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"words\.txt is not UTF-8"):
        Lexicon.load(lexicon)
    assert main(["plan", "-i", str(text), "--lexicon", str(lexicon), "--encoding", "cp1252"]) == 0
    zoe, _, price = json.loads(capsysbinary.readouterr().out)["sentences"][0]["words"]
    assert [segment["symbol"] for segment in zoe["segments"][:-1]] == ["Z", "OW1"]
    assert price["spoken"] == "five pounds"


@pytest.mark.parametrize("text", ["It’s a café, £5.", "“Hi”", "привет"])
@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "koi8-r", "shift-jis", "utf-16-le"])
def test_utf8_is_never_read_as_another_encoding(text, encoding):
    with pytest.raises(InputError, match=r"a\.txt is UTF-8 text, not"):
        decode(text.encode(), "a.txt", encoding)
    assert decode(text.encode(), "a.txt", "UTF8") == text


@pytest.mark.parametrize("text", ["hello", "привет"])
@pytest.mark.parametrize("actual", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("named", ["cp1252", "utf-8"])
def test_control_codes_are_refused_under_any_encoding(text, actual, named):
    with pytest.raises(InputError, match="control code"):
        decode(text.encode(actual), "a.txt", named)


def test_a_score_is_unicode_whatever_the_option_says(voice, tmp_path, fails, capsys):
    path, text = tmp_path / "a.json", voice.plan("A café.").to_json()
    path.write_bytes(text.encode())
    assert main(["plan", "--score", str(path), "--encoding", "cp1252"]) == 0
    assert Score.from_json(capsys.readouterr().out).words[1].text == "café"
    path.write_bytes(text.encode("cp1252"))
    assert fails("plan", "--score", path, "--encoding", "cp1252").endswith("save it as UTF-8")
    with pytest.raises(InputError, match="save it as UTF-8$"):
        Score.load(path)


@pytest.mark.skipif(sys.platform == "win32", reason="its arguments are never bytes")
def test_an_argument_in_another_encoding(fails, capsys):
    assert "not UTF-8 text at line 1, column 4" in fails("plan", "caf\udce9")
    assert main(["plan", "caf\udce9", "--encoding", "cp1252"]) == 0
    assert Score.from_json(capsys.readouterr().out).words[0].text == "café"
