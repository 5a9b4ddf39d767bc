class ReplayLabError(ValueError):
    """An argument, a message or an outcome that the lab refuses."""


class CoreError(RuntimeError):
    """The lab's Node core could not start, or stopped."""


class ReplayLabWarning(UserWarning):
    """Something that the run got past, but that bears on its results."""
