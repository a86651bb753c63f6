"""A voice's naturalness and character errors, beside those of its teacher or its recordings.

    python benchmarks/language_voices.py de held-out

The folder has a folder for each speaker, as recipes/language_corpus.py writes them.
"""

import argparse
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import jiwer
import numpy as np
import soundfile
import soxr
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from fastspeech2 import Voice
from fastspeech2.audio.spectra import Floats
from fastspeech2.evaluation.judges import RATE, naturalness
from fastspeech2.text.front_end import FrontEnd, primary
from fastspeech2.text.languages import front_end

RECOGNISER = "openai/whisper-small"
MAX_WINDOW_SECONDS = 28  # Whisper takes as long over one sentence as over 30 seconds
# Devanagari takes so many tokens that a right transcript of a full window counts as a repetition.
ONE_SENTENCE_TO_A_WINDOW = ("hi",)
# Greedy, but a window in which Whisper repeats itself is decoded again with sampling.
DECODING = {
    "task": "transcribe",
    "temperature": (0.0, 0.4, 0.8),
    "compression_ratio_threshold": 1.35,
    "logprob_threshold": -1.0,
}
PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def windows(clips: list[Floats], seconds: float) -> Iterator[Floats]:
    """The clips at one level, with 0.3 s of silence after each."""
    window = np.zeros(0, np.float32)
    for clip in clips:
        if len(window) and len(window) + len(clip) > seconds * RATE:
            yield window
            window = window[:0]
        window = np.r_[window, np.pad(clip * 0.05 / clip.std(), (0, 3 * RATE // 10))]
    yield window


def letters(text: str, language: FrontEnd) -> str:
    """Whisper writes numbers as digits, so both sides are spelled out."""
    spelled = unicodedata.normalize("NFC", language.alias(text).casefold())
    return "".join(c for c in spelled if unicodedata.category(c)[0] in "LMN")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice")
    parser.add_argument("held_out", type=Path)
    parser.add_argument("--only", choices=["voice", "source"])
    args = parser.parse_args()
    voice = Voice.load(args.voice)
    language = front_end(voice.language)
    seconds = 0 if primary(voice.language) in ONE_SENTENCE_TO_A_WINDOW else MAX_WINDOW_SECONDS
    processor = WhisperProcessor.from_pretrained(RECOGNISER)
    whisper = WhisperForConditionalGeneration.from_pretrained(RECOGNISER, dtype=PRECISION)

    def transcribe(clips: list[Floats]) -> str:
        inputs = processor([*windows(clips, seconds)], sampling_rate=RATE, return_tensors="pt")
        features = inputs.input_features.to(PRECISION)
        torch.manual_seed(0)
        tokens = whisper.generate(features, language=primary(voice.language), **DECODING)
        return " ".join(processor.batch_decode(tokens, skip_special_tokens=True))

    for speaker in voice.speakers:
        folder = args.held_out / speaker
        rows = [row.split("|") for row in (folder / "metadata.csv").read_text("utf-8").splitlines()]
        for kind in [args.only] if args.only else ["source", "voice"]:
            clips = []
            for name, text in rows:
                if kind == "voice":
                    samples, rate = voice.speak(text, speaker=speaker).samples, voice.sample_rate
                else:
                    samples, rate = soundfile.read(folder / f"wavs/{name}.flac", dtype="float32")
                clips.append(soxr.resample(samples, rate, RATE))
            score = np.mean([naturalness(clip, RATE) for clip in clips])
            heard, wanted = transcribe(clips), " ".join(text for _, text in rows)
            errors = jiwer.cer(letters(wanted, language), letters(heard, language))
            (folder / f"heard-{kind}.txt").write_text(heard + "\n", "utf-8")
            print(f"{speaker} {kind}: Distill-MOS {score:.2f}, character errors {errors:.1%}")


if __name__ == "__main__":
    main()
