"""The training loop."""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from torch.utils.data import DataLoader

from fastspeech2.errors import InputError
from fastspeech2.training.adaptation import Adaptation
from fastspeech2.training.batches import Batch, Batches
from fastspeech2.training.device import Hardware
from fastspeech2.training.gradients import Gradients, GraphedGradients
from fastspeech2.training.losses import Objective
from fastspeech2.training.monitor import Monitor
from fastspeech2.training.optimiser import WARM_UP_STEPS
from fastspeech2.training.run import Run

MAX_FAILED_STEPS = 20  # in a row, whose loss is not finite
LOADER_PROCESSES = min(8, os.cpu_count() or 1)  # that make batches for an accelerator


class Clock:
    """How much of a run has passed. It ends after `seconds` more, or else at step `steps`."""

    def __init__(self, run: Run, seconds: float, steps: int | None):
        self._run, self._seconds, self._steps = run, seconds, steps
        self._begun, self._first = time.monotonic(), (run.step, run.seconds, run.progress)

    def read(self, has_peaked: bool = False) -> tuple[float, float]:
        """The run's seconds and progress. Only a run limited by time may stop early."""
        (step, seconds, progress), passed = self._first, time.monotonic() - self._begun
        done = 1 if has_peaked else passed / self._seconds
        if self._steps is not None:
            done = (self._run.step - step) / (self._steps - step) if self._steps > step else 1
        return seconds + passed, 1.0 if done >= 1 else progress + (1 - progress) * done


def fit(
    run: Run,
    batches: Batches,
    hardware: Hardware,
    clock: Clock,
    monitor: Monitor | None,
    adaptation: Adaptation | None = None,
) -> None:
    """Only the process that has the monitor reports and saves."""
    config, batches_per_step, failures = run.config, hardware.batches_per_step, 0
    objective = hardware.wrap(Objective(run.model.train(), adaptation), config)
    warm_up = adaptation.warm_up_steps if adaptation else WARM_UP_STEPS
    stream = _stream(run, batches, hardware)

    def read() -> tuple[float, float]:
        return clock.read(monitor is not None and monitor.has_peaked)

    with hardware.thread_pool() as pool:
        gradients = (GraphedGradients if hardware.has_graphs else Gradients)(objective, pool)
        upcoming = [*islice(stream, batches_per_step)]
        while run.progress < 1:
            rate = run.optimiser.rate(run.step, run.progress, warm_up)
            is_adversarial = config.has_wavenet and run.progress >= config.adversarial_start
            running = gradients(upcoming, is_adversarial)
            upcoming = [*islice(stream, batches_per_step)]  # made while the gradients are computed
            found = [*running]
            is_finite = run.optimiser.step(rate, pool)
            run.step += 1
            if monitor:
                run.update_average()
            means = torch.stack([torch.stack([*one.values()]) for one in found]).mean(0)
            losses = dict(zip(found[0], means.tolist(), strict=True))  # a GPU is waited for here
            failures = 0 if is_finite else failures + 1
            if failures == MAX_FAILED_STEPS:
                raise InputError("training has failed: the loss is no longer finite")
            run.seconds, run.progress = hardware.on_first_process(read)
            if monitor:
                monitor.after_step(None if failures else losses, rate)


def _stream(run: Run, batches: Batches, hardware: Hardware) -> Iterator[Batch]:
    """This process's batches, without end. They differ after each resumption."""
    config, is_cpu = run.config, hardware.device.type == "cpu"
    batches_in_all = hardware.batches_per_step * hardware.processes
    slices = -(-getattr(config, hardware.batch_key) // batches_in_all)
    rng = np.random.default_rng([config.seed, run.step])
    share = islice(batches.endless_plans(slices, rng), hardware.rank, None, hardware.processes)
    loader = DataLoader(
        replace(batches, has_few_shapes=hardware.has_graphs),
        None,
        sampler=share,
        num_workers=0 if is_cpu else LOADER_PROCESSES,
        pin_memory=hardware.device.type == "cuda",
    )
    return (batch.to(hardware.device) for batch in loader)
