"""The counters in Prometheus's text format. Every label comes from a fixed list."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, product

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.core import HistogramMetricFamily as Histogram
from prometheus_client.core import Metric
from prometheus_client.utils import floatToGoString

from fastspeech2.server.counters import (
    ERROR_STATUSES,
    FIRST_AUDIO_BOUNDS_SECONDS,
    PROTOCOLS,
    Counters,
)
from fastspeech2.server.limits import Limits

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"


@dataclass(frozen=True)
class Metrics:
    counters: Counters
    limits: Limits

    def text(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        total = self.counters.total
        yield self._counter("requests", "Requests taken in", protocol=PROTOCOLS)
        yield self._counter("errors", "Errors sent", protocol=PROTOCOLS, status=ERROR_STATUSES)
        yield self._counter("audio_seconds", "Audio made", protocol=PROTOCOLS)
        yield self._counter("synthesis_seconds", "Time spent making audio")
        yield self._counter("worker_restarts", "Workers started in place of others")

        counts = accumulate(total(("first_audio", bound)) for bound in FIRST_AUDIO_BOUNDS_SECONDS)
        yield Histogram(
            "fastspeech2_first_audio_seconds",
            "Time from the text that completes a request's first sentence to its audio",
            [*zip(map(floatToGoString, FIRST_AUDIO_BOUNDS_SECONDS), counts, strict=True)],
            total("first_audio_seconds"),
        )
        for name, meaning, value in [
            ("active_requests", "Requests whose answer is being made or sent", total("working")),
            ("max_requests", "The limit on active requests", self.limits.requests),
            ("connections", "Open connections", total("connections")),
            ("workers", "Workers that are taking connections", self.counters.running_workers()),
        ]:
            yield Gauge(f"fastspeech2_{name}", meaning, value)

    def _counter(self, key: str, meaning: str, **labels: tuple[object, ...]) -> Metric:
        counter = Counter(f"fastspeech2_{key}", meaning, labels=list(labels))
        for values in product(*labels.values()):
            counter.add_metric(
                [*map(str, values)], self.counters.total((key, *values) if values else key)
            )
        return counter
