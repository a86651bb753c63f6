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
from fastspeech2.model.config import Config
from fastspeech2.model.layers import Mixed
from fastspeech2.model.wavenet import GatedLayer

T = TypeVar("T")
MPS_FULL = "MPS backend out of memory"  # it has no exception of its own
NO_COMPILER = "InvalidCxxCompiler"  # its exception is wrapped in another
GROUP_TIMEOUT = timedelta(hours=12)  # the others wait while the first process prepares the corpus


class InlineExecutor(Executor):
    """Does the work at once, on the thread that asks for it."""

    def submit(self, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future = Future[T]()
        future.set_result(work(*args, **kwargs))
        return future


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    rank: int = 0
    processes: int = 1

    @property
    def batches_per_step(self) -> int:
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
        """Whether the device has bfloat16 natively. Emulated, it is slower than float32."""
        if self.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        if self.device.type == "cpu":
            return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        return False

    @property
    def has_graphs(self) -> bool:
        """Whether steps are replayed as CUDA graphs."""
        return self.device.type == "cuda" and self.processes == 1

    def wrap(self, module: nn.Module, config: Config) -> nn.Module:
        """Sets how the module computes, and has its gradients averaged over the processes."""
        for part in module.modules():
            if isinstance(part, Mixed):
                part.is_mixed = config.mixed_precision and self.has_bfloat16
            if isinstance(part, GatedLayer) and config.compile and self.device.type != "mps":
                part.gate = torch.compile(part.gate, dynamic=False)  # type: ignore[method-assign]
        if self.processes == 1:
            return module
        # The discriminator is unused until its time comes.
        return DistributedDataParallel(module, broadcast_buffers=False, find_unused_parameters=True)

    def on_first_process(self, work: Callable[[], T]) -> T:
        """Only the first process does the work, and all get its result."""
        box = [work() if self.rank == 0 else None]
        if self.processes > 1:
            distributed.broadcast_object_list(box, device=torch.device("cpu"))
        return box[0]  # type: ignore[return-value]

    @contextmanager
    def thread_pool(self) -> Iterator[Executor]:
        """A thread for each batch of a step. A GPU needs none, and two threads can crash MPS."""
        if self.device.type != "cpu":
            yield InlineExecutor()
            return
        threads = torch.get_num_threads()
        workers = self.batches_per_step
        torch.set_num_threads(threads // workers)
        try:
            # PyTorch keeps that setting for each thread separately.
            with ThreadPoolExecutor(workers, "", torch.set_flush_denormal, (True,)) as pool:
                yield pool
        finally:
            torch.set_num_threads(threads)


@contextmanager
def open_hardware(wanted: str | None = None) -> Iterator[Hardware]:
    """Chooses the best device, unless one is wanted, and joins the process group."""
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
        distributed.init_process_group(backend, timeout=GROUP_TIMEOUT)
    try:
        yield Hardware(device, distributed.get_rank() if processes > 1 else 0, processes)
    except RuntimeError as error:
        if NO_COMPILER in str(error):
            raise InputError("there is no C++ compiler: give --set compile=false") from error
        if not isinstance(error, torch.OutOfMemoryError) and MPS_FULL not in str(error):
            raise
        raise InputError(
            f"the {kind} device is out of memory: make --set batch=N smaller"
        ) from error
    finally:
        if processes > 1:
            distributed.destroy_process_group()
