"""From a corpus to a voice file. Needs the `train` extra."""
