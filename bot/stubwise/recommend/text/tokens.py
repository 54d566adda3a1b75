"""Text cut into tokens, in any script, with a 64-bit key for any stretch of it.

A token is a run of letters and digits, one character of a script that is written without spaces, or one mark of
punctuation. Keys are polynomial hashes of the folded text (see `spelling`). One prefix sum gives the key of every word,
stem and phrase, so no Python string is made for any of them. Keys compare only if they were made for the same language.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array, among, end_to_end
from stubwise.recommend.text.spelling import INVISIBLE, folding, signs_within_words
from stubwise.recommend.text.word_breaks import BREAK, word_breaks
from stubwise.wikitext.script import JOIN_CONTROLS, UNSPACED_SCRIPTS, Script

SPACE, SIGN, LETTER, UNSPACED, MARK = range(5)
_INNER_SPACE, _INNER_SIGN = 5, 6  # part of the word between two letters; elsewhere a space, and a sign
_RESIZED = 8  # a bit beside the class: the character is folded to none, or to several

STEM = 6  # letters of a word that count; cutting there does for inflection in any language what a stemmer would

_TABLE_SIZE = 0x32400
_BASE = 0x9E3779B97F4A7C15
_SENTENCE_END = re.compile(r"[.!?。！？।۔።։\n](?:(?<![.!?])|(?<=[^\s.]{3}.)(?=[\s\ufffc]|$))")
_STOPS = np.array(sorted(map(ord, ".!?。\ufffc*։؟")), np.uint32)  # what follows may have a capital for its place alone
_FIRST_WORD = re.compile(r"\w")


class _Table(NamedTuple):
    """By code point."""

    classes: Array
    keys: Array  # of the folded character
    widths: Array  # its length
    capitals: Array


@cache
def _plain_table() -> _Table:
    """Unicode's classes and lower case."""
    codes = np.arange(_TABLE_SIZE, dtype=np.uint32)
    letters = codes.view("U1")
    classes = np.where(np.strings.isalnum(letters), LETTER, SIGN).astype(np.uint8)
    for first, last in UNSPACED_SCRIPTS:
        classes[first : last + 1][classes[first : last + 1] == LETTER] = UNSPACED
    signs = np.flatnonzero(classes[:0xFE30] == SIGN).tolist()
    classes[[code for code in signs if unicodedata.category(chr(code))[0] == "M"] + [*map(ord, JOIN_CONTROLS)]] = MARK
    classes[np.strings.isspace(letters)] = SPACE
    classes[[*map(ord, INVISIBLE)]], classes[ord("ʼ")] = _INNER_SPACE, SIGN
    lower = codes.astype(np.uint64)
    capitals = np.flatnonzero(np.strings.isupper(letters))
    lower[capitals] = [ord(chr(code).lower()[0]) for code in capitals.tolist()]
    return _Table(classes, lower, np.ones(_TABLE_SIZE, np.uint8), lower != codes)


@cache
def _table(language: str) -> _Table:
    classes, keys, widths, capitals = map(np.copy, _plain_table())
    classes[[*map(ord, signs_within_words(language))]] = _INNER_SIGN
    for code, text in folding(language).items():
        keys[code] = sum(ord(letter) * _BASE**place for place, letter in enumerate(text)) % (1 << 64)
        widths[code] = len(text)
    classes[widths != 1] |= _RESIZED
    return _Table(classes, keys, widths, capitals)


@cache
def _powers(bits: int) -> tuple[Array, Array]:
    """The base's powers and their inverses, modulo 2**64."""
    steps = np.empty((2, 1 << bits), np.uint64)
    steps[0], steps[1], steps[:, 0] = _BASE, pow(_BASE, -1, 1 << 64), 1
    rising, falling = np.cumprod(steps, axis=1)
    return rising, falling


