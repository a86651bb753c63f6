"""`fastspeech2 record`: a local page on which a person reads sentences into a corpus."""
