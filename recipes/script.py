"""The text that the bundled voice learns from: prose, dictionary examples and everyday prompts."""

import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from fastspeech2.text.english import numbers
from fastspeech2.text.english.lexicon import look_up

CHOICES = {
    "first": """Aaron Alice Amir Anna Ben Carlos Charlotte Chloe Daniel Diego Elena Emma Fatima
        George Grace Hannah Ivan Jack Jasmine Joy Julia Kevin Laura Leo Lucy Maria Mei Nathan Nina
        Olivia Omar Paul Rachel Roy Ruth Sam Sophie Theo Tom Victor Wendy Yusuf Zoe""",
    "last": """Adams Baker Boyle Brown Chen Cohen Davis Evans Fischer Garcia Hughes Ito Johnson Kim
        Lopez Murphy Novak Owens Patel Quinn Rossi Schmidt Singh Thatcher Vaughan Wright Young""",
    "city": """Amsterdam Athens Atlanta Beijing Berlin Boston Cairo Chicago Delhi Denver Detroit
        Dublin Geneva Houston Lisbon London Madrid Miami Moscow Nairobi Oslo Paris Phoenix Rome
        Seattle Sydney Tokyo Toronto Vienna Warsaw Zurich""",
    "day": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "month": """January February March April May June July August September October November
        December""",
    "letter": " ".join("BCDEFGHIJKLMNOPQRSTUVWXYZ"),
    "digit": " ".join(numbers.ONES[:10]),
}
AUXILIARY = "is|was|are|were|can|could|will|would|should"


def script(
    transcripts: Path, wordnet: Path, held_out: list[Path], seed: int
) -> tuple[list[str], list[str]]:
    """Lines for every speaker, and a far longer shuffled list to share out among them."""
    rng = random.Random(seed)
    prompts = Path(__file__).with_name("prompts.txt").read_text("utf-8").splitlines()[1:]
    vocabulary = {kind: _common_words(wordnet, kind) for kind in ("noun", "verb", "adj")}
    fill = _filler(rng, vocabulary)
    examples = sorted(set(_examples(wordnet)))
    statements = [line for line in examples if line[-1] == "." and len(line.split()) >= 6]
    single_words = sorted({word for words in vocabulary.values() for word in words})

    everyone = [line for line in prompts if "{" not in line]
    everyone += [f"{item}." for item in ["A", *CHOICES["letter"].split(), *numbers.ONES]]
    shared = [
        *rng.sample(sorted(set(_prose(transcripts))), 3000),
        *rng.sample(statements, 9000),
        *(line for line in examples if line[-1] in "?!"),
        *_questions(statements),
        *(fill(line) for line in prompts if "{" in line for _ in range(25)),
        *(f"{word}." for word in rng.sample(single_words, 1100)),
    ]
    rng.shuffle(shared)

    banned = {_key(line) for path in held_out for line in path.read_text("utf-8").splitlines()}

    def usable(lines: list[str]) -> list[str]:
        lines = [line[0].upper() + line[1:] for line in dict.fromkeys(lines)]
        return [line for line in lines if _is_plain(line) and _key(line) not in banned]

    return usable(everyone), usable(shared)


def _key(line: str) -> str:
    line = re.sub(r"\d", lambda digit: numbers.digits(digit[0]), line)
    return " ".join(re.findall(r"[a-z']+", line.lower()))


def _is_plain(line: str) -> bool:
    """Only words of the lexicon, so that no label is a guess."""
    words = re.findall(r"[a-z]+(?:'[a-z]+)*", line.lower())
    known = all(look_up(word.removesuffix("'s")) for word in words)
    return known and 0 < len(words) <= 30 and not re.search(r"[^A-Za-z' ,.;:?!—-]", line)


def _prose(transcripts: Path) -> Iterator[str]:
    """LJSpeech's fragments, joined into sentences again. Chapter LJ001 is kept for measuring."""
    rows = [line.split("|") for line in transcripts.read_text("utf-8").splitlines()]
    text = " ".join(row[-1] for row in rows if not row[0].startswith("LJ001")).replace('"', "")
    for sentence in re.split(r"(?<=[a-z]{3}[.?!]) (?=[A-Z])", text):
        if len(sentence.split()) >= 5:
            yield sentence


def _examples(wordnet: Path) -> Iterator[str]:
    for kind in ("noun", "verb", "adj", "adv"):
        for example in re.findall(
            r'[;:] "([a-zA-Z][^"\n]+)"', (wordnet / f"data.{kind}").read_text()
        ):
            example = example.strip(" ;,")
            yield example if example[-1] in ".?!" else example + "."


def _questions(statements: list[str]) -> Iterator[str]:
    for line in statements:
        if match := re.fullmatch(rf"(?i)(he|she|they|we|you|it) ({AUXILIARY}) ([^,;]+)\.", line):
            yield f"{match[2]} {match[1].lower()} {match[3]}?"


def _common_words(wordnet: Path, kind: str) -> list[str]:
    """Words with at least two senses that WordNet's tagged texts contain."""
    rows = (line.split() for line in (wordnet / f"index.{kind}").read_text().splitlines())
    rows = (row for row in rows if len(row) > 5 and row[0].isalpha() and len(row[0]) > 2)
    return [row[0] for row in rows if row[2].isdigit() and int(row[5 + int(row[3])]) >= 2]


def _filler(rng: random.Random, vocabulary: dict[str, list[str]]) -> Callable[[str], str]:
    choices = {name: words.split() for name, words in CHOICES.items()} | vocabulary
    choices |= {
        "adjective": vocabulary["adj"],
        "small": [numbers.cardinal(n) for n in range(2, 100)],
        "number": [numbers.cardinal(int(10 ** rng.uniform(2, 5))) for _ in range(500)],
        "year": [numbers.year(n) for n in range(1850, 2040)],
        "ordinal": [numbers.ordinal(str(n)) for n in range(1, 32)],
        "time": [
            f"{numbers.pair(hour, minute)} {half}"
            for hour in range(1, 13)
            for minute in range(5, 60, 5)
            for half in ("a.m", "p.m")
        ],
    }
    return lambda line: re.sub(r"\{(\w+)\}", lambda slot: rng.choice(choices[slot[1]]), line)
