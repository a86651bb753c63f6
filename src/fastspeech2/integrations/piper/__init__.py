"""What `fastspeech2 piper` does to stand in for Piper."""
