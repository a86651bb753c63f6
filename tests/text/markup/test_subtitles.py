"""In every dialect of subtitles, each line is said at its time, and no time or tag is."""

import json
import random

import pytest
from reading import read, said, seeds

from fastspeech2 import InputError
from fastspeech2.text.markup.formats import format_of

ONE, TWO = "00:00:01,000 --> 00:00:02,000", "00:00:03,500 --> 00:00:04,000"
VTT_ONE, VTT_TWO = "00:01.000 --> 00:02.000", "00:03.500 --> 00:04.000"
EVENTS = (
    "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
)
DIALOGUE = "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,"
SEGMENTS = [
    {"id": 0, "start": 1.0, "end": 2, "text": " Hello.", "words": [{"word": "x", "start": 1}]},
    {"id": 1, "start": 3.5, "end": 4, "text": ' "Gó."\n', "tokens": [1, 2]},
]
DIALECTS = [
    *(
        f"1\n{ONE}\nHello.\n\n2\n{TWO}\nGo.\n".replace(old, new)
        for old, new in [
            *(
                (" --> ", arrow)
                for arrow in [" - ", " -- > ", " – ", "→", "  ---> ", " --&gt; ", " "]
            ),
            *((",", point) for point in [".", ":", ", ", "，"]),
            *((":", colon) for colon in [": ", "："]),
            ("00:00:0", "0:0:"),
            ("00:00:", "00.00."),
            ("\n\n", "\n"),
            ("\n", "\n\n"),
            ("\n", "\r"),
            ("\n", "\r\r\n"),
            ("\n00", " 00"),
            ("\n00", ".\n00"),
            ("\n2\n", "\n\ufeff2\n"),
        ]
    ),
    f"1\n{ONE}\nHello.\n\n2\n{TWO.replace('-->', '-- >')}\nGo.",
    f"1\n{ONE}\nHello.\n{TWO.replace('-->', '-')}\nGo.\n\n\x1a",
    f"{ONE} Hello.\n{TWO} Go.",
    f"WEBVTT of a film.\nany\n\nWho?\n{VTT_ONE} a:1 x\nHello.\n\nNOTE\nb\n\n{VTT_TWO}\nGo.",
    f"WEBVTT\n\nNOTE\n{'long ' * 3000}\n\n{VTT_ONE}\nHello.\n\nSTYLE\n::cue {{}}\n\n{VTT_TWO}\nGo.",
    f"WEBVTT\n{VTT_ONE}\nHello.\n\nWEBVTT\nX-TIMESTAMP-MAP=LOCAL:00:00:00.000\n\n{VTT_TWO}\nGo.",
    "0:00:01.000,0:00:02.000\nHello.\n\n0:00:03.500,0:00:04.000\nGo.",
    f"[{VTT_ONE}]  Hello.\n[{VTT_TWO}]  Go.",
    f"Detected language: English\n[{VTT_ONE}] Hello.\n[{VTT_TWO}]\nGo.",
    f"[{ONE}]   Hello.\n[{TWO}]   Go. [SPEAKER_TURN]\n\nwhisper_print_timings: load".replace(
        ",", "."
    ),
    "[00:01.000 -> 00:02.000] Hello.\n[00:03.500 -> 00:04.000] Go.",
    "[1.00s -> 2.00s] Hello.\n[3.50s -> 4.00s] Go.",
    "start\tend\ttext\n1000\t2000\tHello.\n3500\t4000\tGo.\n",
    "text\tend\tstart\nHello.\t2000\t1000\nGo.\t4000\t3500\n",
    'speaker,start,text,end\nA,1000,"Hello.",2000\nB,3500,"Go.",4000\n',
    "start\tend\ttext\tnote\t\n1000\t2000\tHello.\ta, b\t\n3500\t4000\tGo.\t\t\n",
    '"Start"; "End"; "Text"\n"1000.0";2000;"Hello."\n3500;4000;Go.',
    'start,end,text\n1000,2000," Hello."\n3500,4000," Go."\n',
    json.dumps({"text": " Hello. Go." * 999, "segments": SEGMENTS, "language": "en"}),
    json.dumps({"segments": SEGMENTS}, indent=2),
    f"{EVENTS}Dialogue: 0,0:00:03.50,0:00:04.00,Default,,0,0,0,,Go.\n{DIALOGUE}Hello.",
    "[Script Info]\n; Made by hand\nTitle: A film\n\n[V4 Styles]\nFormat: Name, Fontname\n"
    "Style: Default,Arial\n\n[Events]\nFormat: Marked, End, Start, Text\n"
    "Dialogue: Marked=0,0:00:02.00,0:00:01.00,Hello.\nComment: 0,0:00:02.00,0:00:01.00,No.\n"
    "Dialogue: Marked=0,0:00:04.00,0:00:03.50,Go.\n\n[Fonts]\nfontname: a.ttf\n!!%A",
]
TAGS = {
    "{b}Hello{/b} {\\an8}{Y:i}you {all}": "hello you all",
    '<font color="red" size=9>m<B>o</B>st</font><x y=1>ly</x></z>': "mostly",
    "<ruby>SQL<rt>sequel</rt></ruby> <ruby>go<rp>(</rp><rt.a>went</ruby> on": "s q l go on",
    "<c.loud.red>one</c><00:01.500> <lang en-GB>two</lang> <i.a b>six": "one two six",
    "one\\Ntwo\\hsix<br/>ten[br]go": "one two six ten go",
    "R&amp;D&nbsp;is&lrm; on": "r and d is on",
    "{\\an8}<i>- One</i>\\N-Two\n&gt;&gt; Six\n-5": "one | two | six minus five",
    "NOTE this\n9:00 - 10:00": "note this nine o'clock to ten o'clock",
    "Room\n\n7\n\nnow": "room seven now",
}


