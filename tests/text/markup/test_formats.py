"""Guessing a text's format loses nothing, and `input_format` settles it."""

import json
import random

import pytest
from reading import read, seeds

from fastspeech2 import InputError
from fastspeech2.cli import main
from fastspeech2.text import TextOptions, read_sentences
from fastspeech2.text.english import heteronyms, lexicon

CUE = "00:00:01,000 --> 00:00:02,000"
NEXT = "00:00:03,000 --> 00:00:04,000"
SIGNS = {
    ">50 mg": "greater than fifty milligrams",
    "Dose:\n> $5\n>= 2": "dose greater than five dollars greater than or equal to two",
    "[Dune](1965)": "dune nineteen sixty five",
    "[this](and/or that) [it](that) f[i](x)": "this and or that it that f i x",
    "[note][main] up": "note main up",
    "If a<b, stop.": "if a less than b stop",
    "x>y x<=y x!=y": "x greater than y x less than or equal to y x not equal to y",
    "x<b>c": "x less than b greater than c",
    "x<b and c>d": "x less than b and c greater than d",
    "x<3": "x less than three",
    "use <b to start": "use less than b to start",
    "a <small> man, the <table> tag": "a small man the table tag",
    "List<int> and <your full name>": "list int and your full name",
    "# 1 fan": "number one fan",
    "# of cats": "number of cats",
    "+ 5": "plus five",
    "- 3 degrees": "minus three degrees",
    "10\n- 3\n= 7": "ten minus three equals seven",
    "2*3, 2 *3, 2* 3": "two times three two times three two times three",
    "(x+y)*c*(2)": "x plus y times c times two",
    "x**2": "x to the power of two",
    "dial *69": "dial star six nine",
    "[ERROR]: https://a.com timed out": "error h t t p s colon slash slash a dot com timed out",
    "[7]: http://a.com": "seven h t t p colon slash slash a dot com",
    "Sum: $100\n- $50\n= $50": "sum one hundred dollars minus fifty dollars equals fifty dollars",
    "9\n+ 2 tax\n- 5 off\n= 6": "nine plus two tax minus five off equals six",
    "y = a\n  - b\n  + c": "y equals a minus b plus c",
    "net = price\n  - fee\n  - tax": "net equals price minus fee minus tax",
    "Change:\n- 5%\n+ 3%": "change minus five percent plus three percent",
    ">¾ full": "greater than three quarters full",
    "Ticket\n# 4000 is closed": "ticket number four thousand is closed",
    "Forecast:\n- 5 degrees tonight": "forecast minus five degrees tonight",
    "Temps\n- 5 °C\n- 8 °C": "temps minus five degrees celsius minus eight degrees celsius",
    "x *= 2": "x times equals two",
    "Call handlers[name](it.body)": "call handlers name it dot body",
    "[Bob](bob@a.com) or [Al](he/him/his)": "bob bob at a dot com or al he or him or his",
    "See [the file](/my docs/) now": "see the file slash my docs slash now",
    "Usage: cp <a> <b>": "usage c p a b",
    "A<B>C": "a less than b greater than c",
    "<summary> Fix the bug": "summary fix the bug",
    "~~~Chorus\nla la\n~~~": "chorus la la",
    'Use <audio id="a"> so': "use audio i d equals a so",
    'add <my:part name="b">': "add my part name equals b",
    "C:\\.config": "c colon backslash dot config",
}
MARKDOWN = {
    "> He said\n> 50 came": "he said fifty came",
    "> 1. Mix\n> 2. Bake": "one mix two bake",
    "# 1. Start\nGo": "one start go",
    "# 10 Tips\n\nGo": "ten tips go",
    "+ 2 eggs\n+ 3 cups": "two eggs three cups",
    "- 3 eggs": "three eggs",
    "- 3\n- 4": "three four",
    "*in 2020* 5 came, *5 more* left": "in twenty twenty five came five more left",
    "[b](b.md) [c](#top) [d](../d) [e](LICENSE)": "b c d e",
    "See [it][ref]. More. And more.\n\n[ref]: https://x.com": "see it more and more",
    '<img src="c.png" alt="A red cat" width="9"> sat <img alt="" src="d.png">': "a red cat sat",
    "- [x] paid\n- [ ] sent": "done paid sent",
    "- Sunny\n- 20 degrees": "sunny twenty degrees",
    "Prices:\n- $5\n- $10": "prices five dollars ten dollars",
    "*sub*sets": "subsets",
    "| b || c |": "b c",
    "<details>\n<summary>More</summary>\nText": "more text",
    "[top]: https://x.com\n\nSee [it][top].": "see it",
    "<p>Be <i> so. Very so. </i> bold": "be so very so bold",
}
PROSE = [
    "Hours\n09:00:00 -> 17:00:00 daily.",
    "09:00:00 --> 17:00:00\nOpen",
    "1\n09:00:00 -> 17:00:00\nOpen",
    "12:00:00.123 -> Hello",
    "12:00:00.123 --> 12:00:01.456\nDone",
    "01:23.456 -> 01:22.100\nFaster",
    "00:30:00 --> 00:45:00\nNight bus N1\n05:00:00 --> 05:30:00\nFirst train",
    "0:00:00 --> 0:05:00\nWarm up",
    "1\n00:30:00 -> 00:45:00\nBreak",
    "1\n00:05:00 --> 00:10:00\nStretch",
    "42\n12:30:45.123 --> request sent",
    "WEBVTT is a format.\nCues look like this:\n00:01.000 --> 00:02.000\nThat is all.",
    "WEBVTT\n\nCues look like this:\n00:01.000 --> 00:02.000\nThat is all.",
    '<?xml version="1.0"?>\n<note>Hi</note>',
    "WEBVTT is a format.\nIt has cues.",
    f"A cue looks so:\n1\n{CUE}\nHello.",
]
SUBTITLES = {
    "WEBVTT\n\n00:01.000 --> 00:02.000\n42\n\n00:02.000 --> 00:03.000\nGo.": "forty two go",
    f"{CUE}\n42\n\n{NEXT}\nGo.": "forty two go",
    f"{CUE}\nRoom\n42\n{NEXT}\nGo.": "room forty two go",
    f"1\n{CUE}\n42\n2\n{NEXT}\nGo.": "forty two go",
    f"1\n\n{CUE}\n\n42\n\n\n2\n\n{NEXT}\n\nGo.": "forty two go",
    "1\n00:00:01 --> 00:00:02\nGo.": "go",
    "1\n00:00:01,000 -> 00:00:02,000\nGo.": "go",
    "WEBVTT\nKind: captions\n\nSTYLE\n::cue {\n}\n\nintro\n00:01.000 --> 00:02.000\nGo.": "go",
    f'1\n{CUE} X1:1\n<font color="red"><laughs> x<b and c>d</font>': (
        "laughs x less than b and c greater than d"
    ),
    f"1\n{CUE}\n3.5 -> 4": "three point five to four",
    "WEBVTT - Part 1. The start\n\nNOTE a. B\n\n00:01.000 --> 00:02.000\nGo.": "go",
}


