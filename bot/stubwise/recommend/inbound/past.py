"""Training examples for inbound links: short articles, and the articles that came to link them.

The answer lies in the other articles: in their links, their words and their length. Leaving the example itself out of
the index would hide none of that. So the examples get a small index of their own, of the wiki before the links came.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace

from stubwise.corpus.pages import as_it_stood, pack_article, unpack_article
from stubwise.corpus.store import Corpus
from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.anchors.inflections import Inflections
from stubwise.recommend.arrays import MISSING, Array, row
from stubwise.recommend.index.pages import Pages
from stubwise.recommend.index.sample import ArticleSample, subsample
from stubwise.recommend.index.tables import Learner, Table
from stubwise.recommend.index.titles import TitleWords
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.naming.index import NameIndex
from stubwise.recommend.ranking.examples import OwnExamples
from stubwise.wikitext.article import Article

MOST_ARTICLES = 5000  # in the examples' index, however large the wiki
MOST_EXAMPLES = 1200
ENOUGH_EXAMPLES = 100  # from the history; with fewer, links are taken out instead
EDITS_BEFORE, ARTICLES_BEFORE = 0.5, 0.9  # the least shares in the examples' index: late is most like the future
FEW_LINKERS = 20  # an article with more is no example
TAKEN_OUT = 0.7  # the chance that a link to an example is taken out
WORDS_STAY = 0.3  # and that its words then stay: most links come with a new sentence


@dataclass(frozen=True)
class _Versions(ArticleSample):
    """Articles in another state than the corpus has."""

    packed: dict[str, bytes]

    def articles(self, titles: Sequence[str]) -> Iterator[Article]:
        return (unpack_article(self.packed[title]) for title in titles)


def later_links(source: Learner) -> OwnExamples:
    """From the history if it shows enough of them. Otherwise today's links are taken out, and stand in."""
    if cutoff := _cutoff(source):
        titles = [
            title for title, stamps in source.corpus.timestamps(source.sample.titles).items() if stamps[0] <= cutoff
        ]
        subjects, around = _neighbourhood(source, titles)
        examples = _examples(source, _versions(source, around, partial(_at, source, cutoff)), subjects)
        if len(examples.answers) >= ENOUGH_EXAMPLES:
            return examples
    subjects, around = _neighbourhood(source, source.sample.titles, short_only=True)
    chosen = frozenset(subjects[:MOST_EXAMPLES])
    return _examples(source, _versions(source, around, partial(_without_links, source, chosen)), subjects)


def _cutoff(source: Learner) -> str | None:
    histories = source.corpus.timestamps(source.sample.titles).values()
    edits, births = sorted(stamp for one in histories for stamp in one[1:]), sorted(one[0] for one in histories)
    if len(edits) < ENOUGH_EXAMPLES:
        return None
    return max(edits[int(EDITS_BEFORE * len(edits))], births[int(ARTICLES_BEFORE * len(births))])


def _row(wiki: WikiIndex, title: str) -> int:
    return MISSING if (page := wiki.pages.id(title)) == MISSING else int(wiki.rows[page])


def _linkers(wiki: WikiIndex, title: str) -> list[str]:
    page = wiki.pages.id(title)
    return [*map(wiki.title, wiki.backlinks.indices[row(wiki.backlinks, page)])]


def _neighbourhood(source: Learner, titles: Sequence[str], *, short_only: bool = False) -> tuple[list[str], list[str]]:
    """Of these articles, those that may be examples; and those to index, which include the others' linkers."""
    wiki, allowed = source[WikiIndex], set(titles).intersection(source.sample.titles)
    inlinks = wiki.inlinks(wiki.page_ids)
    suitable = wiki.pages.linkable[wiki.page_ids] & (inlinks > 0) & (inlinks <= FEW_LINKERS)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(suitable & ~(short_only & wiki.finished)))
    subjects, around = [], set[str]()
    for title in filter(allowed.__contains__, map(wiki.title, rows)):
        if len(allowed) > MOST_ARTICLES and len(around) > MOST_ARTICLES / 2:
            break
        subjects.append(title)
        around |= allowed.intersection([title, *_linkers(wiki, title)])
    return subjects, sorted([*around, *subsample(sorted(allowed - around), MOST_ARTICLES - len(around))])


def _versions(
    source: Learner, titles: list[str], read: Callable[[Sequence[str]], list[tuple[str, bytes]]]
) -> _Versions:
    sample = source.sample
    packed = dict(one for chunk in sample.workers.chunks("Winding links back", read, titles) for one in chunk)
    return _Versions(sample.data, list(packed), sample.workers, packed)


def _at(source: Learner, cutoff: str, titles: Sequence[str]) -> list[tuple[str, bytes]]:
    with Corpus(source.sample.data) as corpus:
        pages = (as_it_stood(page, cutoff, source[WikiIndex].dialect) for page in corpus.packed(titles))
        return [(page.title, page.article) for page in pages if page and page.article]


def _without_links(source: Learner, subjects: frozenset[str], titles: Sequence[str]) -> list[tuple[str, bytes]]:
    resolve, found = source[WikiIndex].pages.resolve, []
    with Corpus(source.sample.data) as corpus:
        articles = list(corpus.articles(titles))
    for article in articles:
        chance, prose = random.Random(article.title), article.prose
        linked = sorted({link.target for link in article.links if resolve(link.target) in subjects})
        gone = {target for target in linked if chance.random() < TAKEN_OUT}
        for target in sorted(gone):
            if chance.random() >= WORDS_STAY:
                for words in {link.anchor for link in article.links if link.target == target}:
                    prose = prose.replace(words, " " * len(words))
        links = [link for link in article.links if link.target not in gone]
        found.append((article.title, pack_article(replace(article, prose=prose, links=links))))
    return found


def _examples(source: Learner, versions: _Versions, subjects: list[str]) -> OwnExamples:
    """A subject that gained no link is left out: a score is the chance given that editors do link it."""
    if not versions.titles or not subjects:
        return OwnExamples(source, versions, {})
    language: list[Table] = [source[Inflections], source[AnchorDictionary]]  # read only for endings and particles
    past = Learner(source.corpus, versions, source.conventions, [*language, source[Pages], source[TitleWords]])
    wiki, answers = past[WikiIndex], dict[str, Array]()
    for title in subjects:
        own = _row(wiki, title)
        if own != MISSING and not wiki.finished[own] and len(answers) < MOST_EXAMPLES:
            new = set(_linkers(source[WikiIndex], title)) - {title, *_linkers(wiki, title)}
            if rows := [found for linker in sorted(new) if (found := _row(wiki, linker)) != MISSING]:
                answers[title] = np.array(rows)
    past[NameIndex]  # now, so that the processes that label the examples share it
    return OwnExamples(past, versions, answers)
