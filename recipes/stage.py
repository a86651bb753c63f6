"""One of a recipe's several training runs."""

from contextlib import suppress

from fastspeech2.training.job import TrainingJob
from fastspeech2.training.train import train


def train_once(job: TrainingJob, features: str = "features") -> None:
    """Unless its voice exists. Runs with the same corpus and rate share a folder of features."""
    if job.output.exists():
        return
    (job.output.parent / features).mkdir(parents=True, exist_ok=True)
    if not job.folder.exists():
        job.folder.mkdir()
        with suppress(OSError):  # Windows may refuse, and the run then makes its own
            (job.folder / "features").symlink_to(f"../{features}", target_is_directory=True)
    train(job)
