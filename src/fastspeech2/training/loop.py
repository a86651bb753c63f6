"""The training loop."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from itertools import chain, islice, repeat

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

from fastspeech2.errors import InputError
from fastspeech2.training.batches import Batch, Batches
from fastspeech2.training.device import Engine
from fastspeech2.training.losses import Objective
from fastspeech2.training.monitor import Monitor
from fastspeech2.training.run import Run

PATIENCE = 20  # steps in a row whose loss is not finite
LOADERS = min(4, os.cpu_count() or 1)  # processes that make batches for an accelerator


class Clock:
    """How much of a run has passed. It ends after `seconds` more, or else at step `steps`."""

    def __init__(self, run: Run, seconds: float, steps: int | None):
        self._run, self._seconds, self._steps = run, seconds, steps
        self._begun, self._first = time.monotonic(), (run.step, run.seconds, run.progress)

    def read(self, has_peaked: bool = False) -> tuple[float, float]:
        """The run's seconds and progress. Time is a limit, but steps are an order."""
        (step, seconds, progress), passed = self._first, time.monotonic() - self._begun
        done = 1 if has_peaked else passed / self._seconds
        if self._steps is not None:
            done = (self._run.step - step) / (self._steps - step) if self._steps > step else 1
        return seconds + passed, 1.0 if done >= 1 else progress + (1 - progress) * done


def fit(run: Run, batches: Batches, engine: Engine, clock: Clock, monitor: Monitor | None) -> None:
    """Only the process that has the monitor reports and saves."""
    config, lanes, failures = run.config, engine.lanes, 0
    objective = engine.wrap(Objective(run.model.train()), config.mixed_precision)
    stream = _stream(run, batches, engine)

    def read() -> tuple[float, float]:
        return clock.read(monitor is not None and monitor.has_peaked)

    with engine.threads() as pool:
        upcoming = [*islice(stream, lanes)]
        while run.progress < 1:
            rate = run.optimiser.rate(run.step, run.progress)
            is_adversarial = run.progress >= config.adversarial_start
            running = _gradients(objective, upcoming, is_adversarial, pool)
            upcoming = [*islice(stream, lanes)]  # meanwhile
            found = [*running]
            losses = {name: sum(one[name] for one in found) / lanes for name in found[0]}
            failures = 0 if run.optimiser.step(rate, pool) else failures + 1
            if failures == PATIENCE:
                raise InputError("training has failed: the loss is no longer finite")
            run.step += 1
            run.seconds, run.progress = engine.from_first(read)
            if monitor:
                run.update_average()
                monitor.after_step(None if failures else losses, rate)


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
) -> Iterator[dict[str, float]]:
    """Starts to leave them on the weights. Each lane gives its losses when it is done."""

    def backward(batch: Batch) -> dict[str, float]:
        losses = objective(batch, is_adversarial)
        (losses["total"] / len(lanes)).backward()
        return dict(zip(losses, torch.stack([*losses.values()]).tolist(), strict=True))

    objective.zero_grad()
    return pool.map(backward, lanes)
