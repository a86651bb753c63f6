"""The processor time that each language's front end takes to read text.

Each text is read once, as a voice reads it, after one sentence to load the language. The figure
is for 15 characters, which is about a second of speech.
"""

import argparse
import time
from pathlib import Path

from fastspeech2.text import read_sentences
from fastspeech2.text.languages import code_for_training

CHARACTERS_PER_SECOND = 15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="such as de.txt, a sentence to a line")
    for path in parser.parse_args().texts:
        lines = path.read_text("utf-8").splitlines()
        start = time.process_time()
        language = code_for_training(path.stem)
        list(read_sentences("1", language=language))
        loaded = time.process_time()
        for line in lines:
            list(read_sentences(line, language=language))
        seconds = sum(map(len, lines)) / CHARACTERS_PER_SECOND
        each = (time.process_time() - loaded) / seconds
        print(f"{language:12} loads in {loaded - start:.2f} s, then {1000 * each:.2f} ms a second")


if __name__ == "__main__":
    main()
