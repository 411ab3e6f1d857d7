"""The sentence model for search by meaning. Fetching it, on request, is docsum's only use of the network."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docsum_gui.core.errors import DocsumError, cause_of
from docsum_gui.store.folders import data_folder, make_private

if TYPE_CHECKING:
    from docsum_gui.core.runtime import Network
    from docsum_gui.core.words import Floats

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"  # Apache-2.0
TOKENIZER, NETWORK = "tokenizer.json", "onnx/model_quantized.onnx"
SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
MEGABYTES = 24  # of both files
DIMENSIONS = 384
VARIABLE = "DOCSUM_MEANING_MODEL"  # names a folder that holds the model


def model_folder() -> Path:
    return Path(os.environ.get(VARIABLE) or data_folder() / "meaning")


def has_model() -> bool:
    """Whether questions are to be answered by meaning. A folder that the user has named must then hold the model."""
    return bool(os.environ.get(VARIABLE)) or _location(model_folder(), NETWORK).is_file()


def download() -> bool:
    """Fetch whatever of the model is missing or damaged, and say whether anything was."""
    folder = model_folder()
    if not (needed := [name for name in SHA256 if _checked(_location(folder, name), name) is None]):
        return False
    # The hub's client reads these as it loads. Xet would keep a cache of its own, outside our folders.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1")
    from huggingface_hub import hf_hub_download

    drafts = folder / ".download"
    try:
        if not os.environ.get(VARIABLE):
            make_private(data_folder())
        for name in needed:
            draft = Path(hf_hub_download(REPOSITORY, name, revision=REVISION, token=False, local_dir=drafts))
            if _checked(draft, name) is None:
                raise ValueError(f"{name} came with the wrong hash, and was discarded")
            (folder / name).parent.mkdir(exist_ok=True)
            draft.replace(folder / name)
    except Exception as error:  # the client's errors share no base
        raise DocsumError(
            f"The model for search by meaning could not be fetched into {folder}: {cause_of(error)}"
        ) from error
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
    return True


def embed(texts: Sequence[str]) -> "Floats":
    """A unit vector for each text. They run one at a time, since in 8 bits a batch would change each one's vector."""
    import numpy as np

    tokenizer, network = _loaded(model_folder())
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        ids = np.array([tokenizer.encode(text.encode(errors="replace").decode(), padding=None).ids], np.int64)
        vector[:] = network(ids, np.ones_like(ids), np.zeros_like(ids))[0][0].mean(axis=0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def _loaded(folder: Path) -> "tuple[Any, Network]":
    contents = {name: _checked(_location(folder, name), name) or b"" for name in (TOKENIZER, NETWORK)}
    if lacking := [name for name, content in contents.items() if not content]:
        raise DocsumError(f"{folder} lacks {lacking[0]} of {REPOSITORY}, or it is damaged. Run `docsum download`")
    from tokenizers import Tokenizer

    from docsum_gui.core.runtime import Network

    return Tokenizer.from_str(contents[TOKENIZER].decode()).compile(), Network(contents[NETWORK])


def _location(folder: Path, name: str) -> Path:
    """A file lies as on the hub, or straight in the folder, as a browser saves it."""
    flat = folder / Path(name).name
    return flat if flat.is_file() and not (folder / name).is_file() else folder / name


def _checked(path: Path, name: str) -> bytes | None:
    """The file's content, if it is the model's file of that name."""
    content = path.read_bytes() if path.is_file() else b""
    return content if hashlib.sha256(content).hexdigest() == SHA256[name] else None
