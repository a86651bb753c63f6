"""Markdown, pauses, inline pronunciations and the user's lexicon."""

import textwrap

import pytest
from reading import read

from fastspeech2 import InputError, Lexicon
from fastspeech2.books import chapters
from fastspeech2.text import Choices, read_sentences
from fastspeech2.text.english.notation import parse_phonemes
from fastspeech2.text.languages import front_end
from fastspeech2.text.symbols import GAPS

TOMATO = "T AH0 M AA1 T OW0"


def said(text, lexicon=None):
    """The words, with a bar between utterances."""
    return " | ".join(
        " ".join(w.spoken for w in part) for part in read_sentences(text, Choices(lexicon))
    )


def sounds(text, lexicon=None):
    words = [word for part in read_sentences(text, Choices(lexicon)) for word in part]
    return {word.text: " ".join(s for s in word.symbols if s not in GAPS) for word in words}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Plan\n- **Buy** rope", "plan | buy rope"),
        ("\ufeff# Plan #\nbuy rope", "plan | buy rope"),
        ("Plan\n====\nbuy rope\n\n***\n\nrest", "plan | buy rope | rest"),
        ("See [the guide](https://example.com/a?b=1) first.", "see the guide first"),
        ('[a](/docs/) ![a cat](c_(1).png "Cat") [b](/x/y/)', "a a cat b"),
        ("He [sic](and more) said", "he sic and more said"),
        (
            "Steps:\n1. Mix\n2) Bake it\n   well\n3. Go\nThen eat",
            "steps | one mix | two bake it well | three go | then eat",
        ),
        ("+ one\n* two\n• three\n- [ ] four", "one | two | three | four"),
        ("> quoted\n> text\n>\n> more", "quoted text | more"),
        ("| a | 5 |\n|:--|--:|\n| km | 7 |", "a five | kilometers seven"),
        ("Run:\n```python\nprint it\n```\nDone", "run | print it | done"),
        ("_very_ ~~old~~ `code`, **$5** million", "very old code five million dollars"),
        ("2 * 3, my_file", "two times three my underscore file"),
        ('<b>R&amp;D</b><br>caf&eacute; <a href="x">here</a>', "r and d | cafe here"),
        ("Mail <help@example.com> now", "mail help at example dot com now"),
        ("an exam-\nple of well-\nknown text", "an example of well known text"),
        ("Chapter One\nIt began.\nMilk\nEggs", "chapter one | it began | milk | eggs"),
        ("Use `<b>` or `[a](b)`", "use b or a b"),
        ("```\n<break/>\n# x\n```\n# Done", "break slash | x | done"),
        ("10<sup>6</sup> on the 1<sup>st</sup>", "ten to the power of six on the first"),
        ("Hi <!-- no --> [you][1] [API](/API/)\n\n[1]: https://x.com/y", "hi you a p i"),
        ("Plan:\n9:00 -> 10:00 rest", "plan nine o'clock to ten o'clock rest"),
        ("\x1b[32mgo\x1b[0m", "go"),
    ],
)
def test_markdown(text, expected, newline):
    assert said(text.replace("\n", newline)) == expected


@pytest.mark.parametrize("width", range(24, 80, 5))
def test_hard_wrapped_prose_reads_as_one_line_does(width):
    text = (
        "On Monday I met Dr. Mary Smith and John F. Kennedy in New York, where we paid "
        "$7.4 million for 12 km of road. It was the 3rd of May in 1906, and I said that I would "
        "go to London."
    )
    wrapped = textwrap.fill(text, width)
    assert [(w.symbols, w.after) for w in read(wrapped)] == [
        (w.symbols, w.after) for w in read(text)
    ]


def test_pauses_grow_with_the_break():
    texts = ["a\nb", "a (b)", "a — b", "a. B", "a... b", "- a\n- b", "a.\n\nB", "# a\nb"]
    rests = [read(text.replace("a", "tea"))[0].after.rest for text in texts]
    assert rests[0] == read('"Why?" she asked.')[0].after.rest == 0
    assert read("tea " * 50 + "time.\nMore")[-2].after.rest == rests[-2]
    assert rests == sorted(set(rests))


