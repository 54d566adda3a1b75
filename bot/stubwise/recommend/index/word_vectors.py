"""Word vectors, learned from the wiki's own text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy.sparse import coo_array, csr_array

from stubwise.recommend.arrays import MISSING, Array, locate, unit
from stubwise.recommend.index.sample import ArticleSample, subsample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.text.tokens import Tokens
from stubwise.wikitext.article import Article

DIMENSIONS = 100  # as in EncyCatalogRec
MAX_WORDS = 2_500_000  # of text to train on, however large the wiki
MAX_ARTICLES = 30_000
WINDOW = 4  # words on either side that count as a word's context
SMOOTHING = 0.75  # the power on context counts, which keeps rare contexts from dominating PMI (Levy et al., 2015)

type Embedding = Callable[[list[Array], int], Array]
"""From texts of word ids and the number of words to a vector for each word."""


def ppmi_svd(texts: list[Array], words: int) -> Array:
    """A truncated SVD of the positive pointwise mutual information between words that stand near each other."""
    from sklearn.utils.extmath import randomized_svd

    ids = np.concatenate(texts)
    owners = np.arange(len(texts)).repeat([len(text) for text in texts])
    counts = csr_array((words, words), dtype=np.float32)
    for gap in range(1, WINDOW + 1):
        same = owners[gap:] == owners[:-gap]
        counts += coo_array((np.ones(same.sum(), np.float32), (ids[gap:][same], ids[:-gap][same])), counts.shape)
    pmi = (counts + counts.T).tocoo()
    totals = pmi.sum(axis=1)
    contexts = totals**SMOOTHING
    pmi.data = np.log(pmi.data * contexts.sum() / (totals[pmi.row] * contexts[pmi.col])).clip(0)
    pmi.eliminate_zeros()
    left, values, _ = randomized_svd(
        pmi.tocsr(), min(DIMENSIONS, words), n_iter=2, power_iteration_normalizer="LU", random_state=0
    )
    return np.pad(left * np.sqrt(values), ((0, 0), (0, DIMENSIONS - len(values))))


def word2vec(texts: list[Array], words: int) -> Array:
    """gensim's word2vec, as EncyCatalogRec has it. It needs the extra `word2vec`."""
    from gensim.models import Word2Vec

    names = np.array([*map(str, range(words))], object)
    sentences = [names[text].tolist() for text in texts]
    # One worker, because more make the result differ from run to run.
    model = Word2Vec(sentences, vector_size=DIMENSIONS, min_count=1, epochs=5, alpha=0.05, workers=1, seed=0)
    return model.wv[names.tolist()]


@dataclass(frozen=True)
class WordVectors:
    keys: Array  # of whole words, sorted
    vectors: Array

    @classmethod
    def learn(cls, source: Learner) -> Self:
        return cls.train(source.sample, ppmi_svd)

    @classmethod
    def train(cls, sample: ArticleSample, embed: Embedding) -> Self:
        titles = subsample(sample.titles, MAX_ARTICLES)
        read = partial(_training_texts, MAX_WORDS // len(titles))
        texts = [text for chunk in sample.scan("Learning word vectors", read, titles) for text in chunk]
        keys, counts = np.unique(np.concatenate(texts), return_counts=True)
        keys = keys[counts >= (3 if counts.sum() > 100_000 else 1)]
        if len(keys) < 2:
            return cls(keys, np.zeros((len(keys), DIMENSIONS), np.float32))
        vectors = embed([found[found != MISSING] for found in (locate(keys, text) for text in texts)], len(keys))
        return cls(keys, unit(vectors - vectors.mean(axis=0)).astype(np.float32))

    def words(self, text: str) -> Array:
        """The vectors of a text's known words, in order."""
        found = locate(self.keys, _word_keys(text)[1])
        return self.vectors[found[found != MISSING]]

    def phrases(self, texts: Sequence[str]) -> Array:
        """For each text, the mean of its words' vectors at unit length, or zeros if no word is known."""
        starts, keys = _word_keys("\n".join(texts))
        owners = np.cumsum([len(text) + 1 for text in texts]).searchsorted(starts, "right")
        found = locate(self.keys, keys)
        sums = np.zeros((len(texts), DIMENSIONS), np.float32)
        np.add.at(sums, owners[found != MISSING], self.vectors[found[found != MISSING]])
        return unit(sums)


def _training_texts(words: int, articles: list[Article]) -> list[Array]:
    """About so many words of each article."""
    texts = []
    for article in articles:
        # Headings stand before the first words of their sections, so that each gets a vector of its own.
        sections = [f"{h.text} {article.prose[h.at : h.at + words // 2]}" for h in article.headings[:8]]
        parts = [article.title, article.lead[: words * 5], *article.categories[:6], *sections]
        texts.append(_word_keys("\n".join(parts))[1][: 2 * words])
    return texts


def _word_keys(text: str) -> tuple[Array, Array]:
    tokens = Tokens(text)
    starts, ends = tokens.words()
    return starts, tokens.between(starts, ends)
