"""FastSpeech 2 and 2s in PyTorch: one file for each box of the paper's figure."""
