"""One family of errors, each with a message that a user can act on."""


class DocsumError(Exception):
    """Something that a user can mend. The message names the file and the cause."""


class UnreadableFile(DocsumError):
    """Missing, empty, damaged, or not a document."""


class LockedFile(UnreadableFile):
    """Needs a password, or was given the wrong one."""


class TooLarge(UnreadableFile):
    """Past a stated limit of pixels, pages or bytes."""


class InvalidModel(DocsumError):
    """A model file that cannot be used."""


class TrainingError(DocsumError):
    """A pair, or a folder of pairs, that nothing can be learned from."""


class ExportError(DocsumError):
    """An output that could not be written."""


class StoreError(DocsumError):
    """Marks, settings or models that could not be read or saved."""


class WorkerFailed(DocsumError):
    """A worker process crashed or hung."""


class Cancelled(DocsumError):
    """The user stopped the work."""
