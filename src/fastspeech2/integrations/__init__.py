"""Thin adapters that let other programs speak with a voice."""