def timed(text, **choices):
    words = read(text, **choices)
    return [(word.spoken, word.style.cue.start, word.style.cue.end) for word in words]


@pytest.mark.parametrize("text", DIALECTS, ids=range(len(DIALECTS)))
def test_each_dialect_gives_the_same_cues(text, caplog):
    for given in (text, "\ufeff" + text.replace("\n", "\r\n")):
        assert timed(given) == [("hello", 1, 2), ("go", 3.5, 4)]
        assert all(given[slice(*word.span)] == word.text for word in read(given))
    size = 1 if len(text) < 1000 else 500
    assert read(text[i : i + size] for i in range(0, len(text), size)) == read(text)
    assert not caplog.records


@pytest.mark.parametrize("header", [f"1\n{ONE}\n", f"WEBVTT\n\n{VTT_ONE}\n"])
@pytest.mark.parametrize(("text", "expected"), TAGS.items())
def test_tags_are_not_spoken(header, text, expected):
    assert said(header + text) == said(expected.replace(" |", "."))


def test_substation_s_overrides_comments_and_drawings_are_not_spoken():
    lines = [r"{\i1}Yes,{a comment} one,\ntwo{\p1}m 0 0 l 9 9{\c&H0&}b 1{\p0} six", r"{\p1}m 0 0"]
    assert said(EVENTS + "\n".join(DIALOGUE + line for line in lines * 2)) == "yes one two six"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"WEBVTT\n\n{VTT_ONE}\n<v.a Ann &amp; Al>So</v> it <v Bo>is", ["Ann & Al", None, "Bo"]),
        (f"WEBVTT\n\n{VTT_ONE}\n<v Anna>So\nit\n\n{VTT_TWO}\nis", ["Anna", "Anna", None]),
        (EVENTS + DIALOGUE.replace("Default,", "Default,Anna") + "So", ["Anna"]),
        (f"1\n{ONE}\n[SPEAKER_01]: So", ["SPEAKER_01"]),
    ],
)
def test_characters(text, expected):
    assert [word.style.character for word in read(text)] == expected