class Keys:
    """The key of any stretch of one text."""

    def __init__(self, text: str, language: str = "") -> None:
        self.text, self.language, self._table = text, language, _table(language)
        self.codes = np.minimum(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), _TABLE_SIZE - 1)
        codes = self.codes.astype(np.intp)
        self._classes = self._table.classes.take(codes)
        self._is_plain = self._classes.max(initial=0) <= MARK  # then the folded text has the same offsets
        self._offsets = None if self._is_plain else np.append(0, np.cumsum(self._table.widths.take(codes), dtype=int))
        self._rising, self._falling = _powers(max(int(self._folded(len(text))).bit_length(), 14))
        self._sums = np.zeros(len(text) + 1, np.uint64)
        terms = self._table.keys.take(codes)
        terms *= self._rising[self._folded(slice(len(text)))]
        terms.cumsum(out=self._sums[1:])

    def _folded(self, offsets: Array | slice | int) -> Array:
        return offsets if self._offsets is None else self._offsets[offsets]

    def between(self, starts: Array, ends: Array) -> Array:
        return (self._sums[ends] - self._sums[starts]) * self._falling[self._folded(starts)]

    def followed_by(self, starts: Array, ends: Array, endings: Array) -> Array:
        """The keys that these stretches would have with an ending, given by its key, added to each."""
        return self.between(starts, ends) + endings * self._rising[self._folded(ends) - self._folded(starts)]


def keys_of(strings: Sequence[str], language: str = "") -> Array:
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    ends = np.cumsum(lengths)
    return Keys("".join(strings), language).between(ends - lengths, ends)


def paired(first: Array, second: Array | int) -> Array:
    """One key for two."""
    return first * np.uint64(_BASE + 2) + np.asarray(second, np.uint64)


class Sets(NamedTuple):
    """A set of keys or ids for each of several owners."""

    pairs: Array  # sorted

    @classmethod
    def of(cls, owners: Array, keys: Array) -> Sets:
        return cls(np.sort(paired(keys.astype(np.uint64), owners)))

    @classmethod
    def of_each(cls, keys: Sequence[Array]) -> Sets:
        return cls.of(*end_to_end(keys))

    def have(self, owners: Array | int, keys: Array) -> Array:
        """Whether each key is in the set of its owner."""
        return among(paired(keys.astype(np.uint64), owners), self.pairs)


