"""Whole-array steps that numpy and scipy lack, or do too slowly for one small draft at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
from scipy.sparse import csr_array

type Array = np.ndarray
MISSING = -1
SHORT_BITS = 30
_GROUP = 16
_MIXER = np.uint64(0xD6E8FEB86659FD93)


def locate(keys: Array, wanted: Array) -> Array:
    """The position of each wanted key among sorted keys, or MISSING."""
    if not len(keys):
        return np.full(len(wanted), MISSING)
    found = keys.searchsorted(wanted)
    found[keys.take(found, mode="clip") != wanted] = MISSING
    return found


def among(values: Array, keys: Array) -> Array:
    """`np.isin` for keys that are sorted already."""
    return keys.take(keys.searchsorted(values), mode="clip") == values if len(keys) else np.zeros(values.shape, bool)


def occurrences(wanted: Array, values: Array) -> Array:
    """How often each wanted value stands among values in any order."""
    ordered = np.sort(values)
    return ordered.searchsorted(wanted, "right") - ordered.searchsorted(wanted)


def distinct(values: Array) -> Array:
    """`np.unique` by sorting, which for integers is several times faster than numpy's hash table."""
    ordered = np.sort(values)
    return ordered[_differs(ordered)]


def numbered(values: Array) -> tuple[Array, Array]:
    """The distinct values, and each value's position among them. It spares `np.unique`'s many small steps."""
    order = values.argsort()
    is_new = _differs(ordered := values[order])
    positions = np.empty(len(values), np.intp)
    positions[order] = is_new.cumsum() - 1
    return ordered[is_new], positions


def _differs(ordered: Array) -> Array:
    """From the value before it."""
    is_new = np.empty(len(ordered), bool)
    is_new[:1], is_new[1:] = True, ordered[1:] != ordered[:-1]
    return is_new


def pick(values: Array, positions: Array, default: float = 0) -> Array:
    """`values[positions]`, with a default where a position is MISSING."""
    if not len(values):
        return np.full((len(positions), *values.shape[1:]), default, values.dtype)
    picked = values.take(positions, axis=0)
    picked[positions == MISSING] = default
    return picked


def ranges(starts: Array, counts: Array) -> tuple[Array, Array]:
    """All members of the ranges `start : start + count`: which range each is from, and the member."""
    owners = np.arange(len(starts)).repeat(counts)
    members = np.arange(len(owners))
    members += (starts + counts - counts.cumsum()).take(owners)
    return owners, members


def entries(matrix: csr_array, rows: Array, most: int | None = None) -> tuple[Array, Array]:
    """For the first `most` entries of these rows: an index into `rows`, and one into the matrix's indices and data."""
    starts = matrix.indptr.take(rows)
    counts = matrix.indptr.take(rows + 1) - starts
    return ranges(starts, counts if most is None else np.minimum(counts, most))


def lengths(matrix: csr_array, rows: Array) -> Array:
    """How many entries each of these rows has."""
    return matrix.indptr[rows + 1] - matrix.indptr[rows]


def row(matrix: csr_array, index: int) -> slice:
    return slice(0) if index == MISSING else slice(matrix.indptr[index], matrix.indptr[index + 1])


def best(scores: Array, count: int) -> Array:
    """The positions of the highest positive scores, best first."""
    bar, groups = 0, len(scores) // _GROUP
    if groups > 2 * count:  # the best of all must reach the best of the groups' leaders, and few others do
        bar = np.sort(np.maximum.reduce(scores[: groups * _GROUP].reshape(_GROUP, groups)))[-count]
    found = (scores >= bar if bar > 0 else scores > 0).nonzero()[0]
    if len(found) > 2 * count:
        found = found[(own := scores.take(found)) >= np.partition(own, -count)[-count]]
    return found[(-scores.take(found)).argsort(kind="stable")[:count]]


def highest(owners: Array, values: Array, count: int) -> Array:
    """For each of so many owners, the highest of its values, or 0."""
    found = np.zeros(count, values.dtype)
    np.maximum.at(found, owners, values)
    return found


def means(owners: Array, values: Array, count: int) -> Array:
    """For each of so many owners, the mean of its values, or 0."""
    return np.bincount(owners, values, count) / np.maximum(np.bincount(owners, minlength=count), 1)


def by_run(combine: np.ufunc, owners: Array, table: Array, count: int) -> Array:
    """A column for each of so many owners: its columns of the table combined, or 0. The owners must be sorted."""
    starts, found = runs(owners)[0], np.zeros((len(table), count), table.dtype)
    found[:, owners[starts]] = combine.reduceat(table, starts, axis=1)
    return found


def joined(parts: Sequence[Array], dtype: type) -> Array:
    return np.concatenate([np.empty(0, dtype), *parts], dtype=dtype, casting="unsafe")


