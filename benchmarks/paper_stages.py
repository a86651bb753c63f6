"""Find where one of the paper's systems loses quality, by giving it the truth at each stage.

It says held-out clips again, with ever more of them predicted. See docs/paper.md.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fastspeech2 import Voice
from fastspeech2.alignment.aligner import Aligner
from fastspeech2.audio.spectra import Floats
from fastspeech2.corpus import features
from fastspeech2.corpus.aligning import Utterance, align
from fastspeech2.corpus.prepare import analyse_clips
from fastspeech2.evaluation import judges
from fastspeech2.evaluation.clips import held_out, text_of
from fastspeech2.inference import wavenet
from fastspeech2.inference.prosody import VOICING_THRESHOLD
from fastspeech2.voices.file import VoiceFile


def stages(voice: Voice, utterance: Utterance) -> dict[str, Floats]:
    backend = voice.models.backend
    vocoder = voice.models.vocoder or partial(wavenet.generate, backend)
    blend, durations = backend.speakers.find(voice.speakers[0]), utterance.durations.tolist()
    true = np.array(features.load(utterance.features))
    states, _ = backend.encode(tuple(utterance.symbols), blend)
    hertz, voicing, energy = backend.predict(states, blend, durations)
    pitch = hertz * (voicing > VOICING_THRESHOLD)

    def decoded(pitch: Floats, energy: Floats) -> Floats:
        return vocoder(backend.decode(states, blend, durations, pitch, energy)[0])

    found = {"Recording": true["samples"].astype(np.float32).ravel()}
    if backend.architecture.outputs_mel:
        found["True mel"] = vocoder(true["mel"].astype(np.float32))
    return found | {
        "True durations, pitch and energy": decoded(true["pitch"], true["energy"]),
        "True durations and pitch": decoded(true["pitch"], energy),
        "True durations": decoded(pitch, energy),
        "Text alone": voice.speak(text_of(utterance.clip)).samples,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--vocoder", type=Path, help="unless the voice has a WaveNet")
    parser.add_argument("--clips", type=int, default=12)
    args = parser.parse_args()
    file, voice = VoiceFile.load(args.voice), Voice.load(args.voice, vocoder=args.vocoder)
    clips, scores = held_out(args.corpus, {args.voice: file}, args.clips), defaultdict(list)
    with TemporaryDirectory() as cache:
        recordings, _ = analyse_clips(clips, Path(cache), file.sample_rate, cleaning=False)
        for utterance in align(recordings, Aligner(**file.aligner)):
            for name, samples in stages(voice, utterance).items():
                text = " ".join(word.spoken for word in utterance.clip.words)
                errors = judges.word_errors(text, judges.transcribe(samples, file.sample_rate))
                scores[name].append([judges.naturalness(samples, file.sample_rate), *errors])
    print(f"| {len(recordings)} clips | Distill-MOS | Word errors |\n|---|---|---|")
    for name, found in scores.items():
        naturalness, errors, words = np.mean(found, 0)
        print(f"| {name} | {naturalness:.2f} | {errors / words:.1%} |")


if __name__ == "__main__":
    main()
