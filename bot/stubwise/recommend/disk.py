"""Tables that grow with the whole wiki: they are sorted and joined on disk, a block at a time, and then mapped.

A table is given as blocks, and a block as one array for each column. The files have no names, so that nothing is left
behind even after a kill.
"""

import mmap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import batched, pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from weakref import WeakSet

import numpy as np
from scipy.sparse import csr_array

from stubwise.errors import StubwiseError
from stubwise.recommend.arrays import Array, Ragged, Strings, distinct, joined, stable_order

BLOCK = 2_000_000  # entries that are in memory at once
FENCES = 1000  # keys that are noted of each sorted run, to tell where the merged blocks should end

type Block = Sequence[Array]

_maps: WeakSet[mmap.mmap] = WeakSet()


def release() -> None:
    """Takes what has been read of the tables off this process's memory. The system's file cache may still hold it."""
    _advise(mmap.MADV_DONTNEED)


@contextmanager
def random_access() -> Iterator[None]:
    """For work that reads all the tables here and there. Where memory is short, reading ahead would push them out."""
    _advise(mmap.MADV_RANDOM)
    try:
        yield
    finally:
        _advise(mmap.MADV_NORMAL)


def _advise(advice: int) -> None:
    for mapped in _maps:
        mapped.madvise(advice)


def slices(count: int) -> Iterator[slice]:
    """For going through a mapped array without holding it."""
    for start in range(0, count, BLOCK):
        yield slice(start, min(start + BLOCK, count))
        release()


def read(table: Block) -> Iterator[Block]:
    """Mapped columns of one length, as blocks again."""
    return ([column[part] for column in table] for part in slices(len(table[0])))


def columns(folder: Path, blocks: Iterable[Block], types: Sequence[type]) -> list[Array]:
    """Each column's pieces, end to end."""
    try:
        with ExitStack() as stack:
            files = [stack.enter_context(TemporaryFile(dir=folder)) for _ in types]
            for block in blocks:
                for file, piece, dtype in zip(files, block, types, strict=True):
                    file.write(np.ascontiguousarray(piece, dtype).data)
            return [*map(_mapped, files, types, strict=True)]
    except OSError as error:
        raise StubwiseError(f"Training could not keep its working files in {folder} ({error}).") from error


def _mapped(file: IO[bytes], dtype: type) -> Array:
    file.flush()
    if not file.tell():
        return np.zeros(0, dtype)
    _maps.add(mapped := mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ, trackfd=False))
    return np.frombuffer(mapped, dtype)


def by_key(folder: Path, blocks: Iterable[Block], types: Sequence[type]) -> Iterator[Block]:
    """An external sort by the first column. Equal keys come in one block, and keep their order if they have 32 bits."""
    edges, fences = [0], []

    def runs() -> Iterator[Block]:
        for run in _gathered(blocks, types):
            yield (run := _sorted(run))
            edges.append(edges[-1] + len(run[0]))
            fences.append(run[0][:: BLOCK // FENCES].copy())

    stored = columns(folder, runs(), types)
    bounds = distinct(np.sort(joined(fences, types[0]))[FENCES::FENCES])
    cuts = []
    for start, stop in pairwise(edges):
        cuts.append([start, *(start + stored[0][start:stop].searchsorted(bounds)), stop])
        release()
    for index in range(len(bounds) + 1):
        block = [joined([column[at[index] : at[index + 1]] for at in cuts], column.dtype) for column in stored]
        release()
        if len(block[0]):
            yield _sorted(block)


def ragged(folder: Path, blocks: Iterable[Block], count: int, dtype: type) -> Ragged:
    """From sorted rows, and a value for each."""
    edges, data = columns(folder, _with_edges(blocks, count, 1), (np.int64, dtype))
    return Ragged(data, edges)


def matrix(folder: Path, blocks: Iterable[Block], shape: tuple[int, int], dtype: type) -> csr_array:
    """From sorted rows, and a column and a value for each."""
    edges, indices, values = columns(folder, _with_edges(blocks, shape[0], 2), (np.int32, np.int32, dtype))
    return csr_array((values, indices, edges), shape, copy=False)


def blocks_of(table: csr_array) -> Iterator[Block]:
    """What `matrix` takes."""
    for part in slices(table.nnz):
        rows = table.indptr.searchsorted(np.arange(part.start, part.stop, dtype=table.indptr.dtype), "right") - 1
        yield rows, table.indices[part], table.data[part]


def transposed(folder: Path, table: csr_array) -> csr_array:
    turned = ((indices, rows, values) for rows, indices, values in blocks_of(table))
    return matrix(folder, by_key(folder, turned, (np.int32, np.int32, table.dtype)), table.shape[::-1], table.dtype)


def strings(folder: Path, texts: Iterable[str]) -> Strings:
    def blocks() -> Iterator[Block]:
        yield np.zeros(0), np.zeros(1)
        done = 0
        for batch in batched(texts, 10_000, strict=False):
            encoded = Strings.of(batch).encoded
            yield encoded.data, done + encoded.edges[1:]
            done += len(encoded.data)

    return Strings(Ragged(*columns(folder, blocks(), (np.uint8, np.int64))))


def numbered(blocks: Iterable[Block], first: int = 0) -> Iterator[Block]:
    """Each block starts with how many entries each of its rows has. Those counts become each entry's row."""
    for counts, *others in blocks:
        yield np.arange(first, first + len(counts)).repeat(counts), *others
        first += len(counts)


def _with_edges(blocks: Iterable[Block], count: int, others: int) -> Iterator[Block]:
    """The first column is replaced by where each row starts."""
    done = total = 0
    for rows, *rest in blocks:
        if len(rows):
            yield total + rows.searchsorted(np.arange(done, rows[-1] + 1, dtype=rows.dtype)), *rest
            done, total = int(rows[-1]) + 1, total + len(rows)
    yield np.full(count + 1 - done, total), *[np.zeros(0)] * others


def _gathered(blocks: Iterable[Block], types: Sequence[type]) -> Iterator[Block]:
    """Small blocks, joined into ones of about BLOCK entries."""
    waiting: list[Block] = []
    size, remaining = 0, iter(blocks)
    while (block := next(remaining, None)) is not None or waiting:
        if block is not None:
            waiting.append(block)
            size += len(block[0])
        if block is None or size >= BLOCK:
            yield [joined(pieces, dtype) for pieces, dtype in zip(zip(*waiting, strict=True), types, strict=True)]
            waiting, size = [], 0


def _sorted(block: Block) -> Block:
    order = block[0].argsort() if block[0].itemsize > 4 else stable_order(block[0])
    return [column[order] for column in block]
