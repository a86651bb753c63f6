"""Measuring a voice against recordings, by figures and by listeners. It needs `evaluate`."""
