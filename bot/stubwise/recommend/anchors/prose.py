"""The prose of a batch of queries as one text. Offsets, tokens and matches are all counted through the whole of it."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from stubwise.recommend.arrays import Array
from stubwise.recommend.index.batch import Batch, per_batch
from stubwise.recommend.text.tokens import Joined
from stubwise.wikitext.article import Article

SEARCHED = 200_000  # characters of each article, at about 300 bytes each; some 32,000 words

_END = "\n\n\0\0"  # two tokens that no prose has, so that no word has another article's for its neighbour


class Prose(Joined):
    def __init__(self, articles: Sequence[Article], language: str) -> None:
        super().__init__([article.prose[:SEARCHED] + _END for article in articles], language)
        self._articles = articles
        self.is_end = self.codes[self.starts] == 0

    def stretches(self, listed: Callable[[Article], Iterable[tuple[int, int]]]) -> Array:
        """What is listed of each article, as sorted rows of a start and an end. The first row lies before the text."""
        found = [(-1, -1)]
        for article, edge in zip(self._articles, self.edges.tolist(), strict=False):
            found += sorted((edge + at, edge + min(end, SEARCHED)) for at, end in listed(article) if at < SEARCHED)
        return np.array(found)

    def around(self, listed: Callable[[Article], Iterable[tuple[int, int]]], offsets: Array) -> tuple[Array, Array]:
        """The start and end of the last such stretch that starts by each offset."""
        found = self.stretches(listed)
        starts, ends = found[found[:, 0].searchsorted(offsets, "right") - 1].T
        return starts, ends

    def touch(self, listed: Callable[[Article], Iterable[tuple[int, int]]], starts: Array, ends: Array) -> Array:
        """Whether each of these stretches shares a character with a listed one."""
        found = self.stretches(lambda article: (one for one in listed(article) if one[0] < one[1]))
        return np.maximum.accumulate(found[:, 1])[found[:, 0].searchsorted(ends) - 1] > starts


@per_batch
def prose(batch: Batch) -> Prose:
    return Prose(batch.articles, batch.language)
