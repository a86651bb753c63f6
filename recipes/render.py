"""Have Kokoro read the script aloud, into one LJSpeech-layout folder for each speaker.

Run it again to resume, or with more hours to extend the corpus. See docs/bundled-voice.md.
"""

import argparse
import json
import os
import re
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from functools import cache
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from kokoro import Kokoro
from script import script

from fastspeech2.text import read
from fastspeech2.text.symbols import GAPS, SPACE, is_vowel

MODEL = "onnx-community/Kokoro-82M-v1.0-ONNX"
RATE = 24_000
SHARD = 40  # clips

# Kokoro is given our own phonemes, in its alphabet, so that audio and labels cannot disagree.
ALPHABET = dict(
    pair.split(":")
    for pair in """AA:ɑ AE:æ AH:ʌ AH0:ə AO:ɔ AW:W AY:I EH:ɛ ER:ɜɹ ER0:əɹ EY:A IH:ɪ IY:i OW:O OY:Y
    UH:ʊ UW:u CH:ʧ DH:ð G:ɡ HH:h JH:ʤ NG:ŋ R:ɹ SH:ʃ TH:θ Y:j ZH:ʒ""".split()
)
# CMUdict gives these their stress when said alone. Kokoro expects what they have in a sentence.
UNSTRESSED = """an and are as at be been by can could do for from had has have he her his if in is
it it's its my of or our shall she should than that the their there they this to was we were will
with would you your am""".split()
HALF_STRESSED = """i i'm i'll i've i'd me him them us but not on which who so into when what where
how did he's she's we're you're they're we'll you'll""".split()


def to_kokoro(text: str) -> str:
    words = read(text)
    said = [spoken for word in words for spoken in word.said]
    out, phonemes = "", []
    for symbol in (symbol for word in words for symbol in word.symbols):
        if symbol not in GAPS:
            phonemes.append(symbol)
            continue
        word, spelled = said.pop(0), _spell(phonemes)
        if symbol == SPACE and word in UNSTRESSED:
            spelled = spelled.replace("ˈ", "").replace("æn", "ɐn" if word == "an" else "æn")
        elif (symbol == SPACE and word in HALF_STRESSED) or (out and word in UNSTRESSED):
            spelled = spelled.replace("ˈ", "ˌ")
        out += ("ɐ" if spelled == "ə" else spelled) + symbol.strip(SPACE) + " "
        phonemes = []
    return out.strip()


def _spell(phonemes: list[str]) -> str:
    out = ""
    for before, this, after in zip(["#", *phonemes], phonemes, [*phonemes[1:], "#"], strict=False):
        if this == "T" and (is_vowel(before) or before == "R") and after.endswith("0"):
            out += "T"  # a flap
            continue
        out += {"1": "ˈ", "2": "ˌ"}.get(this[-1], "")
        out += ALPHABET.get(this) or ALPHABET.get(this.rstrip("012"), this.lower())
    return re.sub(r"(?<=[^aeiouAIOWYɑæʌəɔɛɪʊɹlj])əl(?=[zd]?$)", "ᵊl", out.replace("Tən", "tᵊn"))


@cache
def _kokoro() -> tuple[Kokoro, dict[str, int]]:
    tokenizer = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())
    return Kokoro(Path(hf_hub_download(MODEL, "onnx/model.onnx"))), tokenizer["model"]["vocab"]


def render_shard(folder: Path, styles: Path, index: int, lines: list[str], speed: float) -> None:
    """Writes the clips, and last of all the list that marks the shard as done."""
    kokoro, vocabulary = _kokoro()
    style = np.fromfile(styles, np.float32).reshape(-1, 256)
    rows = []
    for number, line in enumerate(lines):
        ids = [vocabulary[symbol] for symbol in to_kokoro(line)]
        samples = kokoro([0, *ids, 0], style[len(ids) - 1], speed)
        loud = np.flatnonzero(np.abs(samples) > 0.004)
        samples = samples[max(loud[0] - RATE // 25, 0) : loud[-1] + RATE // 12]
        name = f"{index:04}-{number:02}"
        soundfile.write(folder / "wavs" / f"{name}.flac", samples.clip(-1, 1), RATE)
        rows.append([name, line, len(samples) / RATE])
    draft = folder / "shards" / f"{index:04}.draft"
    draft.write_text(json.dumps(rows))
    draft.replace(draft.with_suffix(".json"))


def collect(folder: Path) -> float:
    """Lists the finished shards in metadata.csv, and returns their hours."""
    shards = sorted((folder / "shards").glob("*.json"))
    rows = [row for shard in shards for row in json.loads(shard.read_text())]
    (folder / "metadata.csv").write_text("".join(f"{n}|{t}\n" for n, t, _ in rows), "utf-8")
    return float(sum(seconds for _, _, seconds in rows)) / 3600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--styles", type=Path, required=True, help="kokoro-js's voices folder")
    parser.add_argument("--transcripts", type=Path, required=True, help="LJSpeech's metadata.csv")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="lines to keep out")
    parser.add_argument("--hours", type=float, nargs=2, default=[3, 2.5], help="female, male")
    parser.add_argument("--speeds", type=float, nargs=2, default=[0.8, 0.9], help="female, male")
    parser.add_argument("--seed", type=int, default=0, help="another draws other lines")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()

    benchmarks = list((Path(__file__).parents[1] / "benchmarks").glob("*.txt"))
    everyone, shared = script(args.transcripts, args.wordnet, benchmarks + args.hold_out, args.seed)
    lines = {"af_heart": everyone + shared, "am_michael": everyone + shared[::-1]}
    wanted = dict(zip(lines, args.hours, strict=True))
    speeds = dict(zip(lines, args.speeds, strict=True))
    shards = {speaker: count() for speaker in lines}
    for speaker in lines:
        for name in ("wavs", "shards"):
            (args.corpus / speaker / name).mkdir(parents=True, exist_ok=True)

    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    running: set[Future[None]] = set()
    with ProcessPoolExecutor(args.jobs, get_context("spawn")) as pool:
        while True:
            hours = {speaker: collect(args.corpus / speaker) for speaker in lines}
            print(", ".join(f"{name} {done:.2f} h" for name, done in hours.items()), flush=True)
            speaker = min(lines, key=lambda name: hours[name] / wanted[name])
            if hours[speaker] < wanted[speaker]:
                folder = args.corpus / speaker
                index = next(
                    i for i in shards[speaker] if not (folder / f"shards/{i:04}.json").exists()
                )
                part = lines[speaker][index * SHARD : (index + 1) * SHARD]
                if not part:
                    raise SystemExit(f"the script has run out of lines for {speaker}")
                styles = args.styles / f"{speaker}.bin"
                running.add(pool.submit(render_shard, folder, styles, index, part, speeds[speaker]))
                if len(running) < args.jobs:
                    continue
            elif not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                future.result()


if __name__ == "__main__":
    main()
