"""Make the corpus of a bundled voice other than English, and keep 50 sentences out of it.

Kokoro reads prompts aloud, or people's recordings are copied. See docs/languages.md.
"""

import argparse
import hashlib
import math
import random
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
from render import HURRIED, SHIFTED
from teacher import RATE, load_styles, say_sounds

from fastspeech2.audio.cleaning import clean
from fastspeech2.audio.conditions import Conditions
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.errors import InputError
from fastspeech2.text import read
from fastspeech2.text.generic.ipa import split
from fastspeech2.text.languages import code_for_training
from fastspeech2.text.symbols import GAPS, SPACE

HELD_OUT = 50  # sentences
MAX_PROMPT_WORDS = 20
SPEED = 0.92  # Kokoro's own is hurried
# The folder of piper-recording-studio's prompts, and Kokoro's speakers with the default first.
TAUGHT = {
    "es": ("es-ES", ["ef_dora", "em_alex"]),
    "fr": ("fr-FR", ["ff_siwis"]),
    "it": ("it-IT", ["if_sara", "im_nicola"]),
    "pt": ("pt-BR", ["pf_dora", "pm_alex"]),
    "hi": ("hi-IN", ["hf_alpha", "hm_omega"]),
}
RUMBLE_HZ = {"f": 100, "m": 50}  # by sex: in these voices Kokoro rumbles below the pitch
# For --refined. Kokoro sounds cleaner with a longer text's style, and with some of the timbre
# of its Italian speakers. A larger share would begin to sound like another person.
EXTRA_PHONEMES, BORROWED_TIMBRE = 150, 0.3
CLEAN_SPEAKERS = {"f": "if_sara", "m": "im_nicola"}
CLEAN_ENOUGH = ("hf_alpha",)
RECORDED = {"de": ["kerstin"], "nl": ["nathalie", "flemishguy"]}
DEFAULT_SHARE = 1.15  # times the others' minutes: the speaker with the most becomes the default
# Kokoro has one letter for each of these, where espeak-ng writes them as one phoneme.
LIGATURES = dict(
    pair.split(":") for pair in "aɪ:I aʊ:W eɪ:A oʊ:O əʊ:Q ɔɪ:Y dz:ʣ dʒ:ʤ ts:ʦ tʃ:ʧ ss:S".split()
)
UNKNOWN_MARKS = "[\\u0300-\\u0302\\u0304-\\u036f]"  # Kokoro knows only the tilde


def to_kokoro(line: str, language: str) -> str:
    out = ""
    for symbol in (s for word in read(line, code_for_training(language)) for s in word.symbols):
        if symbol in GAPS:
            out += symbol.strip(SPACE) + " "
            continue
        body, stress = split(symbol)
        for letters, ligature in LIGATURES.items():
            body = body.replace(letters, ligature)
        out += {"1": "ˈ", "2": "ˌ"}.get(stress, "") + body
    sounds = unicodedata.normalize("NFD", out.strip()).replace("c\u0327", "ç")
    return re.sub(UNKNOWN_MARKS, "", sounds)


def without_rumble(samples: Floats, name: str) -> Floats:
    whole = np.pad(samples, (0, -len(samples) % HOP))
    return clean(whole, Conditions(cutoff=RUMBLE_HZ[name[1]])).clip(-1, 1)


