"""The front ends that serve any language: espeak-ng's phonemes, and plain characters."""
