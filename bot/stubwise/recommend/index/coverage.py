"""Which articles of a large wiki make the sample: the best ones of every subject.

A subject is a category, an infobox, or a page that articles link in their opening words. Each subject hands out points:
most to its best article, half as many to the second, and so on. So a narrow subject keeps its few good articles, and a
broad one does not crowd it out.
"""

from functools import partial

import numpy as np

from stubwise.recommend import disk
from stubwise.recommend.arrays import Array
from stubwise.recommend.index.sample import ArticleSample
from stubwise.recommend.text.tokens import keys_of
from stubwise.wikitext.article import Article
from stubwise.wikitext.conventions import Conventions

OPENING_LINKS = 3
FULL_OUTLINE = 6  # sections
FULL_LENGTH = 8  # times the stub size
BREADTH = 0.5  # the power of a subject's size that its points grow with


def coverage(conventions: Conventions, everything: ArticleSample) -> Array:
    """Each article's points."""
    chunks = everything.scan("Choosing the sample", partial(_read, conventions))
    entries = ((subjects, rows, merits) for rows, subjects, merits in disk.numbered(chunks))
    points = np.zeros(len(everything.titles), np.float32)
    for subjects, rows, merits in disk.by_key(everything.data, entries, (np.uint64, np.int32, np.float32)):
        order = np.lexsort((rows, -merits, subjects))
        first = subjects.searchsorted(subjects)
        others, ranks = subjects.searchsorted(subjects, "right") - first - 1, np.arange(len(first)) - first
        np.add.at(points, rows[order], (merits[order] * (others + 0.1) ** BREADTH / (ranks + 1)).astype(np.float32))
    return points


def _read(conventions: Conventions, articles: list[Article]) -> disk.Block:
    """How many subjects each article has; then each of those, with the article's merit."""
    subjects = [_subjects(article) for article in articles]
    counts = np.array([*map(len, subjects)])
    merits = np.array([_merit(article, conventions) for article in articles])
    return counts, keys_of([name for names in subjects for name in names]), merits.repeat(counts)


def _subjects(article: Article) -> list[str]:
    opening = [link.target for link in article.links if link.at >= 0][:OPENING_LINKS]
    box = article.infobox
    return [*dict.fromkeys([*(f"[{name}" for name in article.categories), *opening, f"{{{box.name if box else ''}"])]


def _merit(article: Article, conventions: Conventions) -> float:
    """How much there is to learn from it, up to about 1. Length beyond FULL_LENGTH only breaks ties."""
    if conventions.is_disambiguation(article) or conventions.is_date(article.title):
        return 0
    sections = sum(not conventions.is_appendix(article.headings[index].text) for index in article.top_level)
    length = len(article.prose) / max(FULL_LENGTH * conventions.stub_size, 1)
    return (min(sections, FULL_OUTLINE) + 0.5) / FULL_OUTLINE * (0.1 + length ** (0.5 if length < 1 else 0.02))
