"""Give voices today's graphs, which may load and speak faster. Their weights do not change.

A voice with the paper's FFT blocks also gains the smoothing of its predicted pitch.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from fastspeech2.model.config import stored
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.export import export_graphs
from fastspeech2.training.quantise import quantise
from fastspeech2.voices.file import VoiceFile


def exported(file: VoiceFile) -> VoiceFile:
    model = FastSpeech2(stored(file.config), file.symbols, [one.pitch for one in file.speakers])
    return quantise(replace(file, graphs=export_graphs(model)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", nargs="+", type=Path, help="files, which are replaced")
    for path in parser.parse_args().voices:
        exported(VoiceFile.load(path)).save(path)
