"""One of a recipe's several training runs."""

from dataclasses import replace

from fastspeech2.training.job import TrainingJob
from fastspeech2.training.train import train


def train_once(job: TrainingJob, features: str = "features") -> None:
    """Unless its voice exists. Runs with the same corpus and rate share a folder of features."""
    if not job.output.exists():
        job.output.parent.mkdir(parents=True, exist_ok=True)
        train(replace(job, features=job.output.parent / features))
