"""For torchrun: each process trains, and saves its weights and which batches it had."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import torch
from tiny import PAPER_2S

from fastspeech2.training.batches import Batches
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.train import train

corpus, folder = map(Path, sys.argv[1:])
seeds, make = [], Batches.__getitem__
Batches.__getitem__ = lambda batches, plan: seeds.append(plan[1]) or make(batches, plan)
config = replace(PAPER_2S, mel_decoder=False)
run = train(TrainingJob(corpus, folder / "two.voice", config, steps=6, device="cpu"))
state = {"weights": run.model.state_dict(), "plans": [seed for seed in seeds if seed]}
torch.save(state, folder / f"{os.environ['RANK']}.pt")
