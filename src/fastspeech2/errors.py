"""The one exception that users are expected to meet."""


class InputError(ValueError):
    """Something the user supplied cannot be used. The message is one line and names the cause."""