def said(text, input_format="auto"):
    return " ".join(word.spoken for word in read(text, input_format=input_format))


@pytest.mark.parametrize(("text", "expected"), (SIGNS | MARKDOWN | SUBTITLES).items())
def test_a_guess_says_every_word_and_sign_and_no_markup(text, expected):
    assert said(text) == said(text.replace("\n", "\r\n")) == expected
    assert read(iter(text)) == read(text)


@pytest.mark.parametrize("text", [*PROSE, *SIGNS])
def test_prose_reads_as_plain_text_does(text, caplog):
    assert said(text) == said(text, "text")
    assert not caplog.records


@pytest.mark.parametrize(
    ("input_format", "text", "expected"),
    [
        ("text", "<speak> opens [it](b.md) <!-- so -->", "speak opens it b dot m d so"),
        ("text", 'Hi <break time="1s"/>', "hi break time equals one second slash"),
        ("markdown", ">50 mg of [Dune](1965)\n+ 5", "fifty milligrams of dune five"),
        ("ssml", ' Café <break time="1s"/> R&amp;D', "cafe r and d"),
        ("ssml", "<s>One.</s><s>Two.</s>", "one two"),
        ("ssml", "<speak>Hi</speak>", "hi"),
        ("subtitles", "09:00:00 -> 17:00:00\nOpen. Now.", "open now"),
    ],
)
def test_a_format_settles_it(input_format, text, expected):
    words = read(text, input_format=input_format)
    assert said(text, input_format) == expected
    assert all(text[slice(*word.span)] == word.text for word in words)
    assert read(iter(text), input_format=input_format) == words


