"""Narrating chapters on several cores, in processes: threads would share one interpreter."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from logging.handlers import QueueHandler
from queue import SimpleQueue
from threading import Thread
from typing import Any

from fastspeech2.books.narrator import Job, Narrator, Settings
from fastspeech2.errors import InputError, input_log

POLL_SECONDS = 0.2
STOP = -1  # the index, among the jobs' offsets, of the flag that stops them

_worker: dict[str, Any] = {}  # the state of a worker process


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def narrate(
    jobs: list[Job], settings: Settings, cores: int, reached: Callable[[int], None]
) -> Generator[Job, None, None]:
    """Yield each job once it is done, in order. `reached` is told the characters spoken."""
    processes = min(cores, len(jobs))
    if processes == 1:
        yield from _in_this_process(jobs, Narrator(settings, cores), reached)
    elif processes:
        try:
            yield from _in_processes(jobs, settings, processes, cores // processes, reached)
        except BrokenProcessPool as error:
            raise InputError("a worker was killed: if memory is short, lower --threads") from error


def _in_this_process(
    jobs: list[Job], narrator: Narrator, reached: Callable[[int], None]
) -> Iterator[Job]:
    done = 0
    for job in jobs:
        narrator.narrate(job, lambda offset, done=done: reached(done + offset))  # type: ignore[misc]
        done += len(job.chapter.text)
        yield job


def _in_processes(
    jobs: list[Job],
    settings: Settings,
    processes: int,
    threads: int,
    reached: Callable[[int], None],
) -> Iterator[Job]:
    context = multiprocessing.get_context("spawn")  # a fork would copy ONNX Runtime's locks
    offsets = context.RawArray("q", len(jobs) + 1)
    pool = ProcessPoolExecutor(processes, context, _start, (settings, threads, offsets))
    try:
        futures = [pool.submit(_narrate, number, job) for number, job in enumerate(jobs)]
        for job, future in zip(jobs, futures, strict=True):
            while not wait([future], POLL_SECONDS).done:
                reached(sum(offsets))
            for warning in future.result():
                input_log.warning("%s", warning)
            yield job
    finally:
        offsets[STOP] = 1
        pool.shutdown(cancel_futures=True)


def _start(settings: Settings, threads: int, offsets: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process; the parent acts
    Thread(target=_exit_with_parent, daemon=True).start()
    warnings = SimpleQueue[logging.LogRecord]()
    logging.getLogger("fastspeech2").addHandler(QueueHandler(warnings))
    _worker.update(narrator=Narrator(settings, threads), offsets=offsets, warnings=warnings)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _narrate(number: int, job: Job) -> list[str]:
    """Return the warnings about the chapter."""
    _worker["narrator"].narrate(job, partial(_report, number))
    warnings = _worker["warnings"]
    return [warnings.get().getMessage() for _ in range(warnings.qsize())]


def _report(number: int, offset: int) -> None:
    if _worker["offsets"][STOP]:
        raise InterruptedError
    _worker["offsets"][number] = offset
