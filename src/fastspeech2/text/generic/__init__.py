"""The front ends: English, plain characters, and espeak-ng's languages."""
