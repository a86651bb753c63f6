"""All that happens between steps: reporting, keeping the best model, and saving."""

import logging
import math
import time
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from fastspeech2.training.run import Run
from fastspeech2.training.tensorboard import TensorBoardLog
from fastspeech2.training.validation import Validator

log = logging.getLogger(__name__)

SAVE_INTERVAL_SECONDS = 30  # or longer if that would take much over 3% of the time
MAX_UNSAVED_SECONDS = 180
LOG_INTERVAL_STEPS = 10
MAX_VALIDATION_STEP_RATIO = 1.25  # between validations: on a GPU the best may pass in seconds
PATIENCE_STEPS = 300  # beyond twice the best model's steps, before a run ends early
EXAMPLE_PROGRESS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)  # most is learned early
BAR_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} done, {remaining} left{postfix}"


class Monitor:
    def __init__(
        self,
        run: Run,
        checkpoint: Path,
        tensorboard: TensorBoardLog,
        validator: Validator | None,
        write_samples: Callable[[], None],
        keeps_last: bool = False,
    ):
        """write_samples: writes sound files spoken by the current model."""
        self._run, self._checkpoint, self._tensorboard = run, checkpoint, tensorboard
        self._validator, self._write_samples = validator, write_samples
        # The others keep their last weights, as in the paper, since their loss is no guide to
        # their sound: a discriminator raises it, and without a generator it holds no sound at all.
        self._chooses_best = bool(validator and run.config.has_source_filter and not keeps_last)
        # The held-out clips may have changed since the best model was saved.
        self._lowest = self._latest = math.inf
        if validator and run.best_step is not None:
            self._lowest = self._latest = validator.losses(run.best)["total"]
        self._validated_step = run.step
        self._progress, self._next_save, self._loss, self._steps = run.progress, 0.0, 0.0, 0
        self._bar = tqdm(None, "training", 1, initial=run.progress, bar_format=BAR_FORMAT)

    def after_step(self, losses: dict[str, float] | None, rate: float) -> None:
        """losses: None if they were not finite, and the step was skipped."""
        run, before = self._run, self._progress
        if losses:
            self._steps += 1
            self._loss += (losses["total"] - self._loss) / min(self._steps, 100)
            self._tensorboard.add(losses)
        if run.step % LOG_INTERVAL_STEPS == 0 or run.step == 1 or run.progress >= 1:
            self._tensorboard.write_losses(rate)
        is_example = any(before < share <= run.progress for share in EXAMPLE_PROGRESS)
        should_save = (now := time.monotonic()) > self._next_save or is_example
        latest_step = MAX_VALIDATION_STEP_RATIO * self._validated_step + LOG_INTERVAL_STEPS
        if should_save or run.step >= latest_step:
            self._validate()
        if should_save:
            run.save(self._checkpoint)
            interval = SAVE_INTERVAL_SECONDS * max(1, time.monotonic() - now)
            self._next_save = now + min(interval, MAX_UNSAVED_SECONDS)
        if is_example:
            self._tensorboard.write_example()
            if run.progress < 1:
                self._write_samples()
        held = f", held-out loss {self._latest:.3f}" if self._validator else ""
        self._bar.set_postfix_str(f"step {run.step}, loss {self._loss:.3f}{held}", refresh=False)
        self._bar.update(run.progress - before)
        self._progress = run.progress

    def close(self) -> None:
        self._bar.close()
        if self._chooses_best and self._run.progress >= 1:
            if self.has_peaked:
                log.info("the held-out loss has stopped falling: only more speech would help")
            step = self._run.best_step
            log.info("keeping the model of step %s: held-out loss %.3f", step, self._lowest)

    @property
    def has_peaked(self) -> bool:
        """Whether the held-out loss has long stopped falling."""
        best = self._run.best_step
        if not self._chooses_best or best is None:
            return False
        return self._validated_step > 2 * best + PATIENCE_STEPS

    def _validate(self) -> None:
        self._validated_step = self._run.step
        if self._validator:
            losses = self._validator.losses(self._run.average)
            self._tensorboard.write_held_out(losses)
            self._latest = losses["total"]
            if self._chooses_best and not self._latest < self._lowest:
                return
            self._lowest = self._latest
        self._run.keep_best()
