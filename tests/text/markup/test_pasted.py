"""What chat replies, articles and READMEs hold besides prose."""

import random
from operator import length_hint

import pytest
from reading import read, said, seeds, sounds

from fastspeech2.text import TextOptions, read_sentences

UNSPOKEN = {
    "<think>The time. ``` Look.</think>It is noon.": "it is noon",
    "Hi. <thinking>\nSoup?\n</thinking>\n# Soup\nNow.": "hi | soup | now",
    "Use the <think> tag, or `<think>a</think>`": "use the think tag or think a slash think",
    "<answer>Go.</answer><|im_end|>": "go",
    "<|im_start|>assistant\nIt is <spell>58 A</spell>.</s>": "it is five eight a",
    "Hi <!-- a.\nB --> there<style>p {}</style>": "hi there",
    "In spring.[12] It fell[3][8], or not.[citation needed]": "in spring | it fell or not",
    "By ship.[^3] Tea came [5, 7].<sup>8</sup> So.¹² Go【4:0†source】": "by ship | tea came | so "
    "| go",
    "Press [1] for items[2], x[3] or metres²": "press one for items two x three or metres squared",
    "[![Build](https://a.com/b.svg)](https://a.com) passes": "build passes",
    "## 2. See [[this]](docs/a.md) and '.git'": "two see this and dot git",
    "It sank at last.:12,40 The Price Index[4] rose": "it sank at last | the price index rose",
    "Count pers.:12 adults": "count pers twelve adults",
    "[![Our rules][rules]][Our rules]\n\n[rules]: https://a.com/b.svg\n": "our rules",
    "“[T]hey walk[ed] far”": "they walked far",
    "1. Cut\n1. Fold\n1. Glue [Name]'s hat": "one cut | fold | glue name's hat",
    "So:\nw = right - left\nn = a * items[1]\nGo": "so w equals right minus left | n equals a "
    "times items one | go",
    "Add:\n\n    <script>go</script>\n\nDone": "add | script go slash script | done",
    "Try `(a|b)?[c]` on src/*.war": "try a vertical bar b question mark c on s r c slash "
    "star dot war",
    "Run `cd -` now": "run c d dash now",
    "> [!NOTE]\n> Go": "note go",
}
FORMULAS = {
    "Solve $2x + 3 = 11$ for $a$.": "solve two x plus three equals eleven for a",
    r"$\frac{1}{2} \pi r^2$ and \(x \leq 7\)": (
        "one half pi r squared and x less than or equal to seven"
    ),
    "$$\n\\sum_{i=1}^{n} |x_i|\n$$": "the sum from i equals one to n the absolute value of x sub i",
    r"\[ f(x) = \frac{\sqrt{x}}{n!} \]": "f of x equals the square root of x over n factorial",
    r"$3 \times 10^{-3} \text{ kg}$": "three times ten to the power of minus three kilograms",
    "Pay $5 or 10$, $5-$10, $HOME/$USER": (
        "pay five dollars or ten dollars five to ten dollars dollar home slash dollar user"
    ),
}
MARKS = {
    "It is ~~$40~~ $25.": "it is crossed out forty dollars twenty five dollars",
    "| Plan | Backups |\n|---|---|\n| Basic | ✗ |\n| Pro | ✓ |": "plan backups | basic no "
    "| pro yes",
    "Name | Age\n---|---\nAnn | 30": "name age | ann thirty",
    "✅ Passport\n❌ Visa": "yes passport | no visa",
    "1. [x] Pay\n2. [ ] Go": "one done pay | two go",
    "Dial *123#, or press *. Visa ****6139": (
        "dial star one two three pound or press star | visa ending in six one three nine"
    ),
    "Put `;` after `enum.Flag` or MY\\_NAME": (
        "put semicolon after enum dot flag or my underscore name"
    ),
    "```c\nchar *s = (W - top) * N / size; // up - down\nrun -quiet self._n\n```": (
        "char asterisk s equals w minus top times n divided by size slash slash up down "
        "| run dash quiet self dot n"
    ),
    "Add `-v`": "add dash v",
    '[![Map](a.png)](https://a.com "The map") here': "map here",
    "Logo\n\n  /\\_/\\  ___/ \\__\n\nGo": "logo | go",
    "The A* search finds |x|": "the a star search finds the absolute value of x",
}
FRONT_MATTER = {
    "---\ntitle: Beans. And peas\ntags:\n  - a\n---\nThey are up.": "they are up",
    '+++\ntitle = "Beans"\n+++\n\n# Up': "up",
    "---\nWarning: hot\n---\nGo.": "warning hot | go",
    "---\nnote: this. It never ends\nSo it is read.": "note this | it never ends so it is read",
    "<think> tags hide. So it is read.": "think tags hide | so it is read",
}
STRESSED = {
    "I *really* mean __very good__ work": {"really": 1, "very": 1, "good": 1},
    "**No. Never.** So <em>go</em>.": {"No": 1, "Never": 1, "go": 1},
    "***Do not go there*** now": dict.fromkeys(["Do", "not", "go", "there"], 0.5),
    "*A long aside is **not** said word by word.*": {"not": 1},
    "Go.\n\n*20% of 1.5 is not much to spare, is it*": {},
    "So 2*3*4, `*a*`, my_own_file and * this * are not": {},
}


