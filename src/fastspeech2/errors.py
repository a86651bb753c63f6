"""How problems with a user's input are reported: one exception, and one logger."""

import logging

# Its warnings quote the user's text, so the server sends them to the client and not to its log.
input_log = logging.getLogger("fastspeech2.input")


class InputError(ValueError):
    """Something the user supplied cannot be used. The message is one line and names the cause."""
