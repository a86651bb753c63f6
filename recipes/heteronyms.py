"""Train the model that chooses among a heteronym's readings, and score it on unseen sentences.

HOMOGRAPHS is data/train.tsv of https://github.com/google-research-datasets/WikipediaHomographData
and WORDNET is the dict folder of WordNet 3.0 (Debian's wordnet-base).
"""

import argparse
import csv
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from tqdm import trange

from fastspeech2.text.english import heteronyms
from fastspeech2.text.english.characters import plain_text
from fastspeech2.text.english.heteronyms import (
    CONTEXT_TOKENS,
    ORDERED_TOKENS,
    PARTS_OF_SPEECH,
    Model,
    readings_of,
    tokenise,
    window,
)
from fastspeech2.text.english.lexicon import look_up

STEPS, BATCH, SIZE, WIDTH = 12_000, 256, 32, 192
COMMON = 20  # times a word is seen before it gets an embedding of its own
EVERYDAY_WEIGHT = 3.0
PENALTY = 1.0

# The share of a lemma's uses that each of its forms is taken to have.
SHARES = {
    "noun": {"noun": 0.72, "nouns": 0.28},
    "verb": {"verb": 0.35, "verbs": 0.1, "past": 0.4, "ing": 0.15},
    "adj": {"adj": 1.0},
    "adv": {"adv": 1.0},
}
SAME_IN_THE_PAST = "bet burst cast cost cut hit hurt put quit read set shut split spread".split()
# WordNet lists no such words, or only their namesakes: "in" is an inch.
FUNCTION_WORDS = """a about above after all am an and any are as at be been before being both but by
can could did do does down each few for from had has have he her here him his how i if in is it its
like many may me might more most much must my no not now of off on one or other our out over please
same shall she should so some such than that the their them then there these they this those through
to two under up us was we were what when where which while who why will with would yes you your
""".split()
# The data's names for readings, where they do not end in a part of speech that tells which.
LABELS = dict(
    pair.split("=")
    for pair in """affect=verb affect_nou-psy=noun aged=past aged_adj=elderly august=noun
    august_nam=von axes_nou=axis axes_nou-vrb=axe bass=guitar bass_corp=fish blessed_vrb=past
    bologna=sandwich bologna_geo=name bow_nou-knot=ribbon bow_nou-ship=ship celtic=irish
    celtic_adj-nou-sports=football close_adj-nou=adj compress=verb content_adj-nou-vrb=adj
    correlate_nou-vrb=verb dove=noun dove_vrb=past intrigue_nou-vrb=verb isolate=verb jesus=noun
    jesus_es=jose job=noun job_bible=name lead_nou=metal lead_nou-vrb=verb learned_vrb=past
    mate=verb mate_nou=yerba minute=noun mobile=adj mobile_geo=name mobile_nou-art=crib
    moped_vrb=past nestle_nam=name polish=verb polish_geo=name ravel_nam=name ravel_nou=verb
    read_past=past read_present=verb reading_en=verb reading_geo=name rerelease=noun rodeo=noun
    rodeo_geo=name row_1=line row_2=quarrel sake=for sake_jp=rice sow=verb tear_nou=cry
    transform=verb upset_nou=noun wound_nou-vrb=noun wound_vrb=past""".split()
)

Counts = dict[str, np.ndarray]  # for each word, how often it has each of the PARTS_OF_SPEECH


class Example(NamedTuple):
    before: str
    word: str
    after: str
    reading: int

    @property
    def sentence(self) -> str:
        return self.before + self.word + self.after

    @property
    def part(self) -> str:
        return {0: "test", 1: "dev"}.get(zlib.crc32(self.sentence.encode()) % 10, "train")


def labelled(before: str, word: str, after: str, label: str) -> Example:
    """The example of the first reading that has the label as a tag or a hint."""
    readings = readings_of(word.lower())
    matches = [bool({label, label + "s"} & {*r.tags, *r.hints}) for r in readings]
    return Example(before, word, after, matches.index(True))