def styles_of(name: str, voices: Path, is_refined: bool) -> Floats:
    styles = load_styles(voices / f"{name}.bin")
    if not is_refined or name in CLEAN_ENOUGH:
        return styles
    other = load_styles(voices / f"{CLEAN_SPEAKERS[name[1]]}.bin")
    timbre = np.s_[:, : styles.shape[1] // 2]
    styles[timbre] += BORROWED_TIMBRE * (other - styles)[timbre]
    return styles[EXTRA_PHONEMES:]


def shuffled(lines: Iterable[str]) -> list[str]:
    """By their hashes, so that the same lines are always held out."""
    return sorted(set(lines), key=lambda line: hashlib.sha256(line.encode()).digest())


def prompts(folder: Path, language: str) -> list[str]:
    found = []
    for path in folder.glob(f"prompts/*_{TAUGHT[language][0]}/*.txt"):
        for row in path.read_text("utf-8-sig").splitlines():
            line = row.rpartition("\t")[2].strip()
            try:
                if 0 < len(read(line, code_for_training(language))) <= MAX_PROMPT_WORDS:
                    found.append(line)
            except InputError:
                continue
    return shuffled(found)


class Folder:
    """One speaker's clips, in LJSpeech's layout."""

    def __init__(self, path: Path):
        (path / "wavs").mkdir(parents=True, exist_ok=True)
        self.path, self.rows, self.minutes = path, list[str](), 0.0

    def next_clip(self) -> Path:
        return self.path / "wavs" / f"{len(self.rows):04}.flac"

    def add(self, line: str) -> None:
        self.minutes += soundfile.info(clip := self.next_clip()).duration / 60
        self.rows.append(f"{clip.stem}|{line}\n")
        (self.path / "metadata.csv").write_text("".join(self.rows), "utf-8")


def render(args: argparse.Namespace) -> None:
    language, names = args.language, TAUGHT[args.language][1]
    lines = prompts(args.sources / "piper-recording-studio", language)
    own = (Path(__file__).parent / "languages" / f"{language}.txt").read_text("utf-8").splitlines()

    def spoken(line: str, name: str, haste: float = 1, semitones: float = 0) -> Floats:
        styles = styles_of(name, args.sources / "voices", args.refined)
        samples = say_sounds(line, to_kokoro(line, language), styles, SPEED * haste, semitones)
        return without_rumble(samples, name)

    for index, name in enumerate(names[: args.speakers]):
        held = Folder(args.held_out / name)
        for line in lines[index : HELD_OUT : len(names)]:
            if not held.next_clip().exists():
                soundfile.write(held.next_clip(), spoken(line, name), RATE)
            held.add(line)
        folder = Folder(args.corpus / name)
        share = lines[HELD_OUT + index :: len(names)]
        for line in own + (share[::-1] if args.refined else share):
            if folder.minutes > args.minutes * (1 if index else DEFAULT_SHARE):
                break
            if not folder.next_clip().exists():
                rng = random.Random(name + line)
                shift = rng.uniform(2.5, 5.5) * rng.choice([-1, 1]) * (rng.random() < SHIFTED)
                haste = rng.uniform(1.3, 1.7) if rng.random() < HURRIED / 2 else 1
                soundfile.write(folder.next_clip(), spoken(line, name, haste, shift), RATE)
            folder.add(line)


def copy(args: argparse.Namespace) -> None:
    names = RECORDED[args.language]
    clips = {name: recordings(args.sources / f"dataset-voice-{name}") for name in names}
    held_lines = set[str]()
    for name in names:
        held = Folder(args.held_out / name)
        for line in shuffled(clips[name].keys() - held_lines)[: HELD_OUT // len(names)]:
            soundfile.write(held.next_clip(), *soundfile.read(clips[name][line]))
            held.add(line)
            held_lines.add(line)
    for index, name in enumerate(names):
        folder = Folder(args.corpus / name)
        share = shuffled(clips[name].keys() - held_lines)
        for line in share[::-1] if args.refined else share:
            if folder.minutes > args.minutes * (1 if index else DEFAULT_SHARE):
                break
            soundfile.write(folder.next_clip(), *soundfile.read(clips[name][line]))
            folder.add(line)


def recordings(folder: Path) -> dict[str, Path]:
    """The trimmed clip of each line."""
    clips = {path.stem: path for sub in ("verified", "wavs") for path in folder.glob(f"{sub}/*")}
    rows = (row.split("|") for row in (folder / "metadata.csv").read_text("utf-8").splitlines())
    return {row[-1].strip(): clips[row[0]] for row in rows if row[0] in clips}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=[*RECORDED, *TAUGHT])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("held_out", type=Path, help="a folder for the sentences that are kept out")
    parser.add_argument("--sources", type=Path, required=True, help="has the clones, and `voices`")
    parser.add_argument("--minutes", type=float, default=math.inf, help="of each speaker")
    parser.add_argument("--speakers", type=int, help="how many of Kokoro's. Default: all")
    parser.add_argument("--refined", action="store_true", help="other lines, and cleaner styles")
    args = parser.parse_args()
    (render if args.language in TAUGHT else copy)(args)


if __name__ == "__main__":
    main()