def test_spans_and_captions_leave_markup_out():
    words = read("## “**Café**,” (he said)\nsee [this](http://x.y).")
    assert [word.text for word in words] == ["Café", "he", "said", "see", "this"]
    assert "".join(word.caption for word in words) == "“Café,” (he said) see this."


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (TOMATO, TOMATO),
        (TOMATO.lower(), TOMATO),
        ("/təˈmɑːtəʊ/", TOMATO),
        ("tə.'mɑ.toʊ", TOMATO),
        ("t ax m aa 1 t ow", TOMATO),
        ("K AE T", "K AE1 T"),
        ("ˈʤʌd͡ʒɪŋ", "JH AH1 JH IH0 NG"),
        ("ˈbʌɾn̩", "B AH1 T AH0 N"),
        ("ˌæftɚˈnuːn", "AE2 F T ER0 N UW1 N"),
        ("əbaʊt", "AH0 B AW1 T"),
        ("bɜːrd", "B ER1 D"),
    ],
)
def test_notations(written, expected):
    assert " ".join(parse_phonemes(written, "word")) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[x](/T QQ1/)", "'QQ1'"),
        ("[x](/tʘa/)", "'ʘ'"),
        ("[x](/T1 AA/)", "'T1'"),
        ("[](/T AA1/)", "needs a word"),
        ('Hi <break time="1s"/> there', "<speak>"),
        ("Fine.\nNow 你好", "你.*line 2, column 5"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_inline_pronunciations():
    found = sounds(f"A [tomato](/{TOMATO}/)'s [北京](/beɪˈʤɪŋ/) [read](/ɹɛ(d))")
    assert list(found.values())[1:] == [TOMATO + " Z", "B EY0 JH IH1 NG", "R EH1 D"]


def test_a_lexicon_changes_its_words_and_no_others():
    entries = {
        "Nguyen": "wɪn",
        "C++": "S IY1",
        "US": "Y UW1",
        "new york": "N UW1",
        "don": "D OW1 N",
    }
    lexicon = Lexicon(entries | {"Polish": "P OW1", "polish": "P AA1", "zorb": "K AH1 B"})
    text = "Dr. NGUYEN's C++ helps us in the US, New\nYork; don't polish Polish zorbs"
    found, usual = sounds(text, lexicon), sounds(text)
    assert {word: found[word] for word in found if found[word] != usual.get(word)} == {
        "NGUYEN's": "W IH1 N Z",
        "C++": "S IY1",
        "US": "Y UW1",
        "New\nYork": "N UW1",
        "polish": "P AA1",
        "Polish": "P OW1",
        "zorbs": "K AH1 B Z",
    }
    assert said("Mail nguyen@example.com", lexicon) == "mail nguyen at example dot com"
    assert sounds("[don](/D IY1/)", lexicon) == {"don": "D IY1"}


@pytest.mark.parametrize(
    "content",
    [
        f"tomato {TOMATO}\ncafé K AE1 F\n",
        f";;; mine\nTOMATO  {TOMATO}\nTOMATO(2)  T AA1\n\nCAFÉ  K AE1 F",
        f'My words\r\n\r\n"Word","Pronunciation"\r\n"tomato","{TOMATO}"\r\n,\r\ncafé,K AE1 F,\r\n',
        f"# mine\ntomato\t{TOMATO}  # British\ncafé\tk ae1 f",
        f"tomato; {TOMATO}\ncafe\u0301 = kæf",
        f'Notes;IPA;Word\n"a; b";{TOMATO};tomato\n;kæf;café',
        f"word   ipa\ntomato {TOMATO}\ncafé /kæf/",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lexicon_files(tmp_path, content, encoding):
    (tmp_path / "words").write_bytes(content.encode(encoding))
    found = sounds("Tomato café", Lexicon.load(tmp_path / "words"))
    assert found == {"Tomato": TOMATO, "café": "K AE1 F"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a EY1\nb B XX", "line 2.*'XX'"),
        ("van der vændɚ", "line 1.*two spaces"),
        ("lonely", "line 1.*needs"),
        ("a EY1\na AH0", "line 2.*already"),
    ],
)
def test_a_bad_lexicon_names_the_line(tmp_path, content, cause):
    (tmp_path / "words").write_text(content)
    with pytest.raises(InputError, match=cause):
        Lexicon.load(tmp_path / "words")


@pytest.mark.parametrize(
    ("text", "firsts"),
    [
        (
            "Title\n\nCHAPTER I.\nAs in\nchapter two.\n\nChapter Two: Home\nMore",
            ["Title", "CHAPTER", "Chapter"],
        ),
        ("# Book\n## One\ntext\n### Detail\n## Two\ntext", ["#", "##", "##"]),
        (
            "Chapter 1\nChapter 2\n\nPart I\nChapter 1\nx\nChapter 2\nx",
            ["Chapter", "Part", "Chapter"],
        ),
        ("## Chapter 1\nx\n## Chapter 2\nx\n## Afterword\nx", ["##"] * 3),
        ("One\n===\ntext\n\nTwo\n===\ntext", ["One", "Two"]),
    ],
)
def test_chapters(text, firsts):
    spans = chapters.split(text, "chapter", front_end("en"))
    assert [text[start:end].split()[0] for start, end in spans] == firsts
    assert "".join(text[start:end] for start, end in spans) == text
