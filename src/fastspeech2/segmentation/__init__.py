"""From long recordings to a corpus: cutting, transcribing, and finding who leads."""

DEFAULT_RECOGNISER = "openai/whisper-small"
