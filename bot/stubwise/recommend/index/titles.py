"""Pages found by the words of their titles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend import disk
from stubwise.recommend.arrays import (
    MISSING,
    SHORT_BITS,
    Array,
    are_strongest,
    end_to_end,
    entries,
    from_rows,
    lengths,
    locate,
    runs,
    shortened,
)
from stubwise.recommend.index.pages import TITLES_AT_ONCE
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.text.tokens import Sets, stems_by_string

PAGES_FOR_A_WORD = 40  # the most linked ones


@dataclass(frozen=True)
class TitleWords:
    words: csr_array  # pages by `shortened` stems; a value is the stem's IDF. A redirect has none
    stems: Array  # those of linkable pages, sorted
    pages: csr_array  # `stems` by pages

    @classmethod
    def learn(cls, source: Learner) -> TitleWords:
        wiki, folder = source[WikiIndex], source.sample.data
        pages = wiki.pages

        def read(ids: Sequence[int]) -> disk.Block:
            own = np.array(ids)[pages.final[ids] == ids]
            owners, keys = stems_by_string([*map(pages.title, own)], pages.language)
            return own[owners], shortened(keys), wiki.text.idf(keys)

        def weighed() -> Iterator[disk.Block]:
            for stems, ids in disk.by_key(folder, linkable(), (np.int32, np.int32)):
                (starts, counts), weights = runs(stems), (wiki.whole.inlinks(ids) + 1) / lengths(words, ids)
                kept = are_strongest(counts, weights, PAGES_FOR_A_WORD)
                yield stems[starts], np.minimum(counts, PAGES_FOR_A_WORD), ids[kept], weights[kept]

        def linkable() -> Iterator[disk.Block]:
            for ids, stems, _ in disk.blocks_of(words):
                yield stems[pages.linkable[ids]], ids[pages.linkable[ids]]

        chunks = source.sample.workers.chunks("Indexing titles", read, range(len(pages)), TITLES_AT_ONCE)
        words = disk.matrix(folder, chunks, (len(pages), 1 << SHORT_BITS), np.float32)
        stems, counts, ids, weights = disk.columns(folder, weighed(), (np.int32, np.int32, np.int32, np.float32))
        return cls(words, stems, from_rows(counts, ids, weights, len(pages)))

    def pages_with(self, stems: Array) -> Array:
        known = locate(self.stems, shortened(stems))
        return self.pages.indices[entries(self.pages, known[known != MISSING])[1]]

    def shared(self, pages: Array, owners: Array, stems: Sequence[Array]) -> tuple[Array, Array]:
        """How much of each page's title is among its owner's stems, by IDF: as an amount, and as a share."""
        (which, found), (holders, keys) = entries(self.words, pages), end_to_end(stems)
        weights, has = (
            self.words.data[found],
            Sets.of(holders, shortened(keys)).have(owners[which], self.words.indices[found]),
        )
        amount = np.bincount(which, weights * has, len(pages))
        return amount, amount / np.maximum(np.bincount(which, weights, len(pages)), 1e-9)
