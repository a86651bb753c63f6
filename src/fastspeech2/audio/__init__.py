"""Audio files and signal processing, in NumPy."""
