"""The training loop."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from fastspeech2.corpus.prepare import Utterance
from fastspeech2.errors import InputError
from fastspeech2.training.batches import Batch, collate, groups
from fastspeech2.training.losses import losses, total
from fastspeech2.training.run import Run

SAVE_EVERY = 30  # seconds
BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def fit(
    run: Run, utterances: list[Utterance], checkpoint: Path, seconds: float, steps: int | None
) -> None:
    """Trains for `seconds` more, or else until step `steps`, with the rate reaching 0 just then."""
    torch.set_flush_denormal(True)
    run.model.train()
    begun, first_step, first_progress, spent = time.monotonic(), run.step, run.progress, run.seconds
    saved, shown, failures = begun, 0.0, 0
    with tqdm(desc="training", total=1, initial=run.progress, bar_format=BAR, mininterval=1) as bar:
        for batch in batches(run, utterances):
            if run.progress >= 1:
                break
            loss = total(losses(run.model(batch.inputs), batch))
            run.model.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            if torch.nn.utils.clip_grad_norm_(run.model.parameters(), 2.0).isfinite():
                run.optimiser.step(run.step, run.progress)
                shown += (loss.item() - shown) / min(run.step - first_step + 1, 100)
                failures = 0
            elif (failures := failures + 1) == 20:
                raise InputError(f"the loss is no longer finite; {checkpoint} is from before that")

            now = time.monotonic()
            run.step, run.seconds = run.step + 1, spent + now - begun
            done = (now - begun) / seconds
            if steps is not None:
                done = (run.step - first_step) / max(steps - first_step, 1)
            run.progress = 1.0 if done >= 1 else first_progress + (1 - first_progress) * done
            bar.set_postfix_str(f"step {run.step}, loss {shown:.3f}", refresh=False)
            bar.update(run.progress - bar.n)
            if now - saved > SAVE_EVERY or run.progress >= 1 or run.step == 1:
                run.save(checkpoint)
                saved = now


def batches(run: Run, utterances: list[Utterance]) -> Iterator[Batch]:
    """Without end, and different ones after each resumption."""
    rng = np.random.default_rng(run.step)
    speakers = [speaker.name for speaker in run.speakers]
    while True:
        for group in groups(utterances, rng):
            yield collate(group, run.symbols, speakers, rng)