def end_to_end(parts: Sequence[Array]) -> tuple[Array, Array]:
    """Which part each value is from, and the values."""
    return np.arange(len(parts)).repeat([*map(len, parts)]), np.concatenate(parts)


def by_owner(owners: Array, values: Array) -> tuple[Array, Array]:
    """Both, in the order of the owners, of which there are at most 65,536. NumPy has a radix sort for 16 bits."""
    order = owners.astype(np.uint16).argsort(kind="stable")
    return owners[order], values[order]


def from_rows(counts: Array, columns: Array, values: Array, width: int) -> csr_array:
    """A matrix whose rows keep their entries in the order given."""
    edges = np.zeros(len(counts) + 1, np.int32)
    np.cumsum(counts, dtype=np.int32, out=edges[1:])
    return csr_array((values, columns.astype(np.int32, copy=False), edges), shape=(len(counts), width))


def strongest(matrix: csr_array, most: int) -> csr_array:
    """Each row cut to its largest entries."""
    counts = np.diff(matrix.indptr)
    keep = are_strongest(counts, matrix.data, most)
    return from_rows(np.minimum(counts, most), matrix.indices[keep], matrix.data[keep], matrix.shape[1])


def are_strongest(counts: Array, values: Array, most: int) -> Array:
    """The values come in runs of these lengths. For each, whether it is among the largest of its run."""
    keep, long = np.ones(len(values), bool), counts > most
    for stop, count in zip(counts.cumsum()[long].tolist(), counts[long].tolist(), strict=True):
        keep[stop - count + np.argpartition(-values[stop - count : stop], most)[most:]] = False
    return keep


def stable_order(keys: Array) -> Array:
    """A stable `argsort` for keys of 32 bits. NumPy sorts plain numbers far faster, so each carries its position."""
    packed = keys.astype(np.int64) << 31 | np.arange(len(keys))
    packed.sort()
    return packed & (2**31 - 1)


def runs(ordered: Array) -> tuple[Array, Array]:
    """Where each run of equal values starts, and its length."""
    opens = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=opens[1:-1])
    edges = opens.nonzero()[0]
    return edges[:-1], edges[1:] - edges[:-1]


def shortened(keys: Array) -> Array:
    """Keys of SHORT_BITS, which can serve as a matrix's columns. One pair in a billion collides."""
    return (keys * _MIXER >> np.uint64(64 - SHORT_BITS)).astype(np.int32)


def logistic(log_odds: Array) -> Array:
    """scipy's `expit` would add a tenth of a second of imports to every command."""
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


@dataclass(frozen=True)
class KeyTable:
    """Millions of sorted keys, where a binary search misses the cache at each step. A Bloom filter spares most."""

    keys: Array
    bloom: Array  # bits, set where some key falls

    @classmethod
    def of(cls, keys: Array) -> KeyTable:
        table = cls(keys, np.zeros(1 << (len(keys).bit_length() + 1), np.uint8))
        for part in np.array_split(keys, len(keys) // 1_000_000 + 1):
            np.bitwise_or.at(table.bloom, *table._places(part))
        return table

    def _places(self, keys: Array) -> tuple[Array, Array]:
        mixed = (keys * _MIXER >> np.uint64(62 - len(self.bloom).bit_length())).view(np.int64)
        return mixed >> 3, np.uint8(1) << (mixed & 7).astype(np.uint8)

    def locate(self, wanted: Array) -> Array:
        byte, bit = self._places(wanted)
        possible = (self.bloom.take(byte) & bit).nonzero()[0]
        possible = possible[wanted[possible].argsort()]  # searches in order share their first steps
        found = np.full(len(wanted), MISSING)
        found[possible] = locate(self.keys, wanted[possible])
        return found


@dataclass(frozen=True)
class Ragged:
    """A list of arrays that can be memory-mapped. MISSING gives an empty one."""

    data: Array
    edges: Array

    @classmethod
    def of(cls, rows: Sequence[Array], dtype: type) -> Ragged:
        return cls(joined(rows, dtype), np.cumsum([0, *map(len, rows)]))

    @classmethod
    def cut(cls, data: Array, counts: Array) -> Ragged:
        return cls(data, np.append(0, np.cumsum(counts)))

    def __getitem__(self, index: int) -> Array:
        return self.data[:0] if index == MISSING else self.data[self.edges[index] : self.edges[index + 1]]


@dataclass(frozen=True)
class Strings(Sequence[str]):
    """A list of strings that can be memory-mapped."""

    encoded: Ragged

    @classmethod
    def of(cls, strings: Sequence[str]) -> Strings:
        encoded = [text.encode(errors="replace") for text in strings]
        return cls(Ragged(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])))

    def __len__(self) -> int:
        return len(self.encoded.edges) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[one] for one in range(len(self))[index]]
        return self.encoded[index].tobytes().decode()
