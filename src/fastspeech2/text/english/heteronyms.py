"""Words with several readings, chosen by their sentence. `recipes/heteronyms.py` trains the model.

A small network sees the sentence with the word left out, and says what part of speech fits there:
a noun, a verb, a past tense. It serves all words, so it learns more grammar than one word's
examples show. A linear model weighs its answer with each reading's neighbours and hints.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastspeech2.text.english.accent import AMERICAN, Accent
from fastspeech2.text.english.stems import add_s

TABLE = Path(__file__).parent / "data" / "heteronyms.tsv"
PATH = TABLE.with_suffix(".npz")
PARTS_OF_SPEECH = ("noun", "nouns", "adj", "adv", "verb", "verbs", "past", "ing")
CONTEXT_TOKENS = 12  # on each side
ORDERED_TOKENS = 4  # of those, how many are seen in order
TOKEN = r"[A-Za-z]+(?:'t\b)?|(?<=[A-Za-z])'(?:s|d|m|ll|re|ve)\b|\d[\d.,]*\d|\S"
ADVERBS = set("not never always often also just still already once only ever really all".split())
WORD_CLASSES = {  # function words that are the same evidence
    word: f"<{words.split()[0]}>"
    for words in (
        "i you he she it we they who",
        "me him us them myself yourself himself herself itself ourselves themselves",
        "a an the this that these those every some any no",
        "my your his her its our their",
        "am is are was were be been being 'm 're isn't aren't wasn't weren't",
        "have has had having 've haven't hasn't hadn't",
        "do does did will would can could shall should may might must 'll don't didn't won't can't",
        "get gets got getting grow grew grown become became",
        "so very too quite pretty",
        "of in on at for with from by into",
    )
    for word in words.split()
}


class Pronunciation(NamedTuple):
    name: str  # an -s form has its stem's name, and so its weights
    tags: tuple[str, ...]  # its parts of speech
    phonemes: tuple[str, ...]
    hints: tuple[str, ...]


class Model(NamedTuple):
    rows: Mapping[str, int]  # for each word and shape, its row of the embedding
    network: dict[str, NDArray[np.float32]]
    weights: Mapping[str, float]


def is_heteronym(word: str) -> bool:
    """Whether a lower-case word needs `choose`."""
    word, table = word.removesuffix("'s"), _table()
    return (word in table or word.removesuffix("s") in table) and len(readings_of(word)) > 1


def choose(before: str, word: str, after: str, accent: Accent = AMERICAN) -> tuple[str, ...]:
    """The phonemes of a heteronym, given the rest of its sentence as written."""
    if word.lower().endswith("'s"):
        return add_s(choose(before, word[:-2], "'s" + after, accent))
    model = load()
    scores = [
        sum(model.weights.get(name, 0) * value for name, value in found.items())
        for found in features(model, window(*tokenise(before, word, after)))
    ]
    return phonemes_of(word.lower(), scores.index(max(scores)), accent)


def phonemes_of(word: str, index: int, accent: Accent) -> tuple[str, ...]:
    """The phonemes of one of `readings_of(word)`."""
    name = readings_of(word)[index].name
    stem, _, row = name.partition(":")
    phonemes = accent.reading(name, readings_of(stem)[int(row)].phonemes)
    return phonemes if stem == word else add_s(phonemes)


def readings_of(word: str) -> list[Pronunciation]:
    """Every reading of a lower-case word of the table, or of its -s form."""
    if word not in _table() and word.removesuffix("s") in _table():
        return [
            stem._replace(tags=tags, phonemes=add_s(stem.phonemes))
            for stem in readings_of(word[:-1])
            if (tags := tuple(tag for tag in stem.tags if tag.endswith("s")))
        ]
    readings = []
    for i, line in enumerate(_table().get(word, [])):
        tags, phonemes, hints, *_ = (tuple(cell.split()) for cell in f"{line}\t".split("\t"))
        readings.append(Pronunciation(f"{word}:{i}", tags, phonemes, hints))
    return readings


def tokenise(before: str, word: str, after: str) -> tuple[list[str], int]:
    """The tokens around a word, and its place among them. Capitals are kept only on names."""
    left, right = re.findall(TOKEN, before[-150:]), re.findall(TOKEN, after[:150])
    tokens = [*left, word, *right]
    if tokens[-1] == ".":  # a sentence means the same without it
        tokens.pop()
    is_heading = not any(token.islower() and token.isalpha() for token in tokens)
    for i, token in enumerate(tokens):
        if is_heading or i == 0 or tokens[i - 1] in '".:?!' or token.isupper():
            tokens[i] = token.lower()
    return tokens, len(left)


def window(tokens: list[str], place: int) -> list[str]:
    """The token at a place, with CONTEXT_TOKENS others on each side."""
    margin = ["<edge>"] * CONTEXT_TOKENS
    return [*margin, *tokens, *margin][place : place + 2 * CONTEXT_TOKENS + 1]


def shape(token: str) -> str:
    """What stands for a token that the network does not know."""
    if token[0].isupper():
        return "<name>"
    if not token[0].isalpha():
        return "<number>" if token[0].isdigit() else "<sign>"
    return next(f"<-{end}>" for end in ("ed", "ing", "ly", "s", "") if token.endswith(end))


def _tag_probabilities(model: Model, tokens: list[str]) -> dict[str, float]:
    """How likely each part of speech is in the middle of a window."""
    w = model.network
    x = w["embedding"][[model.rows.get(token) or model.rows[shape(token)] for token in tokens]]
    left, right = x[:CONTEXT_TOKENS], x[CONTEXT_TOKENS + 1 :]
    x = np.concatenate(
        [left.max(0), *left[-ORDERED_TOKENS:], *right[:ORDERED_TOKENS], right.max(0)]
    )
    for layer in ("first", "second"):
        x = np.maximum(w[f"{layer}.weight"] @ x + w[f"{layer}.bias"], 0)
    logits = w["out.weight"] @ x + w["out.bias"]
    probabilities = np.exp(logits - np.logaddexp.reduce(logits))
    return dict(zip(PARTS_OF_SPEECH, probabilities.tolist(), strict=True))


def features(model: Model, tokens: list[str]) -> list[dict[str, float]]:
    """The evidence for each reading of the word in the middle of a window."""
    fit = _tag_probabilities(model, tokens)
    case = "small" if tokens[CONTEXT_TOKENS].islower() else "capital"
    tokens = [token.lower() for token in tokens]
    before, (word, *after) = tokens[:CONTEXT_TOKENS], tokens[CONTEXT_TOKENS:]
    previous, following = before[-1], after[0]
    around = {form for token in tokens for form in (token, token.removesuffix("s"))}
    beside = {form for token in (previous, following) for form in (token, token.removesuffix("s"))}
    left = [token for token in ["<edge>", "<edge>", *before] if token not in ADVERBS]
    far, near, next_, beyond = (
        WORD_CLASSES.get(token) or shape(token) for token in left[-2:] + after[:2]
    )
    facts = [word, case, f"{previous} _", f"_ {following}", f"{near} _", f"_ {next_}"]
    facts += [f"{far} * _", f"{near} _ {following}", f"_ {following} {beyond}"]
    if previous in ("<edge>", *":.?!"):  # where a command may begin
        facts += ["first", f"first _ {next_}"]
    is_third_person = left[-1] in ("he", "she") and far != "<do>"  # "he read" can only be past
    found = []
    for i, (name, tags, _, hints) in enumerate(readings_of(word)):
        tag = "name" if "name" in tags else tags[0].removesuffix("s")
        found.append(
            {f"{owner} {fact}": 1.0 for owner in (name, tag) for fact in facts}
            | {
                name: 1.0,
                f"{tag} after he": 5.0 * is_third_person,
                "commonest": 3.0 * (i == 0),
                "fit": float(np.log(1e-4 + sum(fit.get(tag, 0) for tag in tags))),
                "hints": 3.0 * len(around.intersection(hints)),
                "hints beside": 3.0 * len(beside.intersection(hints)),
            }
        )
    return found


@cache
def load() -> Model:
    with np.load(PATH) as file:
        arrays = dict(file)
    rows = _Sorted(arrays.pop("words"), arrays.pop("rows"))
    weights = _Sorted(arrays.pop("features"), arrays.pop("weights"))
    return Model(rows, {name: x.astype(np.float32) for name, x in arrays.items()}, weights)


class _Sorted(Mapping[str, Any]):
    """Sorted lines of text and their values: ready in a third of the time that a dict takes."""

    def __init__(self, lines: NDArray[np.uint8], values: NDArray[Any]):
        self._keys, self._values = lines.tobytes().decode().split("\n"), values

    def __getitem__(self, key: str) -> Any:
        i = bisect_left(self._keys, key)
        if self._keys[i : i + 1] != [key]:
            raise KeyError(key)
        return self._values.item(i)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


@cache
def _table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for line in TABLE.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            word, _, rest = line.partition("\t")
            table.setdefault(word, []).append(rest)
    return table
