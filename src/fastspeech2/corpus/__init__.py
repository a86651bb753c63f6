"""Recordings and their transcripts: reading, features and alignment."""
