"""How often we read LJSpeech's transcripts as its speaker did.

    python benchmarks/readings.py metadata.csv [--show]

The file's rows are `id|written|spelled out`. Only rows whose two texts differ are counted.
"""

import argparse
import re
from difflib import SequenceMatcher
from pathlib import Path

from fastspeech2.text.english import numbers
from fastspeech2.text.english.characters import plain_text
from fastspeech2.text.english.normalise.dates import MONTHS
from fastspeech2.text.english.normalise.scanner import scan

CARDINALS = {
    numbers.ordinal(str(n)).split()[-1]: numbers.cardinal(n).split()[-1] for n in range(1, 32)
}
MONTH = f"(?:{'|'.join(MONTHS)})"
DAY = f"(?:(?:twenty|thirty) )?(?:{'|'.join(CARDINALS)})"


def said(text):
    """The spelled-out column is read too, because it keeps "Mr." and "FBI" as they are written."""
    words = " ".join(spoken for _, spoken in scan(plain_text(text)))
    return " ".join(words.lower().replace(",", "").split())


def without_style(words):
    """Leaves out "and", and reads days as cardinals with no "the" or "of": the corpus's habits."""
    words = re.sub(rf"\b(?:the )?({DAY}) (?:of )?(?={MONTH})", r"\1 ", words)
    date = rf"{MONTH} {DAY}(?: (?:to|and|or|through) {DAY})?\b|\b{DAY} {MONTH}"
    words = re.sub(date, lambda m: " ".join(CARDINALS.get(w, w) for w in m[0].split()), words)
    return words.replace(" and ", " ")


def differences(ours, theirs):
    ours, theirs = ours.split(), theirs.split()
    return [
        f"{' '.join(ours[max(i - 2, 0) : j + 1])} | {' '.join(theirs[max(k - 2, 0) : m + 1])}"
        for kind, i, j, k, m in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        if kind != "equal"
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("--show", action="store_true", help="list the differences: ours | theirs")
    arguments = parser.parse_args()
    rows = [line.split("|") for line in arguments.transcripts.read_text("utf-8").splitlines()]
    pairs = {
        name: (said(written), said(spelled))
        for name, written, spelled in rows
        if written != spelled
    }
    loose = {name: [*map(without_style, pair)] for name, pair in pairs.items()}
    if arguments.show:
        for name, pair in loose.items():
            for difference in differences(*pair):
                print(name, difference)
    for title, readings in [("word for word", pairs), ("apart from style", loose)]:
        same = sum(ours == theirs for ours, theirs in readings.values())
        print(f"{title}: {same} of {len(readings)} rows ({same / len(readings):.1%})")


if __name__ == "__main__":
    main()
