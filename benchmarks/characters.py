"""Whisper's character errors on held-out clips: the recordings', and each voice's."""

import argparse
import re
from pathlib import Path

import jiwer
import numpy as np
import soxr
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from fastspeech2 import Voice
from fastspeech2.evaluation import judges
from fastspeech2.evaluation.clips import Waveform, held_out, recording_of, text_of
from fastspeech2.voices.file import VoiceFile

MODEL = "openai/whisper-small"


def plain(text: str) -> str:
    """Lower case, without punctuation or stress. Russian is mostly written without ё."""
    text = re.sub("[+\u0301]", "", text.lower()).replace("ё", "е")
    return " ".join(re.findall(r"\w+", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("language", help="Whisper's code for it")
    parser.add_argument("voices", nargs="+")
    parser.add_argument("--clips", type=int, default=30)
    args = parser.parse_args()
    processor = WhisperProcessor.from_pretrained(MODEL)
    model = WhisperForConditionalGeneration.from_pretrained(MODEL)

    def report(name: str, sounds: list[Waveform], texts: list[str]) -> None:
        audio = [soxr.resample(*sound, judges.RATE) for sound in sounds]
        inputs = processor(audio, sampling_rate=judges.RATE, return_tensors="pt").input_features
        with torch.inference_mode():
            ids = [
                x for part in inputs.split(10) for x in model.generate(part, language=args.language)
            ]
        heard = processor.batch_decode(ids, skip_special_tokens=True)
        errors = jiwer.cer([*map(plain, texts)], [*map(plain, heard)])
        score = np.mean([judges.naturalness(*sound) for sound in sounds])
        print(f"{name}: {len(texts)} clips, character errors {errors:.1%}, Distill-MOS {score:.2f}")

    names = None
    for path in args.voices:
        clips = held_out(args.corpus, {path: VoiceFile.load(path)}, args.clips)
        texts, voice = [*map(text_of, clips)], Voice.load(path)
        if names != (names := [clip.name for clip in clips]):
            report("recordings", [*map(recording_of, clips)], texts)
        report(
            path, [Waveform(voice.speak(text).samples, voice.sample_rate) for text in texts], texts
        )


if __name__ == "__main__":
    main()
