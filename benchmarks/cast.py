"""How often `--cast` gives a quotation to the character who says it, in Pride and Prejudice."""

import argparse
from collections import Counter
from pathlib import Path

from fastspeech2.books import dialogue, plain
from fastspeech2.books.cast import Cast, plain_name
from fastspeech2.text.english.keywords import KEYWORDS

CHARACTERS = {
    "B": "Mr. Bingley, Bingley",
    "C": "Miss Bingley",
    "D": "Mr. Darcy",
    "E": "Elizabeth",
    "F": "Mr. Bennet",
    "H": "Mrs. Hurst",
    "K": "Lady Catherine",
    "L": "Lydia",
    "M": "Mrs. Bennet",
    "U": "Mr. Hurst",
    "W": "Mr. Collins",
    "Z": "Colonel Fitzwilliam",
}
# Model-labelled: who says each quotation of a chapter. A capital means that the narration names
# them as the speaker, and ? that the text leaves it open.
LABELS = {
    8: "hchBBCCdcBCCddH???BBDuuCCEEBBbCCddcdcbcbcbCCdcBBcbDDCEEdccDDedeCCDD",
    20: "mmWWMMmffmfmffffefmfmffLmmMMmMwww",
    31: "kzkKKddkeddEdZZedeDDEEZZDDEEDk",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="Project Gutenberg's 1342-0.txt, of March 2018")
    chapters = plain.read(parser.parse_args().text.read_text("utf-8"), "auto", KEYWORDS).chapters()
    names = {name: code for code, some in CHARACTERS.items() for name in some.split(", ")}
    cast = Cast({plain_name(name): code for name, code in names.items()})
    counts = {True: Counter(), False: Counter()}
    for number, labels in LABELS.items():
        quotes = dialogue.quotes(chapters[number - 1].text, cast)
        for quote, label in zip(quotes, labels, strict=True):
            if label != "?":
                given = cast.speaker_of(quote.character)
                result = "right" if given == label.upper() else "wrong" if given else "default"
                counts[label.isupper()][result] += 1
    for is_named, found in counts.items():
        print(f"{'named' if is_named else 'not named'}: {found.total()} quotations, {dict(found)}")


if __name__ == "__main__":
    main()
