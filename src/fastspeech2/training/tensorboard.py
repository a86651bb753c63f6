"""What TensorBoard shows of a run."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter
from torch import Tensor
from torch.utils.tensorboard import summary

from fastspeech2.audio.spectra import HOP, log_mel
from fastspeech2.training.batches import Batches
from fastspeech2.training.run import Run

IMAGE_RANGE_NEPERS = 8.0  # from black to white


class TensorBoardLog:
    def __init__(self, folder: Path, run: Run, examples: Batches):
        # Not a SummaryWriter: its thread would meet a full disk first, with a traceback.
        folder.mkdir(exist_ok=True)
        self._writer = RecordWriter((folder / f"events.out.tfevents.{time.time_ns()}").open("wb"))
        self._event(file_version="brain.Event:2")
        # This hides what an interrupted run logged after its last checkpoint.
        self._event(step=run.step + 1, session_log=SessionLog(status=SessionLog.START))
        self._run, self._losses = run, list[dict[str, float]]()
        # A whole clip through a WaveNet would cost a CPU several steps.
        is_slow = run.config.has_wavenet and run.device.type == "cpu"
        config = replace(run.config, slice_frames=0, wave_frames=run.config.wave_frames * is_slow)
        whole = replace(examples, config=config)
        self._example = whole[[len(whole.utterances) // 4], 0].to(run.device)
        self._size = HOP * int(self._example.inputs.window_mask.sum())
        if config.has_generator:
            self._audio("recorded", self._example.samples)

    def add(self, losses: dict[str, float]) -> None:
        self._losses.append(losses)

    def write_losses(self, rate: float) -> None:
        """Writes the mean of each loss since the last call."""
        for name in self._losses[-1] if self._losses else ():
            mean = np.mean([losses[name] for losses in self._losses if name in losses])
            self._log(summary.scalar(f"loss/{name}", mean))
        self._log(summary.scalar("rate", rate))
        self._losses.clear()

    def write_held_out(self, losses: dict[str, float]) -> None:
        for name, loss in losses.items():
            self._log(summary.scalar(f"held_out/{name}", loss))

    def close(self) -> None:
        self._writer.close()

    @torch.no_grad()
    def write_example(self) -> None:
        """One clip, spoken with its own durations, pitch and energy."""
        model, given = self._run.average, self._example.inputs
        out = model(given)
        if out.mel is not None:
            self._image("mel/predicted", out.mel[0, : int(given.frame_mask.sum())].cpu().numpy())
        if out.samples is not None:
            self._audio("generated", out.samples)

    def _audio(self, name: str, batch: Tensor) -> None:
        samples = batch[0, : self._size].nan_to_num().clamp(-1, 1).cpu().numpy()
        self._log(summary.audio(f"audio/{name}", samples, self._run.config.sample_rate))
        self._image(f"spectrogram/{name}", log_mel(samples))

    def _image(self, name: str, mel: np.ndarray) -> None:
        image = np.nan_to_num(1 + (mel - mel.max()) / IMAGE_RANGE_NEPERS).clip(0, 1).T[::-1]
        self._log(summary.image(name, image, dataformats="HW"))

    def _log(self, value: object) -> None:
        self._event(step=self._run.step, summary=value)

    def _event(self, **fields: object) -> None:
        self._writer.write(Event(wall_time=time.time(), **fields).SerializeToString())
        self._writer.flush()
