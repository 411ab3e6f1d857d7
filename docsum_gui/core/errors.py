"""One family of errors, each with a message that a user can act on."""

import sys
from pathlib import Path

WINDOWS_PATH_LENGTH = 259  # characters, unless long paths are enabled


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


def cause_of(error: Exception) -> str:
    """What the system said, worded to follow a colon. Windows' own words mislead for a long path or an open file."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error).partition("\n")[0]
    cause, path = error.strerror.lower(), error.filename2 or error.filename
    if sys.platform == "win32" and isinstance(path, str | Path):
        if len(str(Path(path).absolute())) > WINDOWS_PATH_LENGTH:
            return f"{cause}. Its path has over {WINDOWS_PATH_LENGTH} characters: shorten it, or enable long paths"
        if isinstance(error, PermissionError) and Path(path).is_file():
            return f"{cause}. Close it, if another program has it open"
    return cause


def by_given_name(error: DocsumError, name: str, given: str) -> DocsumError:
    """The error, with the path as it was given in place of the bare name, which among subfolders may mean several."""
    message = str(error)
    if not name or not message.startswith(name) or Path(given).name != name:
        return error
    return type(error)(given + message.removeprefix(name))
