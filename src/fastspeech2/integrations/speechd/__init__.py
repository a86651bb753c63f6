"""An output module for Speech Dispatcher, through which Linux's screen readers speak."""

NAME = "fastspeech2"
