"""Score pronunciations on words that nothing was tuned to, and the lexicon's coverage."""

import re
from collections import defaultdict
from pathlib import Path

from lexicon import distance
from wordfreq import top_n_list

from fastspeech2.text.english.characters import plain_text
from fastspeech2.text.english.pronounce import is_guess, pronounce

TEST = Path(__file__).with_name("lexicon-test.tsv")
COMMON_WORDS = 30_000


def main() -> None:
    marks = defaultdict(list)
    for line in TEST.read_text().splitlines():
        if not line.startswith("#"):
            kind, word, choices = line.split("\t")
            errors = (distance(pronounce(word), tuple(one.split())) for one in choices.split("|"))
            marks[kind].append(min(errors) == 0)
    marks["All"] = [mark for own in marks.values() for mark in own]
    for kind, own in marks.items():
        print(f"{kind:10} {sum(own):3} of {len(own):3}, {sum(own) / len(own):.0%}")

    common = (plain_text(word) for word in top_n_list("en", COMMON_WORDS))
    words = [word for word in common if re.fullmatch("[a-z]+('[a-z]+)*", word)]
    print(f"Of {len(words)} common words, these are guessed:", *filter(is_guess, words))


if __name__ == "__main__":
    main()
