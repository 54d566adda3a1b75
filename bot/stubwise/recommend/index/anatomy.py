"""What each article is made of: its infobox, footnotes, pictures and categories, and the length of each section."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import MISSING, Array, from_rows, joined
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.wikitext.article import GAP, Article
from stubwise.wikitext.conventions import Conventions

PARTS = ("references", "image", "category")
WHOLE = 0.99  # of the articles known to exist: even a full dump has a few that cannot be read


@dataclass(frozen=True)
class Anatomy:
    parts: Array  # articles by PARTS: whether it has one
    infoboxes: Array  # for each article, a position in `infobox_names`, or MISSING
    infobox_names: list[str]
    lengths: csr_array  # headings by articles: the characters of prose in that section, with its subsections
    is_whole_wiki: bool  # whether every article that could link another is in the corpus

    @classmethod
    def learn(cls, source: Learner) -> Anatomy:
        wiki = source[WikiIndex]

        def read(articles: list[Article]) -> list[tuple[tuple[bool, ...], str, dict[int, int]]]:
            return [
                (parts_of(one, wiki.conventions), box.name if (box := one.infobox) else "", _lengths(one, wiki))
                for one in articles
            ]

        chunks = source.sample.scan("Measuring articles", read)
        parts, boxes, lengths = zip(*(one for chunk in chunks for one in chunk), strict=True)
        ids = {name: index for index, name in enumerate(sorted(set(boxes) - {""}))}
        columns, values = (
            joined([np.array([*part(one)]) for one in lengths], np.int32) for part in (iter, dict.values)
        )
        known = len(source.corpus) + sum(one.exists and not one.redirect for one in source.corpus.targets())
        return cls(
            np.array(parts, bool),
            np.array([ids.get(name, MISSING) for name in boxes], np.int32),
            list(ids),
            from_rows(np.array([*map(len, lengths)]), columns, values, len(wiki.headings.names)).T.tocsr(),
            not source.corpus.excerpt and len(wiki.whole) >= WHOLE * known,
        )


def parts_of(article: Article, conventions: Conventions) -> tuple[bool, ...]:
    """Whether it has each of PARTS."""
    categorised = not all(map(conventions.is_stub_category, article.categories))
    return article.footnotes > 0, article.pictures > 0, categorised


def _lengths(article: Article, wiki: WikiIndex) -> dict[int, int]:
    top = [article.headings[index] for index in article.top_level]
    ends = [*(heading.at for heading in top[1:]), len(article.prose)]
    lengths = {
        wiki.headings.id(heading.text): len(article.prose[heading.at : end].replace(GAP, "").strip())
        for heading, end in zip(top, ends, strict=False)
    }
    lengths.pop(MISSING, None)
    return lengths
