"""The processor time for a second of speech in each language, as a multiple of English's.

    python benchmarks/language_speed.py de-held-out nl-held-out

Each folder's name begins with its language, as recipes/language_voices.sh writes them. The
languages take turns, and each sentence is spoken once, so that no cache has met it.
"""

import argparse
import time
from pathlib import Path

from fastspeech2 import Voice

SENTENCES, SENTENCES_PER_TURN = 50, 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("held_out", nargs="+", type=Path)
    texts = {"en": Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines()}
    for folder in parser.parse_args().held_out:
        rows = "".join(path.read_text("utf-8") for path in sorted(folder.glob("*/metadata.csv")))
        texts[folder.name.split("-")[0]] = [row.split("|")[1] for row in rows.splitlines()]
    voices = {language: Voice.load(language) for language in texts}
    for voice in voices.values():
        voice.speak("1, 2, 3.")
    spent, spoken = dict.fromkeys(texts, 0.0), dict.fromkeys(texts, 0.0)
    for first in range(0, SENTENCES, SENTENCES_PER_TURN):
        for language, voice in voices.items():
            lines, start = texts[language][first : first + SENTENCES_PER_TURN], time.process_time()
            spoken[language] += sum(voice.speak(line).duration for line in lines)
            spent[language] += time.process_time() - start
    for language in texts:
        print(f"{language} {spent[language] / spoken[language] * spoken['en'] / spent['en']:.2f}")


if __name__ == "__main__":
    main()
