"""The Score, its file, and the edits to it. No model runs here."""
