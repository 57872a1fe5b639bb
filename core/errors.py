"""The one error type that bad input raises."""


class TimeloomError(Exception):
    """A fault that the user can mend. Its message names the value, the cause and the remedy."""
