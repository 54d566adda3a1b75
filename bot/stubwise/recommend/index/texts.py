"""Other articles' text, which the model does not hold. It is read from the corpus when a suggestion quotes it."""

import logging
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from stubwise.corpus.pages import PackedRevision, skim_article
from stubwise.corpus.store import CORPUS_FILE, Corpus
from stubwise.errors import StubwiseError
from stubwise.wikitext.article import Article
from stubwise.wikitext.references import References

log = logging.getLogger(__name__)

CACHED = 64  # articles: the stubs of one topic are named by the same few


@dataclass(frozen=True)
class StoredPage:
    article: Article
    revision: int
    wikitext: str

    @cached_property
    def references(self) -> References:
        return References(self.wikitext)


class Texts:
    """The corpus is opened for each reading, so a crawl, a repair or a fork in between does no harm."""

    def __init__(self, data: Path | None = None) -> None:
        self._data, self._has_warned = data, False
        self._cache: OrderedDict[tuple[str, int], StoredPage] = OrderedDict()

    def read(self, titles: Sequence[str]) -> dict[str, StoredPage]:
        """Those that are stored, in the order given."""

        def pages(corpus: Corpus) -> dict[str, StoredPage]:
            return {
                one.title: self._page(one.title, one.current, one.article)
                for one in corpus.latest(titles)
                if one.article
            }

        return self._from_corpus(pages) if titles else {}

    def revisions(self, titles: Sequence[str]) -> dict[str, int]:
        return self._from_corpus(lambda corpus: corpus.revision_ids(titles))

    def _from_corpus[T](self, read: Callable[[Corpus], dict[str, T]]) -> dict[str, T]:
        """A model also answers without its corpus, or with a damaged one."""
        if self._data is None or not (self._data / CORPUS_FILE).exists():
            return {}
        try:
            with Corpus(self._data) as corpus:
                return read(corpus)
        except StubwiseError as error:
            if not self._has_warned:
                log.warning("Suggestions will not quote other articles. %s", error)
            self._has_warned = True
            return {}

    def _page(self, title: str, current: PackedRevision, article: bytes) -> StoredPage:
        key = title, current.id
        page = self._cache.pop(key, None) or StoredPage(skim_article(article), current.id, current.unpacked().text)
        self._cache[key] = page
        if len(self._cache) > CACHED:
            self._cache.popitem(last=False)
        return page
