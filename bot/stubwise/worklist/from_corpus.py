"""A worklist from the corpus alone, as after a dump."""

import logging
from collections.abc import Iterable
from contextlib import suppress

from stubwise.corpus.pages import skim_article
from stubwise.corpus.store import Corpus
from stubwise.errors import StubwiseError
from stubwise.recommend.arrays import MISSING
from stubwise.recommend.recommender import Recommender
from stubwise.selection.choice import Choice
from stubwise.selection.in_corpus import articles_in_corpus
from stubwise.wikitext.article import Article
from stubwise.wikitext.pasted import read_title
from stubwise.worklist.assessing import Job
from stubwise.worklist.ranking import Popularity, Worklist

log = logging.getLogger(__name__)


def worklist_from_corpus(corpus: Corpus, recommender: Recommender, choice: Choice, job: Job) -> Worklist:
    sizes = {article.title: len(article.prose) for article in stubs_in_corpus(corpus, recommender, choice)}
    return job.worklist(recommender, sizes, Popularity(inbound_in_corpus(list(sizes), recommender)), corpus.articles)


def inbound_in_corpus(titles: list[str], recommender: Recommender) -> dict[str, int]:
    """How many articles link to each, directly or through a redirect. Links that templates add are not known."""
    index = recommender.wiki.whole
    pages = index.pages.ids(titles)
    return dict(zip(titles, (index.inlinks(pages) * (pages != MISSING)).tolist(), strict=True))


def stubs_in_corpus(corpus: Corpus, recommender: Recommender, choice: Choice) -> Iterable[Article]:
    """The chosen stubs, or all of them if nothing is chosen. An article that is named need not be a stub."""
    choice = choice.normalised(recommender.dialect)
    if choice.titles:
        titles = list(dict.fromkeys(map(recommender.resolve, choice.titles)))
        stored = corpus.revision_ids(titles)
        if missing := [title for title in titles if title not in stored]:
            log.warning("Not in the corpus, and left out: %s", " · ".join(missing))
        return corpus.articles(titles)
    articles = articles_in_corpus(corpus, choice) if choice else corpus.articles(corpus.each_title(), skim_article)
    return (article for article in articles if needs_work(article, recommender))


def needs_work(article: Article, recommender: Recommender) -> bool:
    """A list, a date page or the main page is short by nature, so it is a stub only if it is tagged as one."""
    conventions, title = recommender.conventions, article.title
    if conventions.is_disambiguation(article) or not conventions.is_stub(article):
        return False
    is_short_by_nature = conventions.is_list(title) or conventions.is_date(title) or title == _main_page(recommender)
    return not is_short_by_nature or conventions.is_tagged_stub(article)


def _main_page(recommender: Recommender) -> str | None:
    with suppress(StubwiseError):  # a dump need not name it
        return read_title(recommender.dialect.base, recommender.dialect)
    return None
