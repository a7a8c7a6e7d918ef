"""Model files: an uncompressed zip of `model.json` and one `.npy` file for each fitted array."""

import json
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

import fasttopic
from fasttopic.atomic import replace_atomically
from fasttopic.errors import InputError, check_choice, check_integer
from fasttopic.models.base import CountModel
from fasttopic.models.checks import MAX_SEED, check_topics
from fasttopic.text.vocabulary import Vocabulary

FORMAT = 1
_HEADER = "model.json"
_MODELS = ("PLSA", "LDA", "LSI")
#: What zipfile, NumPy, json and our own checks raise on a file that is not what it should be.
_DAMAGE = (
    zipfile.BadZipFile,
    AttributeError,
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def save_model(model: CountModel, path: str | os.PathLike[str], vocabulary: Any) -> None:
    """Write a fitted model. `vocabulary` is a `Vocabulary`, a list of words or None."""
    check_choice("the class of a saved model", type(model).__name__, _MODELS)
    header = {
        "format": FORMAT,
        "version": fasttopic.__version__,
        "model": type(model).__name__,
        "params": model.get_params(),
        "seed": model.seed_,
        "vocabulary": vocabulary.to_json() if isinstance(vocabulary, Vocabulary) else vocabulary,
    }
    text = json.dumps(header, default=_plain)
    with replace_atomically(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), text)  # undated: equal models, equal files
        for name in model._arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(getattr(model, name)), None, False)


def load_model(path: str | os.PathLike[str]) -> Any:
    """Read a `PLSA`, `LDA` or `LSI` that `save` wrote. Nothing in the file is run or unpickled."""
    with Path(path).open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                if any(member.compress_type != zipfile.ZIP_STORED for member in archive.filelist):
                    raise InputError("it is compressed")  # so its size would not bound the memory
                header = json.loads(archive.read(_HEADER))
                if check_integer("its format", header["format"]) <= FORMAT:
                    return _read_model(archive, header)
        except _DAMAGE as error:
            cause = " ".join(str(error).split())
            raise InputError(f"{path} is damaged, or not a fasttopic model: {cause}") from error
    raise InputError(
        f"{path} has model format {header['format']}, but this fasttopic reads up to format "
        f"{FORMAT}: upgrade it"
    )


def _read_model(archive: zipfile.ZipFile, header: dict[str, Any]) -> CountModel:
    check_choice("its model", header["model"], _MODELS)
    model = getattr(fasttopic, header["model"])(**header["params"])
    lengths: dict[str, int] = {}
    for name, axes in model._arrays.items():
        array = _read_array(archive, name)
        if array.ndim != len(axes) or any(
            lengths.setdefault(axis, length) != length
            for axis, length in zip(axes, array.shape, strict=True)
        ):
            raise InputError(f"{name} has shape {array.shape}, which does not fit the rest")
        setattr(model, name, array if axes else array.item())
    check_topics(lengths["topics"])
    check_integer("its number of words", lengths["words"])
    model.seed_ = check_integer("its seed", header["seed"], 0, MAX_SEED)
    model.vocabulary_ = None
    saved = header["vocabulary"]
    model.vocabulary_ = model._check_vocabulary(
        Vocabulary.from_json(saved) if isinstance(saved, dict) else saved
    )
    model._check_loaded()
    return model


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(f"{name}.npy") as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        if member.read(1):  # zipfile tests its checksum only at a member's end
            raise InputError(f"{name} is longer than its shape")
    is_number = array.dtype in (np.float32, np.float64) or (array.dtype == int and array.ndim == 0)
    if not (is_number and np.isfinite(array).all()):
        raise InputError(f"{name} must hold finite floats")
    return array


def _plain(value: object) -> Any:
    """The JSON form of a parameter that NumPy made."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise InputError(f"a saved model's parameters must be numbers, text or lists, not {value!r}")