@pytest.mark.parametrize(
    ("input_format", "text", "cause"),
    [
        ("subtitles", "Hello.", "found no subtitles"),
        ("ssml", "Hi\né <s>x</p>", "line 2, column 9: mismatched tag"),
        ("ssml", '<?xml version="1.0"?><html>Hi</html>', "root must be <speak>"),
        ("html", "Hello.", "must be auto, text, markdown, ssml or subtitles"),
    ],
)
def test_a_wrong_format_is_named(voice, input_format, text, cause):
    with pytest.raises(InputError, match=cause):
        voice.plan(text, input_format=input_format)


@pytest.mark.parametrize(
    "text", ['Go. Write <break time="1s"/> here. Then go. Now.', "Say [it](/T QQ1/). Then go."]
)
def test_wrong_markup_is_read_aloud_with_one_warning_unless_errors_are_asked_for(text, caplog):
    expected = [word.spoken for word in read(text, input_format="text")]
    for given in (text, iter(text)):
        caplog.clear()
        assert [word.spoken for word in read(given, unreadable="describe")] == expected
        assert len(caplog.records) == 1


def test_a_definition_may_come_long_after_its_link():
    text = "See [it][ref] and [1]. " + "So it goes on. " * 300 + "\n\n[ref]: http://x.com\n"
    text += "[1]: http://y.com\nEnd."
    assert said(text) == "see it and one " + "so it goes on " * 300 + "end"
    assert read(text.splitlines(keepends=True)) == read(text)
    assert read(text[i : i + 40] for i in range(0, len(text), 40)) == read(text)


@seeds(30, quick=8)
def test_lookalikes_in_fragments_read_as_the_whole_does(seed):
    rng = random.Random(seed)
    pieces = [*SIGNS, *MARKDOWN, *PROSE, "Go on.", "```"]
    text = "".join(rng.choice(pieces) + rng.choice([" ", ". ", "\n", "\n\n"]) for _ in range(25))
    choices = TextOptions(input_format=rng.choice(["auto", "auto", "text", "markdown"]))
    size = rng.choice([3, 11])
    fragments = [text[i : i + size] for i in range(0, len(text), size)]
    assert list(read_sentences(fragments, choices)) == list(read_sentences(text, choices))


def test_the_command_takes_a_format_for_each_part(tmp_path):
    text, times = "<speak> opens\n[it](b.md)", tmp_path / "a.json"
    output = ["-o", str(tmp_path / "a.wav"), "--timestamps", str(times), "--split", "line"]
    assert main(["say", text, "--input-format", "text", *output]) == 0
    parts = [json.loads(path.read_bytes())["words"] for path in sorted(tmp_path.glob("a-*.json"))]
    assert [[word["text"] for word in part] for part in parts] == [
        ["speak", "opens"],
        ["it", "b.md"],
    ]


def test_data_files_may_have_crlf_line_ends(tmp_path, monkeypatch):
    text = "Reglue the aardvark, zzz. I have read it, and the wind will close it."
    expected, table = read(text), heteronyms._table()
    for module, name in [(lexicon, "PATH"), (lexicon, "HEADWORDS"), (heteronyms, "TABLE")]:
        lines = getattr(module, name).read_bytes().splitlines()
        (tmp_path / name).write_bytes(b"\r\n".join([*lines, b""]))
        monkeypatch.setattr(module, name, tmp_path / name)
    assert lexicon.is_headword("glue")
    assert heteronyms._table.__wrapped__() == table
    assert read(text) == expected
