"""The order in which jobs get the cores."""

import asyncio
import threading

from fastspeech2.server.limits import Limits
from fastspeech2.server.scheduler import SLICE_BYTES, Part, Scheduler, YieldPoint


async def deliver(scheduler, steps):
    async def send(part):
        pass

    with scheduler.job() as job:
        await job.deliver(steps, send)


def test_a_new_request_goes_before_those_that_have_audio_in_hand():
    async def run():
        scheduler, order, release = Scheduler(Limits(), threads=1), [], threading.Event()

        def steps(name):
            yield Part(b"..", 60)
            order.append(name)
            assert release.wait(60)  # the first holds the thread, while the others line up

        def short():
            order.append("short")
            yield YieldPoint.SHORT

        tasks = [asyncio.create_task(deliver(scheduler, steps("long"))) for _ in range(8)]
        while not order:
            await asyncio.sleep(0.01)
        tasks.append(asyncio.create_task(deliver(scheduler, short())))
        await asyncio.sleep(0.01)
        release.set()
        await asyncio.gather(*tasks)
        return order

    assert asyncio.run(run())[:2] == ["long", "short"]


def test_the_timeout_is_for_each_slice_of_a_large_part():
    async def run():
        async def send(part):
            sizes.append(len(part.data))

        with Scheduler(Limits(), threads=1).job() as job:
            await job.deliver(iter([Part(bytes(2 * SLICE_BYTES + 2))]), send)

    sizes = []
    asyncio.run(run())
    assert sizes == [SLICE_BYTES, SLICE_BYTES, 2]


def test_no_short_step_waits_for_long_ones_and_a_cancelled_job_takes_none():
    async def run():
        scheduler, release, taken = Scheduler(Limits(), threads=1), threading.Event(), []

        def slow(name):
            yield YieldPoint.LONG
            taken.append(name)
            assert release.wait(60)

        tasks = [asyncio.create_task(deliver(scheduler, slow("a")))]
        while not taken:
            await asyncio.sleep(0.01)
        tasks += [asyncio.create_task(deliver(scheduler, slow(name))) for name in "bc"]
        await deliver(scheduler, iter([Part(b"short")]))
        tasks[1].cancel()
        await asyncio.wait([tasks[1]])
        release.set()
        await asyncio.wait(tasks)
        return sorted(taken)

    assert asyncio.run(run()) == ["a", "c"]


def test_a_last_part_ends_the_job_without_another_turn():
    steps = iter([Part(b"all", is_last=True), YieldPoint.SHORT])
    asyncio.run(deliver(Scheduler(Limits(), threads=1), steps))
    assert list(steps) == [YieldPoint.SHORT]