def cues(*texts, step=1):
    times = (f"00:00:{step * i:02},000 --> 00:00:{step * i + 1:02},000" for i in range(len(texts)))
    return "\n\n".join(f"{timing}\n{text}" for timing, text in zip(times, texts, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (cues("We went to see", "Anna.", "She left."), "we went to see anna | she left"),
        (cues("we went", "to see"), "we went to see"),
        (cues("We went", "to see.", step=9), "we went | to see"),
        (cues("First line", "Second line"), "first line | second line"),
        (cues("(door opens)", "Come in", "- No."), "door opens | come in | no"),
        (cues("It is $5", "million."), "it is five dollars million"),
        (cues("No.", "No."), "no | no"),
        (cues("<u>Go</u> on.", "Go <u>on.</u>", "Go on."), "go on"),
        (
            "00:00:00,000 --> 00:00:01,000\n \nso it\n\n00:00:01,000 --> 00:00:01,010\nso it\n \n\n"
            "00:00:01,010 --> 00:00:02,000\nso it\ngoes\n\n00:00:09,000 --> 00:00:10,000\n \ngoes",
            "so it goes | goes",
        ),
    ],
)
def test_sentences_and_repeats_across_cues(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (f"My film (2020)\n\n1\n{ONE}\nHello.\n\n2\n{TWO}\nGo.", "line 1 is in no cue"),
        (f"1\n{ONE}\nHello.\n\n2\n{TWO}\nGo.\n\n3\n", "line 9 is in no cue"),
        (f"1\n{ONE}\nHello.\n\n2\nGo.", "line 5 has no times"),
        (f"{EVENTS}{DIALOGUE}Hello. Go.\nwrapped", "line 4 is in no cue"),
    ],
)
def test_a_line_out_of_place_is_reported(text, warning, caplog):
    assert said(text) == "hello | go"
    assert warning in caplog.text
    assert read(iter(text)) == read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(
            (f"1\n{ONE}\nHi.\n\n2\n{timing}\nGo.", "line 6: times must look like")
            for timing in [TWO.replace("0", "O", 1), TWO[:-1] + "o", TWO[:12], TWO[:16]]
        ),
        ("0:00:01.000,0:00:02.000\nHi.\n\n0:00:03.x00,0:00:04.000\nGo.", "line 4: times must"),
        (f"[{VTT_ONE}] Hi.\n[00:0x.000 --> 00:04.000] Go.", "line 2: times must"),
        (f"{EVENTS}Dialogue: 0,soon,later,Hi", "line 3: a Dialogue must have the fields layer"),
        (json.dumps({"segments": SEGMENTS})[:-9], "not JSON"),
        ("start\tend\ttext\n0\t900\tHi.\nn/a\t2000\tGo.", "line 3: times must be milliseconds"),
        ("WEBVTT\nKind: captions\n", "found no subtitles"),
    ],
)
def test_a_bad_cue_is_placed(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "[Events]\nFormat: online, or in person",
        "[Script Info] is the first section.",
        "Dialogue: 2 people talk.",
        "[12:00:00.123 --> 12:00:01.456] request sent",
        "[00:15 - 00:45] Introduction",
        "[1.5 -> 2.5] is the range.",
        "0:00:01.000,0:00:02.000\n0:00:03.000,0:00:04.000",
        "00:00 - 01:30\nIntroduction",
        "1. 00:00:10 - 00:00:45\nWarm up",
        "Laps\n1:02.345 - 1:03.456\nSlower",
        "start,end,text\n1,2,Anna",
        '{"text": "Hello", "segments": 3}',
        f"Write it so:\n\n1\n{ONE}\nHello.\n\n2\n{TWO}\nGo.",
    ],
)
def test_prose_is_not_taken_for_subtitles(text):
    assert format_of(text, "auto") == "auto"
    assert read(iter(text)) == read(text)


@seeds(40, quick=10)
def test_any_damage_gives_words_in_the_source_or_a_clear_error(seed):
    rng = random.Random(seed)
    for text in rng.sample([one for one in DIALECTS if len(one) < 1000], 12):
        text = text.replace("Hello.", rng.choice([*TAGS]))
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", *" 0-\n<{,:\\"]) + text[at + 1 :]
        try:
            words = read(text, input_format="subtitles")
        except InputError:
            continue
        assert all(text[slice(*word.span)] == word.text for word in words)
        assert all(word.style.cue.start <= word.style.cue.end for word in words)


def test_a_title_above_whispers_table_is_left_out_with_a_warning(caplog):
    text = "My talk\t\t\n\nstart\tend\ttext\n1000\t2000\tHello.\n3500\t4000\tGo.\n"
    assert [word.spoken for word in read(text)] == ["hello", "go"]
    assert "line 1 is in no cue" in caplog.text
    assert read(iter(text)) == read(text)
