"""Where training runs: the device, its precision, and the other processes under `torchrun`."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

from fastspeech2.errors import InputError
from fastspeech2.model.layers import Mixed

T = TypeVar("T")
MPS_FULL = "MPS backend out of memory"  # it has no exception of its own
PATIENCE = timedelta(hours=12)  # of the others, while the first process prepares the corpus


class InlineExecutor(Executor):
    """Does the work at once, on the thread that asks for it."""

    def submit(self, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future = Future[T]()
        future.set_result(work(*args, **kwargs))
        return future


@dataclass(frozen=True)
class Engine:
    device: torch.device
    rank: int = 0
    processes: int = 1

    @property
    def lanes(self) -> int:
        """Batches in a step, each on a thread of its own.

        The tensors are too small for PyTorch to share one batch well between a CPU's cores.
        """
        is_alone = self.device.type == "cpu" and self.processes == 1
        return min(torch.get_num_threads(), 2) if is_alone else 1

    @property
    def batch_key(self) -> str:
        return "cpu_batch" if self.device.type == "cpu" else "batch"

    @property
    def has_bfloat16(self) -> bool:
        """In hardware: emulated, it is slower than float32."""
        if self.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        if self.device.type == "cpu":
            return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        return False

    def wrap(self, module: nn.Module, mixed_precision: bool) -> nn.Module:
        """Its gradients will be averaged over the processes."""
        for part in module.modules():
            if isinstance(part, Mixed):
                part.is_mixed = mixed_precision and self.has_bfloat16
        if self.processes == 1:
            return module
        # The discriminator is unused until its time comes.
        return DistributedDataParallel(module, broadcast_buffers=False, find_unused_parameters=True)

    def from_first(self, work: Callable[[], T]) -> T:
        """Only the first process does the work, and all get its result."""
        box = [work() if self.rank == 0 else None]
        if self.processes > 1:
            distributed.broadcast_object_list(box, device=torch.device("cpu"))
        return box[0]  # type: ignore[return-value]

    @contextmanager
    def threads(self) -> Iterator[Executor]:
        """One for each lane. On MPS there is none: PyTorch can crash if two threads use it."""
        if self.device.type == "mps":
            yield InlineExecutor()
            return
        threads, lanes = torch.get_num_threads(), self.lanes
        torch.set_num_threads(threads // lanes)
        try:
            with ThreadPoolExecutor(lanes, initializer=self._claim) as pool:
                yield pool
        finally:
            torch.set_num_threads(threads)

    def _claim(self) -> None:
        """Both settings are a thread's own."""
        torch.set_flush_denormal(True)
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)


@contextmanager
def start(wanted: str | None = None) -> Iterator[Engine]:
    """On the best device, unless one is wanted."""
    processes = int(os.environ.get("WORLD_SIZE", 1))
    has = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available() and processes == 1,
        "cpu": True,
    }
    kind = wanted or next(kind for kind in has if has[kind])
    if not has[kind]:
        raise InputError(f"PyTorch finds no {kind} device to use here")
    device = torch.device(kind)
    if kind == "cuda":
        device = torch.device(kind, int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    if processes > 1:
        backend = "cpu:gloo,cuda:nccl" if kind == "cuda" else "gloo"
        distributed.init_process_group(backend, timeout=PATIENCE)
    try:
        yield Engine(device, distributed.get_rank() if processes > 1 else 0, processes)
    except RuntimeError as error:
        if not isinstance(error, torch.OutOfMemoryError) and MPS_FULL not in str(error):
            raise
        raise InputError(
            f"the {kind} device is out of memory: make --set batch=N smaller"
        ) from error
    finally:
        if processes > 1:
            distributed.destroy_process_group()