class Tokens(Keys):
    def __init__(self, text: str, language: str = "") -> None:
        super().__init__(text, language)
        classes = self._classes = self._classes if self._is_plain else _in_context(self._classes)
        inside = (classes == LETTER) | (classes == MARK)
        joins = np.zeros(len(text) + 1, bool)  # whether a character goes on the token before it
        joins[1:-1] = (inside[1:] & inside[:-1]) | ((classes[1:] == MARK) & (classes[:-1] == UNSPACED))
        visible = classes != SPACE
        self.starts = np.flatnonzero(visible & ~joins[:-1])
        self.ends = np.flatnonzero(visible & ~joins[1:]) + 1
        self.classes = classes[self.starts]

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def capitals(self) -> Array:
        return self.is_capital(self.starts) & (self.classes == LETTER)

    @property
    def digits(self) -> Array:
        return np.strings.isdecimal(self.codes[self.starts].view("U1"))

    @cached_property
    def opens_line(self) -> Array:
        return np.diff(np.cumsum(self.codes == ord("\n"))[self.starts], prepend=-1) > 0

    @property
    def opens_sentence(self) -> Array:
        return self.opens_line | np.roll(among(self.codes[self.starts], _STOPS), 1)

    def is_capital(self, offsets: Array) -> Array:
        return self._table.capitals.take(self.codes[offsets])

    def is_letter(self, offsets: Array) -> Array:
        return self._classes[offsets] == LETTER

    def is_in(self, script: Script, offsets: Array) -> Array:
        codes = self.codes[offsets]
        return np.logical_or.reduce([(first <= codes) & (codes <= last) for first, last in script])

    def words_around(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Each stretch, widened to whole words. Without spaces, those are the words of a dictionary."""
        first, last = self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends) - 1
        if ((self.classes[first] == UNSPACED) | (self.classes[last] == UNSPACED)).any():
            openers = self._word_openers
            first = openers[openers.searchsorted(first, "right") - 1]
            last = openers[openers.searchsorted(last, "right")] - 1
        return self.starts[first], self.ends[last]

    @cached_property
    def breaks(self) -> Array:
        return word_breaks(self.text, self.language)

    @cached_property
    def _word_openers(self) -> Array:
        """The first token of each word, and then the number of tokens."""
        unspaced = self.classes == UNSPACED
        goes_on = unspaced[:-1] & unspaced[1:] & (self.ends[:-1] == self.starts[1:])
        goes_on &= self.breaks[self.starts[1:]] != BREAK
        return np.flatnonzero(np.concatenate([[True], ~goes_on, [True]]))

    def words(self) -> tuple[Array, Array]:
        """Where the words start and end. Without spaces, each two characters in a row count as a word."""
        unspaced = self.classes == UNSPACED
        if not unspaced.any():
            return self.starts[self.classes == LETTER], self.ends[self.classes == LETTER]
        pairs = np.append(unspaced[:-1] & unspaced[1:] & (self.ends[:-1] == self.starts[1:]), False)
        chosen = (self.classes == LETTER) | pairs | (unspaced & ~np.roll(pairs, 1))
        return self.starts[chosen], np.where(pairs, np.roll(self.ends, -1), self.ends)[chosen]

    def stems(self) -> tuple[Array, Array]:
        """Where each word starts, and the key of its stem."""
        starts, ends = self.words()
        cuts = starts + STEM if self._offsets is None else self._offsets.searchsorted(self._offsets[starts] + STEM)
        return starts, self.between(starts, np.minimum(ends, cuts))


class Joined(Tokens):
    """Many short texts as one, since a call to NumPy costs as much as a few hundred characters do."""

    def __init__(self, texts: Sequence[str], language: str = "") -> None:
        super().__init__("\n\n".join(texts), language)  # no phrase runs across a blank line
        self.edges = np.array([0, *accumulate(len(text) + 2 for text in texts)])  # where each starts

    def owners(self, offsets: Array) -> Array:
        """Which text each offset is in."""
        return self.edges.searchsorted(offsets, "right") - 1


def _in_context(classes: Array) -> Array:
    """Plain classes: what may stand within a word becomes a mark where it does."""
    classes = classes & (_RESIZED - 1)
    inner, others = np.flatnonzero(classes > MARK), np.flatnonzero(classes <= MARK)
    sides, after = np.concatenate([[SPACE], classes[others], [SPACE]]), others.searchsorted(inner) + 1
    within = ((sides[after - 1] == LETTER) | (sides[after - 1] == MARK)) & (sides[after] == LETTER)
    classes[inner] = np.where(within, MARK, np.where(classes[inner] == _INNER_SPACE, SPACE, SIGN))
    return classes


def stems_by_string(strings: Sequence[str], language: str = "") -> tuple[Array, Array]:
    """The stems of many short strings at once: which string each is from, and its key."""
    tokens = Joined(strings, language)
    starts, stems = tokens.stems()
    return tokens.owners(starts), stems


def first_sentence(prose: str, longest: int = 400) -> tuple[int, int]:
    """Where the first sentence starts and ends."""
    word = _FIRST_WORD.search(prose)
    start = word.start() if word else len(prose)
    stop = _SENTENCE_END.search(prose, start, start + longest)
    return start, stop.end() if stop else min(len(prose), start + longest)


def sentence_around(prose: str, start: int, end: int, reach: int) -> tuple[int, int]:
    """Where the sentence that holds a stretch starts and ends, within some reach of it."""
    first = max(start - reach, 0)
    for stop in _SENTENCE_END.finditer(prose, first, start + 1):
        if stop.end() <= start:
            first = stop.end()
    after = _SENTENCE_END.search(prose, end, end + reach)
    return first, after.end() if after else end + reach
