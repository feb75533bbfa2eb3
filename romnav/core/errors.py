"""The error that users see."""


class RomnavError(ValueError):
    """Bad input or a failed run. The message names the cause; the command line prints it alone."""
