"""One exception for each status of the C API, and the one that ends a rule early."""


class Error(Exception):
    """The base of all that symshape raises."""


class CannotRunError(Error):
    """An op fails at every size allowed."""


class ArgumentError(Error, ValueError):
    """An argument is malformed, or names something that the model lacks."""


class ModelError(Error):
    """The model is corrupt, or in a format that symshape does not read."""


class PackError(Error):
    """A pack cannot load, or one of its rules is at fault. What a Python rule raised is the `__cause__`."""


class LimitError(Error):
    """The model is past one of symshape's limits."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class ModelWarning(UserWarning):
    """Something in the model, such as an op without a rule, makes the results less exact."""


class RuleStopped(BaseException):
    """Unwinds a rule whose op is rejected or left open. It is no `Exception`, so that a rule does not catch it."""
