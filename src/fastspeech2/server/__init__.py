"""`fastspeech2 serve`. Importing this package needs nothing of the `serve` extra."""
