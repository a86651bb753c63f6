"""What the Hugging Face hub may learn of whoever downloads a model."""

import os


def keep_private() -> None:
    """Call this before the hub's client is imported, or it describes this machine and its user."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
