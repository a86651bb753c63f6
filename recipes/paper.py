"""Train the paper's systems on a CPU, and measure them. See docs/paper.md.

The bundled voice learns a few minutes of LJSpeech, and reads them hours of text in that manner.
Run it again to resume.
"""

import argparse
import logging
import math
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from paper_corpus import render
from paper_results import judge, plot
from paper_sharpening import sharpened
from script import script
from stage import train_once

from fastspeech2 import Voice
from fastspeech2.inference.runtime import Runtime
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.model.config import PRESETS, Config, stored
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.job import TrainingJob
from fastspeech2.voices.catalog import DEFAULT
from fastspeech2.voices.file import VoiceFile

# Minutes, and not days, need a faster optimiser and smaller steps. The teacher says a text in one
# way only, and each is seen only a few times, so there is no need of dropout.
MELS = replace(
    PRESETS["paper"],
    generator="none",
    optimiser="muon",
    learning_rate=1e-3,
    dropout=0.0,
    batch=6,
    cpu_batch=6,
    held_out=30,
    cleaning=False,
)
SHORT_KERNELS = replace(MELS, encoder_kernel=3, decoder_kernel=5, learning_rate=2e-3)
RECORDED = replace(MELS, learning_rate=2e-4)  # gently, since there are so few recordings
VOCODER = replace(
    MELS,
    generator="wavenet",
    wavenet_width=32,
    wavenet_layers=20,
    wavenet_only=True,
    wavenet_share=1.0,
    learning_rate=5e-3,
    batch=2,
    cpu_batch=2,
    wave_frames=32,
    band_weight=2.0,
    adversarial_start=1.0,  # in so short a run, the discriminator only does harm
    averaging=0.02,
    compile=True,
)
# Ten more layers go before the vocoder's twenty, and learn to make their excitation.
PWG = replace(VOCODER, wavenet_layers=30, excitation_weight=2.0, learning_rate=3e-3)
# 2s has no blocks between its encoder and its WaveNet, so the encoder first learns to do without.
LINEAR = replace(MELS, decoder_blocks=0, learning_rate=2e-3)
DIRECT = replace(PWG, route="direct", decoder_blocks=0, upsampler_width=64)
MEAN_LINES = 100  # of the corpus, about whose mean guide 2s is sharpened
PUBLISHED_WAVENETS = {"wavenet_width": 64, "batch": 8, "wave_frames": 48}


def grown(voice: VoiceFile, config: Config) -> VoiceFile:
    """The same model with longer kernels, whose new weights are zero."""
    shapes = FastSpeech2(config, voice.symbols, [1.0]).state_dict()
    weights = {}
    for name, weight in voice.weights.items():
        margins = (np.array(shapes[name].shape) - weight.shape) // 2
        weights[name] = np.pad(weight, np.stack([margins, margins], 1))
    return replace(voice, config=asdict(config), weights=weights)


def with_wavenet(voice: VoiceFile, source: VoiceFile) -> VoiceFile:
    """The voice with another's vocoder, which has learned from true mels and so fits any."""
    config = source.config | {"decoder_blocks": voice.config["decoder_blocks"]}
    vocoder = {n: x for n, x in source.weights.items() if n.startswith(("wavenet", "discrim"))}
    return replace(voice, config=config, weights=voice.weights | vocoder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="some of LJSpeech")
    parser.add_argument("folder", type=Path, help="for the corpus, the voices and the results")
    parser.add_argument("--transcripts", type=Path, required=True, help="LJSpeech's metadata.csv")
    parser.add_argument("--vocoder", type=Path, required=True, help="from `fastspeech2 vocoder`")
    parser.add_argument("--test", type=Path, required=True, help="sentences to measure it on")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="more to keep out")
    parser.add_argument("--minutes", type=float, default=360, help="of the teacher's speech")
    parser.add_argument("--longer", type=float, default=1, help="a factor on the models' steps")
    parser.add_argument("--published-wavenets", action="store_true", help="which need a GPU")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fastspeech2").setLevel(logging.INFO)
    sentences = [line for line in args.test.read_text("utf-8-sig").splitlines() if line.strip()]
    Vocoder(args.vocoder, Runtime())  # so that a wrong one fails now
    folder, rendered = args.folder, args.folder / "rendered" / "ljspeech"

    def learn(
        name: str, config: Config, steps: int, base: VoiceFile, corpus: Path = rendered
    ) -> TrainingJob:
        if config.has_wavenet and args.published_wavenets:
            config = replace(config, **PUBLISHED_WAVENETS)
        job = TrainingJob(corpus, folder / f"{name}.voice", config, base=base, is_base_chosen=False)
        shared = "features" if corpus == rendered else f"{name}-features"
        train_once(replace(job, steps=math.ceil(steps * args.longer) or None), shared)
        return job

    def voice(job: TrainingJob) -> VoiceFile:
        return VoiceFile.load(job.output)

    bundled = VoiceFile.load(DEFAULT)
    adapting = replace(stored(bundled.config), cleaning=False)
    teacher = learn("teacher", adapting, 0, bundled, args.recordings)  # as long as usual
    if not (rendered / "metadata.csv").exists():
        _, lines = script(args.transcripts, args.wordnet, [args.test, *args.hold_out], 0)
        render(Voice.load(teacher.output), rendered, lines, args.minutes)

    short = learn("short", SHORT_KERNELS, 2400, voice(teacher))  # it takes only the aligner
    padded = grown(voice(short), MELS)
    mels = learn("mels", MELS, 900, padded)
    finished = learn("hifigan", RECORDED, 30, voice(mels), args.recordings)
    vocoder = learn("vocoder", VOCODER, 16_000, voice(mels))
    pwg = learn("pwg", PWG, 5000, voice(vocoder))
    # Under its own config, it would not fit a model that lacks its decoder's blocks.
    linear = learn("linear", LINEAR, 2000, replace(padded, config=asdict(LINEAR)))
    direct = learn("direct", DIRECT, 11_000, with_wavenet(voice(linear), voice(vocoder)))
    rows = (rendered / "metadata.csv").read_text("utf-8").splitlines()[:MEAN_LINES]
    sharpened(direct.output, [row.partition("|")[2] for row in rows]).save(folder / "2s.voice")

    systems = {
        "mels": [short, mels],
        "hifigan": [short, mels, finished],
        "vocoder": [vocoder],
        "pwg": [vocoder, pwg],
        "direct": [direct],
        "2s": [direct],
    }
    for name, jobs in systems.items():
        (results := folder / name).mkdir(exist_ok=True)
        plot(jobs, results / "learning-curve.png")
        outside = None if jobs[-1].config.has_generator else args.vocoder
        system = Voice.load(folder / f"{name}.voice", vocoder=outside)
        print(f"{name}: {judge(system, sentences, results)}", flush=True)


if __name__ == "__main__":
    main()
