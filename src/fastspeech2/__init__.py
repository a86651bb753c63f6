"""Fast text to speech that can be directed word by word."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# ONNX Runtime reads this as it is imported. Without it, it keeps a device ID and uploads events.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = ["FLUSH", "InputError", "Lexicon", "Score", "Speech", "Voice"]

if TYPE_CHECKING:
    from fastspeech2.errors import InputError
    from fastspeech2.score.score import Score
    from fastspeech2.speech.result import Speech
    from fastspeech2.speech.voice import Voice
    from fastspeech2.text import FLUSH, Lexicon
else:
    # Each is imported on first use, so that the command can set the process up before NumPy starts.
    _MODULES = {
        "FLUSH": ".text",
        "InputError": ".errors",
        "Lexicon": ".text",
        "Score": ".score.score",
        "Speech": ".speech.result",
        "Voice": ".speech.voice",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name], __name__), name)

    def __dir__():
        return [*globals(), *__all__]
