"""One family of errors, each with a message that a user can act on."""

from pathlib import Path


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


def by_given_name(error: DocsumError, name: str, given: str) -> DocsumError:
    """The error, with the path as it was given in place of the bare name, which among subfolders may mean several."""
    message = str(error)
    if not name or not message.startswith(name) or Path(given).name != name:
        return error
    return type(error)(given + message.removeprefix(name))