@pytest.mark.parametrize(("text", "expected"), (UNSPOKEN | FORMULAS | MARKS | FRONT_MATTER).items())
def test_pasted_text(text, expected):
    assert said(text) == said(text.replace("\n", "\r\n")) == expected
    assert read(iter(text)) == read(text)


@pytest.mark.parametrize(("text", "expected"), STRESSED.items())
def test_italics_and_bold_stress_a_few_words(text, expected):
    assert {w.text: w.style.emphasis for w in read(text) if w.style.emphasis} == expected
    assert read(iter(text)) == read(text)
    assert not any(word.style.emphasis for word in read(text, input_format="text"))


@pytest.mark.parametrize("cut", [str, iter])
def test_reasoning_that_is_cut_off_is_skipped_with_a_warning(cut, caplog):
    assert said(cut("Hello.\n<think>\nThey want soup. Or")) == "hello"
    [warning] = caplog.messages
    assert warning.endswith("at offset 7: it is never closed by </think>")


@pytest.mark.parametrize("input_format", ["auto", "text", "markdown"])
@pytest.mark.parametrize(
    ("shown", "is_said"),
    [
        ("/ˈlɪmə/", True),
        ("/ˈli.mə pəˈruː/ ⓘ", True),
        ("[ˈlima]", True),
        ("/θ/", True),
        ("[ˈʎiːmø ɣ]", False),
        ("/ˈliːmə, -mɑː/", False),
    ],
)
def test_a_pronunciation_in_prose_is_said_or_skipped(shown, is_said, input_format, caplog):
    text = f"Go on. Lima ({shown}) is dry. It is big. So it goes."
    words = read(text, input_format=input_format)
    assert [word.is_fixed for word in words] == [False] * 3 + [True] * is_said + [False] * 8
    assert read(iter(text), input_format=input_format) == words
    assert len(caplog.records) == 2 * (not is_said)


def test_a_pronunciation_in_prose_has_its_own_sounds():
    assert sounds("Say /ˈpærɪs/.")["ˈpærɪs"] == "P AE1 R IH0 S"
    assert said("From [0, θ] or a/θ/b") == "from zero theta or a slash theta slash b"


def test_captions_have_no_bars_or_citations():
    words = read("| Name | Age |\n|---|---|\n| Ann[12] | 30 |")
    assert "".join(word.caption for word in words).split() == ["Name,", "Age", "Ann,", "30"]


@seeds(40, quick=6)
def test_pasted_text_in_fragments_reads_as_the_whole_does(seed):
    rng = random.Random(seed)
    pieces = [*UNSPOKEN, *FORMULAS, *MARKS, *STRESSED, "It costs $5. Go on.", "So it goes. " * 9]
    text = rng.choice([*FRONT_MATTER][:4]) + "\n"
    text += "".join(rng.choice(pieces) + rng.choice([" ", ". ", "\n", "\n\n"]) for _ in range(30))
    size = rng.choice([3, 11])
    choices = TextOptions(input_format=rng.choice(["auto", "auto", "markdown"]))
    fragments = [text[i : i + size] for i in range(0, len(text), size)]
    assert list(read_sentences(fragments, choices)) == list(read_sentences(text, choices))


@pytest.mark.parametrize(
    "before",
    [["<think>", *["So it may be. "] * 900, "</th", "ink>"], ["It costs $5 and so "], ["*So "]],
    ids=["reasoning", "price", "star"],
)
def test_a_sentence_is_not_held_back_by_what_came_before(before):
    after = [f"{word} " for word in "it may go on as it ends. Then more will come.".split()]
    fragments = iter([*before, *after])
    next(read_sentences(fragments))
    assert length_hint(fragments) == 3


def test_a_respelling_is_a_pronunciation_and_a_path_is_not():
    words = read("[Siobhan](/shiv-AWN/) [Nguyen](/WIN/) [Help](/FAQ/) [API](/API/) (shiv-AWN)")
    assert [word.is_fixed for word in words] == [True, True, False, False, False]
    assert words[0].symbols[:-1] == words[-1].symbols[:-1] == ("SH", "IH0", "V", "AO1", "N")
