"""How common words behave around links: which tend to start one, end one, or stand beside one."""

from dataclasses import dataclass

import numpy as np

from stubwise.recommend.anchors.dictionary import COUNTED
from stubwise.recommend.arrays import Array, joined, locate, numbered, pick, ranges
from stubwise.recommend.index.sample import subsample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.text.tokens import Tokens
from stubwise.wikitext.article import Article

MAX_ARTICLES = 6000
COMMON = 10  # uses of a word, under which its habits would give away the article that they came from

HABITS = ("capital", "in link", "starts link", "ends link", "before link", "after link", "capital within sentence")


@dataclass(frozen=True)
class WordHabits:
    words: Array  # keys of common tokens, sorted
    habits: Array  # words by HABITS, as shares of their uses; then the log of their number

    @classmethod
    def learn(cls, source: Learner) -> WordHabits:
        language = source.corpus.dialect.language

        def read(articles: list[Article]) -> tuple[Array, Array]:
            return _totals(*map(np.concatenate, zip(*(_habits(one, language) for one in articles), strict=True)))

        titles = subsample(source.sample.titles, MAX_ARTICLES)
        keys, counts = zip(*source.sample.scan("Counting words beside links", read, titles), strict=True)
        words, totals = _totals(joined(keys, np.uint64), np.concatenate(counts))
        uses = totals[:, -1:]
        habits = np.hstack([totals[:, :-1] / (uses + 2), np.log(uses)]).astype(np.float32)
        return cls(words[uses[:, 0] >= COMMON], habits[uses[:, 0] >= COMMON])

    def of(self, tokens: Tokens) -> Array:
        """Tokens by HABITS and frequency."""
        words, which = numbered(tokens.between(tokens.starts, tokens.ends))
        return pick(self.habits, locate(self.words, words)).take(which, axis=0)


def _habits(article: Article, language: str) -> tuple[Array, Array]:
    tokens = Tokens(article.prose[: COUNTED // 3], language)
    spans = [(link.at, link.at + len(link.anchor)) for link in article.links if 0 <= link.at < len(tokens.text)]
    starts, ends = np.array(spans, int).reshape(-1, 2).T
    first, stop = tokens.ends.searchsorted(starts, "right"), tokens.starts.searchsorted(ends)
    habits = np.zeros((len(tokens) + 1, len(HABITS) + 1), np.int32)
    habits[:-1, 0], habits[:, -1] = tokens.capitals, 1
    habits[:-1, -2] = habits[:-1, 0] & ~tokens.opens_sentence
    for column, places in enumerate(
        (ranges(first, np.maximum(stop - first, 0))[1], first, stop - 1, first - 1, stop), 1
    ):
        habits[places, column] = 1
    return tokens.between(tokens.starts, tokens.ends), habits[:-1]


def _totals(keys: Array, values: Array) -> tuple[Array, Array]:
    words, which = np.unique(keys, return_inverse=True)
    return words, np.stack([np.bincount(which, column, len(words)) for column in values.T], axis=1)
