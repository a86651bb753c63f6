"""The forced aligner, which finds when each phoneme of a recording is said."""
