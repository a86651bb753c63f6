"""Kokoro, reading a line as this project pronounces it."""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from kokoro import Array, Kokoro

from fastspeech2.audio import pitch
from fastspeech2.text import read
from fastspeech2.text.languages import BRITISH, ENGLISH, front_end
from fastspeech2.text.symbols import GAPS, SPACE, is_vowel

MODEL = "onnx-community/Kokoro-82M-v1.0-ONNX"
RATE = 24_000
# The speakers, and the speed at which each says short sentences at about 195 words a minute.
SPEEDS = {
    name: float(speed)
    for name, speed in re.findall(
        r"(\w+):(\S+)",
        """af_heart:0.85 am_michael:0.92 af_alloy:1 af_bella:0.92 af_jessica:0.88 af_nova:0.95
        af_river:0.88 af_sarah:0.85 af_sky:0.93 am_adam:0.86 am_echo:1 am_eric:0.86 am_liam:0.9
        am_onyx:1 bf_emma:0.86 bf_isabella:0.92 bf_lily:1 bm_daniel:0.95 bm_fable:1 bm_george:1""",
    )
}
SHORT = 5  # words: slowed down, Kokoro often says a stray vowel before such a line

# Kokoro is given our own phonemes, in its alphabet, so that audio and labels cannot disagree.
ALPHABET = dict(
    pair.split(":")
    for pair in """AA:ɑ AE:æ AH:ʌ AH0:ə AO:ɔ AW:W AY:I EH:ɛ ER:ɜɹ ER0:əɹ EY:A IH:ɪ IY:i OW:O OY:Y
    UH:ʊ UW:u CH:ʧ DH:ð G:ɡ HH:h JH:ʤ NG:ŋ R:ɹ SH:ʃ TH:θ Y:j ZH:ʒ""".split()
)
BRITISH_ALPHABET = ALPHABET | dict(
    pair.split(":")
    for pair in """AA:ɑː AE:a AO:ɔː EA:ɛː ER:ɜː ER0:ɜː IA:ɪə IY:iː IY0:i OH:ɒ OW:Q UA:ʊə
    UW:uː""".split()
)
# CMUdict gives these their stress when said alone. Kokoro expects what they have in a sentence.
UNSTRESSED = """an and are as at be been by can could do for from had has have he her his if in is
it it's its my of or our shall she should than that the their there they this to was we were will
with would you your am""".split()
HALF_STRESSED = """i i'm i'll i've i'd me him them us but not on which who so into when what where
how did he's she's we're you're they're we'll you'll""".split()


def language_of(speaker: str) -> str:
    return BRITISH if speaker.startswith("b") else ENGLISH


def to_kokoro(text: str, language: str) -> str:
    words = read(text, language)
    said = [spoken for word in words for spoken in word.said]
    out, phonemes = "", []
    for symbol in (symbol for word in words for symbol in word.symbols):
        if symbol not in GAPS:
            phonemes.append(symbol)
            continue
        word, spelled = said.pop(0), _spell(phonemes, language == BRITISH)
        if symbol == SPACE and word in UNSTRESSED:
            spelled = spelled.replace("ˈ", "")
            spelled = "ɐn" if word == "an" else spelled
        elif (symbol == SPACE and word in HALF_STRESSED) or (out and word in UNSTRESSED):
            spelled = spelled.replace("ˈ", "ˌ")
        out += ("ɐ" if spelled == "ə" else spelled) + symbol.strip(SPACE) + " "
        phonemes = []
    return out.strip()


def _spell(phonemes: list[str], is_british: bool) -> str:
    out, alphabet = "", BRITISH_ALPHABET if is_british else ALPHABET
    for before, this, after in zip(["#", *phonemes], phonemes, [*phonemes[1:], "#"], strict=False):
        is_weak = (is_vowel(before) or before == "R") and after.endswith("0")
        if this == "T" and is_weak and not is_british:
            out += "T"  # a flap
            continue
        out += {"1": "ˈ", "2": "ˌ"}.get(this[-1], "")
        out += alphabet.get(this) or alphabet.get(this.rstrip("012"), this.lower())
    return re.sub(r"(?<=[^aeiouAIOQWYɑɒæʌəɔɛɪʊːɹlj])əl(?=[zd]?$)", "ᵊl", out.replace("Tən", "tᵊn"))


@cache
def _kokoro() -> tuple[Kokoro, dict[str, int]]:
    tokenizer = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())
    return Kokoro(Path(hf_hub_download(MODEL, "onnx/model.onnx"))), tokenizer["model"]["vocab"]


def load_styles(path: Path) -> Array:
    """One of Kokoro's voices: [phonemes in the text, 256]. A row is timbre, and then prosody."""
    return np.fromfile(path, np.float32).reshape(-1, 256)


def say(line: str, styles: Path, speed: float, semitones: float = 0) -> Array:
    """An English line. styles: the file of one of Kokoro's voices."""
    sounds = to_kokoro(line, language_of(styles.stem))
    return say_sounds(line, sounds, load_styles(styles), speed, semitones)


def say_sounds(line: str, sounds: str, styles: Array, speed: float, semitones: float) -> Array:
    kokoro, vocabulary = _kokoro()
    ids = [vocabulary[symbol] for symbol in sounds]
    style = styles[len(ids) - 1]
    if len(line.split()) <= SHORT:
        speed = max(speed, 1)
    samples = kokoro([0, *ids, 0], style, speed, semitones)
    loud = np.flatnonzero(np.abs(samples) > 0.004)
    samples = samples[max(loud[0] - RATE // 25, 0) : loud[-1] + RATE // 12]
    return samples / max(1, np.abs(samples).max() / 0.99)


def can_say(line: str, speaker: str) -> bool:
    """Only words whose pronunciation is known, so that no label is a guess."""
    front = front_end(language_of(speaker))
    return not any(front.is_guess(said) for word in read(line, front.name) for said in word.said)


def has_stray_vowel(line: str, samples: Array) -> bool:
    """Whether a line that starts with a voiceless sound has a pitch in its first 30 ms of sound."""
    is_voiceless = read(line)[0].symbols[0] in "CH F K P S SH T TH".split()
    return is_voiceless and bool(pitch.track(samples[: RATE // 2])[:7].any())
