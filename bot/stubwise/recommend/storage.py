"""Models on disk. A model is a tree of dataclasses; it is stored as a tree of arrays, tries and JSON."""

import os
import re
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, get_type_hints

import msgspec

from stubwise.errors import StubwiseError

FORMAT = 3
MODELS = "models"
_POINTER = "current"
_FACTS = "facts.json"
_CHECKSUMS = "checksums.json"
_MATRIX_PARTS = ("data", "indices", "indptr")
_VERSION = re.compile(r"v([0-9]+)-[0-9]{8}-[0-9]{6}-[0-9a-f]{6}")  # a folder of any other name is not ours


class NoModel(StubwiseError):
    """Nothing has been trained in this data folder."""


class OutdatedModel(StubwiseError):
    """The model's format or features are not this release's. `loading.load_recommender` trains it again."""


class DamagedModel(StubwiseError):
    """A file of the model is missing, or is not as it was written."""


class _Checksum(NamedTuple):
    size: int
    modified: int  # in nanoseconds
    crc: int


def current_version(data: Path) -> str | None:
    """The name of the model in use, if there is one."""
    pointer = data / MODELS / _POINTER
    if not os.path.lexists(pointer):
        return None
    if pointer.is_file():
        version = pointer.read_text(encoding="utf-8-sig", errors="replace").strip()
        if _VERSION.fullmatch(version):
            return version
        if _own_folders(data) or not version:
            raise _damaged(data, f"{MODELS}/{_POINTER} names no model")
    raise StubwiseError(f"{pointer} was not made by Stubwise, which needs that name. Choose another --data folder.")


def publish(model: object, data: Path) -> str:
    """Store a model and switch to it in one step, so that a crash or a full disk leaves the old one in use."""
    from filelock import FileLock

    models = data / MODELS
    models.mkdir(parents=True, exist_ok=True)
    with FileLock(models / "lock"):
        with suppress(DamagedModel):  # then it is not known which one a server has open
            previous = current_version(data)  # it stays for now: a reader may be halfway through opening it
            for folder in _own_folders(data):
                if folder.name != previous:
                    shutil.rmtree(folder, ignore_errors=True)
        version = f"v{FORMAT}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"
        try:
            _save(model, models / version)
            _seal(models / version).replace(models / _POINTER)
        except (OSError, RuntimeError) as error:  # marisa reports a failed write as a RuntimeError
            shutil.rmtree(models / version, ignore_errors=True)
            raise StubwiseError(
                f"The new model could not be written to {models} ({error}). Nothing changed."
            ) from error
    return version


def open_current[Part](kind: type[Part], data: Path) -> tuple[Part, str]:
    """The model in use, memory-mapped, and its version.

    To read every file would undo the mapping, so only those that were touched since they were written are checked.
    """
    with _reading(data) as folder:
        _check(folder, untouched_too=False)
        try:
            return _load(kind, folder), folder.name
        except (
            FileNotFoundError,
            KeyError,
            msgspec.ValidationError,
        ) as error:  # the files are whole, but of other parts
            raise _outdated(data) from error


def kept_with[Part](data: Path, version: str, name: str, kind: type[Part], make: Callable[[], Part]) -> Part:
    """A part that few commands need: made on first use, stored in the model's folder, and removed with it."""
    return kept_in(data / MODELS / version / name, kind, make)


def kept_in[Part](folder: Path, kind: type[Part], make: Callable[[], Part]) -> Part:
    """What is stored in this folder. If that is missing or damaged it is made, and stored there if it can be."""
    with suppress(OSError, RuntimeError, ValueError, EOFError, msgspec.DecodeError):
        _check(folder, untouched_too=False)
        return _load(kind, folder)
    part = make()
    with suppress(OSError, RuntimeError), TemporaryDirectory(dir=folder.parent, prefix=f"{folder.name}.part-") as own:
        unfinished = Path(own, folder.name)
        _save(part, unfinished)
        _seal(unfinished).unlink()
        shutil.rmtree(folder, ignore_errors=True)
        unfinished.rename(folder)
    return part


def verify(data: Path) -> None:
    """Check every byte of the model in use, which also finds what a failing disk has changed."""
    with _reading(data) as folder:
        _check(folder, untouched_too=True)


