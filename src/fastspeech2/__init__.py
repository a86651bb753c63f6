"""Fast text to speech that can be directed word by word."""

import os

# ONNX Runtime reads this as it is imported. Without it, it keeps a device ID and uploads events.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from fastspeech2.errors import InputError
from fastspeech2.score.score import Score
from fastspeech2.speech.result import Speech
from fastspeech2.speech.voice import Voice
from fastspeech2.text import FLUSH, Lexicon

__all__ = ["FLUSH", "InputError", "Lexicon", "Score", "Speech", "Voice"]
