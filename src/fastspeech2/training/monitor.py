"""All that happens between steps: reporting, keeping the best model, and saving."""

import logging
import math
import time
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from fastspeech2.training.held_out import Validator
from fastspeech2.training.run import Run
from fastspeech2.training.tensorboard import Board

log = logging.getLogger(__name__)

SAVE_EVERY = 30  # seconds, or longer if that would take much over 3% of the time
LONGEST_UNSAVED = 180  # seconds
LOG_EVERY = 10  # steps
GROWTH = 1.25  # of the steps between exams, at most: on a GPU the best may pass within seconds
PATIENCE = 300  # steps, beyond twice those of the best model, before a run ends early
EXAMPLES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)  # of the run: most is learned early
BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} done, {remaining} left{postfix}"


class Monitor:
    def __init__(
        self,
        run: Run,
        checkpoint: Path,
        board: Board,
        exam: Validator | None,
        show: Callable[[], None],
    ):
        """show: leaves samples of the run as it stands."""
        self._run, self._checkpoint, self._board = run, checkpoint, board
        self._exam, self._show = exam, show
        # The held-out clips may have changed since the best model was saved.
        self._lowest = self._latest = math.inf
        if exam and run.best_step is not None:
            self._lowest = self._latest = exam.losses(run.best)["total"]
        self._examined = run.step
        self._progress, self._due, self._loss, self._steps = run.progress, 0.0, 0.0, 0
        self._is_provisional = self._awaits_discriminator()
        self._bar = tqdm(None, "training", 1, initial=run.progress, bar_format=BAR, mininterval=1)

    def after_step(self, losses: dict[str, float] | None, rate: float) -> None:
        """losses: None if they were not finite, and the step was skipped."""
        run, before = self._run, self._progress
        if losses:
            self._steps += 1
            self._loss += (losses["total"] - self._loss) / min(self._steps, 100)
            self._board.add(losses)
        if run.step % LOG_EVERY == 0 or run.step == 1 or run.progress >= 1:
            self._board.write_losses(rate)
        is_example = any(before < share <= run.progress for share in EXAMPLES)
        is_due = (now := time.monotonic()) > self._due or is_example
        if is_due or run.step >= GROWTH * self._examined + LOG_EVERY:
            self._examine()
        if is_due:
            run.save(self._checkpoint)
            self._due = now + min(SAVE_EVERY * max(1, time.monotonic() - now), LONGEST_UNSAVED)
        if is_example:
            self._board.write_example()
            if run.progress < 1:
                self._show()
        held = f", held-out loss {self._latest:.3f}" if self._exam else ""
        self._bar.set_postfix_str(f"step {run.step}, loss {self._loss:.3f}{held}", refresh=False)
        self._bar.update(run.progress - before)
        self._progress = run.progress

    def close(self) -> None:
        self._bar.close()
        if self._exam and self._run.progress >= 1:
            if self.has_peaked:
                log.info("the held-out loss has stopped falling: only more speech would help")
            step = self._run.best_step
            log.info("keeping the model of step %s: held-out loss %.3f", step, self._lowest)

    @property
    def has_peaked(self) -> bool:
        """Whether the held-out loss has long stopped falling. A WaveNet's says too little."""
        best = self._run.best_step
        if not self._exam or best is None or self._run.config.has_wavenet:
            return False
        return self._examined > 2 * best + PATIENCE

    def _examine(self) -> None:
        self._examined = self._run.step
        if self._exam:
            losses = self._exam.losses(self._run.average)
            self._board.write_held_out(losses)
            self._latest = losses["total"]
            if not (self._latest < self._lowest or self._is_provisional):
                return
            self._lowest, self._is_provisional = self._latest, self._awaits_discriminator()
        self._run.keep()

    def _awaits_discriminator(self) -> bool:
        """It makes a WaveNet sound better and its loss worse, so no earlier model may win."""
        config = self._run.config
        return config.has_wavenet and self._progress < config.adversarial_start