@contextmanager
def _reading(data: Path) -> Iterator[Path]:
    """Gives the folder of the model in use, and reports any failure to read it as damage."""
    version = current_version(data)
    if version is None:
        raise NoModel(f"There is no model in {data}. Run `stubwise train` first.")
    if not version.startswith(f"v{FORMAT}-"):
        raise _outdated(data)
    try:
        yield data / MODELS / version
    except PermissionError:
        raise
    except (OSError, RuntimeError, ValueError, EOFError, msgspec.DecodeError) as error:
        raise _damaged(data, error) from error


def _outdated(data: Path) -> OutdatedModel:
    return OutdatedModel(f"The model in {data} was made by another release of Stubwise. Run `stubwise train`.")


def _damaged(data: Path, cause: object) -> DamagedModel:
    return DamagedModel(f"The model in {data} is damaged ({cause}). Run `stubwise train`.")


def _own_folders(data: Path) -> list[Path]:
    return [path for path in (data / MODELS).iterdir() if _VERSION.fullmatch(path.name)]


def _seal(folder: Path) -> Path:
    """Record each file's checksum and flush all to disk. Returns a pointer file that names this model."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    checksums = {
        path.relative_to(folder).as_posix(): _Checksum(path.stat().st_size, path.stat().st_mtime_ns, _crc(path))
        for path in files
    }
    (folder / _CHECKSUMS).write_bytes(msgspec.json.encode(checksums))
    (folder / _POINTER).write_text(folder.name, encoding="utf-8")
    for path in [*files, folder / _CHECKSUMS, folder / _POINTER]:
        with path.open("rb+") as stored:
            os.fsync(stored.fileno())
    return folder / _POINTER


def _check(folder: Path, *, untouched_too: bool) -> None:
    for name, written in msgspec.json.decode((folder / _CHECKSUMS).read_bytes(), type=dict[str, _Checksum]).items():
        status = (folder / name).stat()
        touched = (status.st_size, status.st_mtime_ns) != (written.size, written.modified)
        if (touched or untouched_too) and _crc(folder / name) != written.crc:
            raise ValueError(f"{name} is not as it was written")


def _crc(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def _save(part: Any, folder: Path) -> None:
    import numpy as np
    from marisa_trie import Trie
    from scipy.sparse import csr_array

    from stubwise.recommend import disk

    def write(name: str, array: np.ndarray) -> None:
        """A block at a time, since the array may be mapped, and larger than memory."""
        array = np.require(array, requirements="C")
        with (folder / f"{name}.npy").open("wb") as file:
            np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
            for part in disk.slices(array.size):
                file.write(array.reshape(-1)[part].data)

    folder.mkdir()
    facts: dict[str, Any] = {}
    for field in fields(part):
        value, path = getattr(part, field.name), folder / field.name
        if isinstance(value, np.ndarray):
            write(field.name, value)
        elif isinstance(value, csr_array):
            facts[field.name] = value.shape
            for name in _MATRIX_PARTS:
                write(f"{field.name}.{name}", getattr(value, name))
        elif isinstance(value, Trie):
            value.save(f"{path}.trie")
        elif field.type == list[Trie]:
            facts[field.name] = len(value)
            for index, trie in enumerate(value):
                trie.save(f"{path}.{index}.trie")
        elif is_dataclass(value):
            _save(value, path)
        else:
            facts[field.name] = value
    (folder / _FACTS).write_bytes(msgspec.json.encode(facts, order="deterministic"))


def _load(kind: Any, folder: Path) -> Any:
    import numpy as np
    from marisa_trie import Trie
    from scipy.sparse import csr_array

    def mapped(name: str) -> np.ndarray:
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))

    facts = msgspec.json.decode((folder / _FACTS).read_bytes())
    values = {}
    for name, hint in get_type_hints(kind).items():
        hint = getattr(hint, "__value__", hint)  # what a `type` alias stands for
        if hint is np.ndarray:
            values[name] = mapped(name)
        elif hint is csr_array:
            parts = tuple(mapped(f"{name}.{part}") for part in _MATRIX_PARTS)
            values[name] = csr_array(parts, shape=tuple(facts[name]), copy=False)
        elif hint is Trie:
            values[name] = Trie().mmap(str(folder / f"{name}.trie"))
        elif hint == list[Trie]:
            values[name] = [Trie().mmap(str(folder / f"{name}.{index}.trie")) for index in range(facts[name])]
        elif is_dataclass(hint):
            values[name] = _load(hint, folder / name)
        else:
            values[name] = msgspec.convert(facts[name], hint)
    return kind(**values)
