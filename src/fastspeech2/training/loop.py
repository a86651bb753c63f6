"""The training loop."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader
from tqdm import tqdm

from fastspeech2.errors import InputError
from fastspeech2.training.batches import Batch, Batches
from fastspeech2.training.board import Board
from fastspeech2.training.engine import Engine
from fastspeech2.training.losses import Objective
from fastspeech2.training.run import Run

SAVE_EVERY = 30  # seconds, or longer if saving would take much over 1% of the time
LOG_EVERY = 10  # steps
EXAMPLES = 5  # in a run
LOADERS = min(4, os.cpu_count() or 1)  # processes that make batches for an accelerator
BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class Clock:
    """How much of a run has passed. It ends after `seconds` more, or else at step `steps`."""

    def __init__(self, run: Run, seconds: float, steps: int | None):
        self._run, self._seconds, self._steps = run, seconds, steps
        self._begun, self._first = time.monotonic(), (run.step, run.seconds, run.progress)

    def read(self) -> tuple[float, float]:
        """The run's seconds and progress."""
        (step, seconds, progress), passed = self._first, time.monotonic() - self._begun
        done = passed / self._seconds
        if self._steps is not None:
            done = (self._run.step - step) / (self._steps - step) if self._steps > step else 1
        return seconds + passed, 1.0 if done >= 1 else progress + (1 - progress) * done


def fit(
    run: Run, batches: Batches, engine: Engine, clock: Clock, checkpoint: Path, board: Board | None
) -> None:
    """Only the process that has the board reports and saves."""
    config, lanes = run.config, engine.lanes
    objective = engine.wrap(Objective(run.model.train()), config.mixed_precision)
    stream = _stream(run, batches, engine)
    due, shown, steps, failures = 0.0, 0.0, 0, 0
    bar = tqdm(None, "training", 1, initial=run.progress, bar_format=BAR, disable=not board)
    bar.mininterval = 1
    with bar, engine.threads() as pool:
        while run.progress < 1:
            rate, before = run.optimiser.rate(run.step, run.progress), run.progress
            is_adversarial = run.progress >= config.adversarial_start
            losses = _gradients(objective, list(islice(stream, lanes)), is_adversarial, pool)
            failures = 0 if run.optimiser.step(rate, pool) else failures + 1
            if failures == 20:
                raise InputError("training has failed: the loss is no longer finite")
            run.step += 1
            run.seconds, run.progress = engine.from_first(clock.read)
            if not board:
                continue

            if not failures:
                steps += 1
                shown += (losses["total"] - shown) / min(steps, 100)
                board.add(losses)
            bar.set_postfix_str(f"step {run.step}, loss {shown:.3f}", refresh=False)
            bar.update(run.progress - bar.n)
            if run.step % LOG_EVERY == 0 or run.step == 1 or run.progress >= 1:
                board.write_losses(rate)
            if int(EXAMPLES * run.progress) > int(EXAMPLES * before):
                board.write_example()
            if (now := time.monotonic()) > due or run.progress >= 1:
                run.save(checkpoint)
                due = now + SAVE_EVERY * max(1, 3 * (time.monotonic() - now))


def _stream(run: Run, batches: Batches, engine: Engine) -> Iterator[Batch]:
    """This process's share, without end, and different ones after each resumption."""
    config, is_cpu = run.config, engine.device.type == "cpu"
    slices = -(-getattr(config, engine.batch_key) // (engine.lanes * engine.processes))
    rng = np.random.default_rng([config.seed, run.step])
    plans = chain.from_iterable(map(batches.plans, repeat(slices), repeat(rng)))
    share = islice(plans, engine.rank, None, engine.processes)
    loader = DataLoader(batches, None, sampler=share, num_workers=0 if is_cpu else LOADERS)
    return (batch.to(engine.device) for batch in loader)


def _gradients(
    objective: nn.Module, lanes: list[Batch], is_adversarial: bool, pool: Executor
) -> dict[str, float]:
    """Leaves them on the weights, and returns the losses."""

    def backward(batch: Batch) -> dict[str, float]:
        losses = objective(batch, is_adversarial)
        (losses["total"] / len(lanes)).backward()
        return dict(zip(losses, torch.stack([*losses.values()]).tolist(), strict=True))

    objective.zero_grad()
    found = list(pool.map(backward, lanes))
    return {name: sum(losses[name] for losses in found) / len(found) for name in found[0]}