def wikipedia(path: Path) -> Iterator[Example]:
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            text, start, end = row["sentence"].encode(), int(row["start"]), int(row["end"])
            before, after = (plain_text(x.decode()) for x in (text[:start], text[end:]))
            word = plain_text(text[start:end].decode())
            kind = row["wordid"].partition("_")[2][:3]
            label = LABELS.get(row["wordid"]) or {"nou": "noun", "vrb": "verb", "adj": "adj"}[kind]
            yield labelled(before, word, after, label)


def everyday(part: str) -> Iterator[Example]:
    for line in Path(__file__).with_name(f"heteronyms-{part}.txt").read_text().splitlines():
        for mark in [] if line.startswith("#") else re.finditer(r"([\w']+)/(\w+)", line):
            sides = line[: mark.start()], line[mark.end() :]
            before, after = (re.sub(r"/\w+", "", side) for side in sides)
            word = mark[1].removesuffix("'s")
            yield labelled(before, word, mark[1][len(word) :] + after, mark[2])


def wordnet_sentences(wordnet: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Each example sentence, with the part of speech and the lemmas that it illustrates."""
    for kind in SHARES:
        for line in (wordnet / f"data.{kind}").read_text().splitlines():
            head, _, gloss = line.partition(" | ")
            for sentence in re.findall(r'[;:] "([^"]+)"', gloss):
                yield sentence, kind, re.findall(r" ([a-z]{2,})(?:\(\w+\))? \w(?= )", head)


def wordnet_examples(wordnet: Path) -> Iterator[Example]:
    """WordNet's uses of heteronyms, where the part of speech leaves one reading."""
    for sentence, kind, lemmas in wordnet_sentences(wordnet):
        for word in re.finditer(r"\b[A-Za-z]+\b", sentence):
            readings = readings_of(form := word[0].lower())
            fitting = [i for i, r in enumerate(readings) if SHARES[kind].keys() & r.tags]
            if {form, form.removesuffix("s")} & {*lemmas} and len(fitting) == 1 < len(readings):
                yield Example(sentence[: word.start()], word[0], sentence[word.end() :], *fitting)


def count_tags(wordnet: Path) -> Counts:
    """From how often each lemma occurs in WordNet's tagged texts."""
    tagged: Counter[tuple[str, str]] = Counter()
    for line in (wordnet / "cntlist.rev").read_text().splitlines():
        lemma, sense = line.split("%")
        kind = ("noun", "verb", "adj", "adv", "adj")[int(sense[0]) - 1]
        tagged[lemma, kind] += int(sense.split()[-1])
    counts: Counts = defaultdict(lambda: np.zeros(len(PARTS_OF_SPEECH)))
    for kind, shares in SHARES.items():
        irregular = defaultdict(list, {lemma: [lemma] for lemma in SAME_IN_THE_PAST})
        for form, lemma, *_ in map(str.split, (wordnet / f"{kind}.exc").read_text().splitlines()):
            irregular[lemma].append(form)
        for lemma in re.findall(r"^[a-z]+(?= )", (wordnet / f"index.{kind}").read_text(), re.M):
            for tag, share in shares.items():
                for form in filter(look_up, _forms(lemma, tag, irregular[lemma])):
                    counts[form][PARTS_OF_SPEECH.index(tag)] += share * (tagged[lemma, kind] + 0.2)
    return {word: count for word, count in counts.items() if word not in FUNCTION_WORDS}


def _forms(lemma: str, tag: str, irregular: list[str]) -> set[str]:
    stem, with_i = lemma.removesuffix("e"), re.sub("(?<=[^aeiou])y$", "ie", lemma)
    with_s = with_i + ("es" if re.search("(s|x|z|ch|sh)$", lemma) else "s")
    with_ing = [form for form in irregular if form.endswith("ing")]
    past = [form for form in irregular if not form.endswith(("ing", "s"))]
    forms = {
        "nouns": [with_s, *(form for form in irregular if form != lemma)],
        "verbs": [with_s],
        "past": past or [with_i.removesuffix("e") + "ed"],
        "ing": with_ing or [stem + "ing", lemma + "ing"],
        "adj": [lemma, *(form for form in irregular if form != lemma)],
    }
    return set(forms.get(tag, [lemma]))


class Network(nn.Module):
    def __init__(self, words: int, classes: int):
        super().__init__()
        self.word, self.kind = nn.Embedding(words, SIZE, padding_idx=0), nn.Embedding(classes, SIZE)
        self.word.weight.data *= 0.1
        self.kind.weight.data *= 0.3
        self.first = nn.Linear((2 * ORDERED_TOKENS + 2) * SIZE, WIDTH)
        self.second, self.out = (
            nn.Linear(WIDTH, WIDTH // 2),
            nn.Linear(WIDTH // 2, len(PARTS_OF_SPEECH)),
        )

    def forward(self, words: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
        """Two of [batch, 2 * CONTEXT_TOKENS + 1] to [batch, tags]"""
        left, _, right = (self.word(words) + self.kind(classes)).split(
            [CONTEXT_TOKENS, 1, CONTEXT_TOKENS], 1
        )
        parts = (
            left.amax(1),
            left[:, -ORDERED_TOKENS:].flatten(1),
            right[:, :ORDERED_TOKENS].flatten(1),
            right.amax(1),
        )
        x = nn.functional.dropout(torch.cat(parts, 1), 0.1)
        return self.out(self.second(self.first(x).relu()).relu())


def learn_tags(sentences: list[str], counts: Counts) -> Model:
    """Needs no labels: the word that was left out shows which tags its place could have."""
    starts = filter(None, (re.search(r"(\w+)(.*)", sentence) for sentence in sentences))
    texts = [tokenise("", *start.groups())[0] for start in starts]
    seen = Counter(token for tokens in texts for token in [*tokens, "<edge>"])
    common = [token for token, n in seen.items() if n >= COMMON and not token[0].isupper()]

    def class_of(token: str) -> str:  # its main tags
        if token not in counts:
            return heteronyms.shape(token)
        main = [i for i in np.argsort(-counts[token])[:2] if counts[token][i] > 0]
        common = [i for i in main if counts[token][i] > 0.15 * counts[token].sum()]
        return f"<{[PARTS_OF_SPEECH[i] for i in common]}>"

    classes = {token: class_of(token) for token in [*counts, *seen]}
    kinds = {kind: i for i, kind in enumerate(sorted({*classes.values()}))}
    own = {token: i for i, token in enumerate(common, 1)}
    stream = [token for tokens in texts for token in ["<edge>"] * CONTEXT_TOKENS + tokens]
    stream += ["<edge>"] * CONTEXT_TOKENS
    word_ids = torch.tensor([own.get(token, 0) for token in stream])
    kind_ids = torch.tensor([kinds[classes[token]] for token in stream])
    has_tags = torch.tensor([token in counts for token in stream])
    # Heteronyms are no targets, so that the second stage finds the network no surer than users do.
    targets = [i for i, x in enumerate(stream) if x in counts and not heteronyms.is_heteronym(x)]
    emission = torch.tensor(np.array([counts[stream[i]] for i in targets]) / sum(counts.values()))
    emission, places = emission.float().log(), torch.tensor(targets)

    torch.manual_seed(0)
    network = Network(len(own) + 1, len(kinds))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, STEPS, pct_start=0.05)
    for _ in trange(STEPS, disable=None):
        batch = torch.randint(len(places), (BATCH,))
        windows = places[batch, None] + torch.arange(-CONTEXT_TOKENS, CONTEXT_TOKENS + 1)
        # Hiding words now and then teaches the classes, which are all that rare words have.
        hidden = (torch.rand(windows.shape) < 0.2) & has_tags[windows]
        logits = network(word_ids[windows] * ~hidden, kind_ids[windows])
        optimiser.zero_grad()
        (-(logits.log_softmax(1) + emission[batch]).logsumexp(1).mean()).backward()
        optimiser.step()
        schedule.step()

    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    word, kind = weights.pop("word.weight"), weights.pop("kind.weight")
    word[1:] += kind[[kinds[classes[token]] for token in common]]
    rows = kinds | {token: kinds[classes[token]] for token in counts}
    rows |= {token: len(kinds) + i for token, i in own.items()}
    return Model(rows, weights | {"embedding": np.vstack([kind, word])}, {})


def learn_weights(model: Model, examples: list[Example], importance: list[float]) -> Model:
    """Logistic regression over each example's readings."""
    index: dict[str, int] = {}
    cells = [
        (3 * i + j, index.setdefault(name, len(index)), value)
        for i, example in enumerate(examples)
        for j, found in enumerate(heteronyms.features(model, window(*tokenise(*example[:3]))))
        for name, value in found.items()
    ]
    slots, columns, values = map(torch.tensor, zip(*cells, strict=True))
    empty = torch.full((3 * len(examples),), -1e4).index_fill(0, slots, 0)
    truth, weight = (
        torch.tensor([example.reading for example in examples]),
        torch.tensor(importance),
    )
    weights = torch.zeros(len(index), requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [weights], max_iter=200, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = empty.index_add(0, slots, weights.index_select(0, columns) * values).view(-1, 3)
        errors = nn.functional.cross_entropy(scores, truth, reduction="none")
        total = errors @ weight + PENALTY * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    learned = zip(index, weights.tolist(), strict=True)
    return model._replace(weights={name: value for name, value in learned if abs(value) > 0.02})


def save(model: Model) -> None:
    arrays = {name: value.astype(np.float16) for name, value in model.network.items()}
    for keys, values, mapping, kind in [
        ("words", "rows", model.rows, np.int16),
        ("features", "weights", model.weights, np.float16),
    ]:
        names = sorted(mapping)
        arrays[keys] = np.frombuffer("\n".join(names).encode(), np.uint8)
        arrays[values] = np.array([mapping[name] for name in names], kind)
    np.savez_compressed(heteronyms.PATH, **arrays)


def report(title: str, examples: list[Example]) -> None:
    right = sum(
        heteronyms.choose(before, word, after) == readings_of(word.lower())[reading].phonemes
        for before, word, after, reading in examples
    )
    first = np.mean([example.reading == 0 for example in examples])
    print(f"{title}: {right} of {len(examples)}, {right / len(examples):.1%}", end="; ")
    print(f"always the first reading: {first:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homographs", type=Path, metavar="HOMOGRAPHS")
    parser.add_argument("wordnet", type=Path, metavar="WORDNET")
    parser.add_argument("--tune", action="store_true", help="hold out and score the dev parts")
    args = parser.parse_args()
    torch.set_flush_denormal(True)

    wiki, written = list(wikipedia(args.homographs)), list(everyday("train"))
    part = "dev" if args.tune else "test"
    unseen_wiki = [example for example in wiki if example.part == part]
    wiki = [example for example in wiki if example.part not in (part, "test")]
    unseen = [e for e in written if e.part != "train"] if args.tune else list(everyday("test"))
    banned = {example.sentence for example in unseen}
    written = [example for example in written if example.sentence not in banned]

    sentences = [sentence for sentence, _, _ in wordnet_sentences(args.wordnet)]
    sentences += [example.sentence for example in wiki + written * 3]
    model = learn_tags(sentences, count_tags(args.wordnet))
    public = wiki + list(wordnet_examples(args.wordnet))
    importance = [1.0] * len(public) + [EVERYDAY_WEIGHT] * len(written)
    save(learn_weights(model, public + written, importance))
    report(f"Wikipedia, {part}", unseen_wiki)
    report(f"Everyday, {part}", unseen)


if __name__ == "__main__":
    main()
