"""The training loop."""

import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from fastspeech2.corpus.prepare import Utterance
from fastspeech2.errors import InputError
from fastspeech2.training.batches import Batch, collate, groups
from fastspeech2.training.losses import losses, total
from fastspeech2.training.run import Run

# Batches in a step, each on a thread of its own. The tensors are too small for PyTorch to share
# one batch well between cores.
LANES = 2
SAVE_EVERY = 30  # seconds
BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def fit(
    run: Run, utterances: list[Utterance], checkpoint: Path, seconds: float, steps: int | None
) -> None:
    """Trains for `seconds` more, or else until step `steps`, with the rate reaching 0 just then."""
    run.model.train()
    stream = batches(run, utterances)
    begun, first_step, first_progress, spent = time.monotonic(), run.step, run.progress, run.seconds
    saved, shown, failures = begun, 0.0, 0
    bar = tqdm(desc="training", total=1, initial=run.progress, bar_format=BAR, mininterval=1)
    with bar, _lanes() as pool:
        while run.progress < 1 and (steps is None or run.step < steps):
            loss = _step(run, list(islice(stream, LANES)), pool)
            if loss is not None:
                shown += (loss - shown) / min(run.step - first_step + 1, 100)
                failures = 0
            elif (failures := failures + 1) == 20:
                raise InputError("training has failed: the loss is no longer finite")

            now = time.monotonic()
            run.step, run.seconds = run.step + 1, spent + now - begun
            done = (now - begun) / seconds
            if steps is not None:
                done = (run.step - first_step) / (steps - first_step)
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


def _step(run: Run, lanes: list[Batch], pool: Executor) -> float | None:
    """The loss, or None if it was not finite and the weights were left alone."""
    parameters = list(run.model.parameters())

    def gradients(batch: Batch) -> tuple[float, tuple[Tensor, ...]]:
        loss = total(losses(run.model(batch.inputs), batch)) / len(lanes)
        return loss.item(), torch.autograd.grad(loss, parameters)

    shares, grads = zip(*pool.map(gradients, lanes), strict=True)
    for parameter, *parts in zip(parameters, *grads, strict=True):
        parameter.grad = sum(parts, torch.zeros_like(parameter))
    if not torch.nn.utils.clip_grad_norm_(parameters, 2.0).isfinite():
        return None
    run.optimiser.step(run.step, run.progress, pool)
    return sum(shares)


@contextmanager
def _lanes() -> Iterator[Executor]:
    threads = torch.get_num_threads()
    torch.set_num_threads(max(1, threads // LANES))
    try:
        with ThreadPoolExecutor(min(threads, LANES), "", torch.set_flush_denormal, (True,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(threads)
