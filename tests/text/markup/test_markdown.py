"""Markdown, pauses and inline pronunciations."""

import textwrap

import pytest
from reading import read, said, sounds

from fastspeech2 import InputError

TOMATO = "T AH0 M AA1 T OW0"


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
        ("_very_ ~~old~~ `code`, **$5** million", "very crossed out old code five million dollars"),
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
