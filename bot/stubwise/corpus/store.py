"""The corpus: one wiki's articles, redirects and past revisions, in one SQLite file."""

import logging
import random
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import astuple, dataclass, replace
from itertools import batched, islice, starmap
from pathlib import Path
from typing import Self

import msgspec

from stubwise.corpus.database import DamagedCorpus, Database
from stubwise.corpus.pages import (
    Packed,
    PackedRevision,
    Revision,
    as_it_stood,
    merged,
    pack,
    parsed_again,
    reading,
    unpack_article,
)
from stubwise.errors import StubwiseError
from stubwise.wikitext import parser
from stubwise.wikitext.article import Article
from stubwise.wikitext.dialect import Dialect

__all__ = ["CORPUS_FILE", "Corpus", "Packed", "Revision", "Target", "pack"]

log = logging.getLogger(__name__)

CORPUS_FILE = "corpus.sqlite"
TITLES_PER_QUERY = 50  # each query locks the file, which costs more than finding a short article
PAGES_PER_COMMIT = 500  # a commit waits for the disk; this many pages take about as long to write

_REDIRECTS = """(
    SELECT title, redirect FROM targets WHERE redirect IS NOT NULL
    UNION ALL SELECT title, redirect FROM pages INDEXED BY others WHERE article IS NULL AND redirect IS NOT NULL
)"""


@dataclass(frozen=True, slots=True)
class Target:
    """What the wiki said of a title that was not harvested."""

    title: str
    exists: bool
    redirect: str | None
    disambiguation: bool


class Corpus:
    """May be read from several processes at once, forked or not."""

    def __init__(self, data: Path, *, create: bool = False) -> None:
        self.data = data
        path = data / CORPUS_FILE
        if not create and not (path.exists() and path.stat().st_size):
            raise StubwiseError(f"There is no corpus in {data}. Run `stubwise ingest` or `stubwise crawl` first.")
        data.mkdir(parents=True, exist_ok=True)
        self._db = Database(path, create=create)
        if self.fact("parser", int, 1) != parser.VERSION:
            self._parse_again()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._db.close()

    def __len__(self) -> int:
        """The number of articles."""
        return self._db.execute("SELECT count(*) FROM pages WHERE article IS NOT NULL")[0][0]

    # Reading

    def fact[T](self, name: str, kind: type[T], default: T) -> T:
        rows = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,))
        with reading(f"its {name}"):
            return msgspec.json.decode(rows[0][0], type=kind) if rows else default

    def fact_names(self, prefix: str) -> list[str]:
        sql = "SELECT name FROM facts WHERE substr(name, 1, ?) = ? ORDER BY name"
        return [name for (name,) in self._db.execute(sql, (len(prefix), prefix))]

    def check_file(self) -> None:
        """Raises DamagedCorpus if SQLite's own structures or the facts are damaged. The pages are not unpacked."""
        if (verdict := self._db.execute("PRAGMA integrity_check(1)")[0][0]) != "ok":
            raise DamagedCorpus.because(verdict)
        for (name,) in self._db.execute("SELECT name FROM facts"):
            self.fact(name, object, None)

    @property
    def dialect(self) -> Dialect:
        return self.fact("dialect", Dialect, Dialect())

    @property
    def excerpt(self) -> bool:
        """Whether a link that leaves the corpus is taken to be a real page."""
        return self.fact("excerpt", bool, False)

    @property
    def spam_blacklist(self) -> list[str]:
        """The patterns on the wiki's MediaWiki:Spam-blacklist. They are untrusted regular expressions."""
        return self.fact("spam_blacklist", list[str], [])

    @property
    def blocked_domains(self) -> list[str]:
        """Those on the wiki's MediaWiki:BlockedExternalDomains.json, in lower case. Each covers its subdomains."""
        return self.fact("blocked_domains", list[str], [])

    @property
    def most_linked(self) -> list[str]:
        """The whole wiki's most linked articles, most linked first. Empty unless only a part of it was crawled."""
        return self.fact("most_linked", list[str], [])

    @property
    def changes(self) -> int:
        """How many times a page was added, changed or removed. It never falls."""
        return self.fact("changes", int, 0)

    def titles(self) -> list[str]:
        """The articles' titles, sorted."""
        return list(self.each_title())

    def each_title(self) -> Iterator[str]:
        """The same, without holding them all."""
        return (title for (title,) in self._by_title("SELECT title FROM pages WHERE article IS NOT NULL AND title > ?"))

    def random_titles(self, most: int) -> list[str]:
        """The same ones each time, in no order."""
        count = len(self)
        places = {place: index for index, place in enumerate(random.Random(0).sample(range(count), min(most, count)))}
        chosen = sorted((places[place], title) for place, title in enumerate(self.each_title()) if place in places)
        return [title for _, title in chosen]

    def articles(self, titles: Iterable[str], unpack: Callable[[bytes], Article] = unpack_article) -> Iterator[Article]:
        """Those of these titles that are articles, in the order given."""
        rows = self._with_titles("SELECT title, article FROM pages WHERE title", titles)
        return (unpack(blob) for _, blob in rows if blob is not None)

    def current(self, title: str) -> Revision | None:
        rows = self._db.execute("SELECT revision, timestamp, text FROM pages WHERE title = ?", (title,))
        return _revision(*rows[0]) if rows else None

    def latest(self, titles: Iterable[str]) -> Iterator[Packed]:
        """As `packed`, without the history."""
        sql = "SELECT title, article, page_id, revision, timestamp, text, redirect FROM pages WHERE title"
        for title, article, page_id, *current in self._with_titles(sql, titles):
            yield Packed(title, (PackedRevision(*current),), article, page_id)

    def history(self, title: str) -> list[Revision]:
        """The earlier revisions that were kept, oldest first. None of them was reverted, or is a redirect."""
        sql = "SELECT revision, timestamp, text FROM history WHERE title = ? AND redirect IS NULL ORDER BY 2, 1"
        return [_revision(*row) for row in self._db.execute(sql, (title,))]

    def timestamps(self, titles: Iterable[str] | None = None) -> dict[str, list[str]]:
        """For these articles or all, the sorted timestamps of `history` and then of `current`. No text is read."""
        sql = """SELECT title, timestamp,
                (SELECT group_concat(timestamp) FROM history WHERE title = pages.title AND redirect IS NULL)
            FROM pages INDEXED BY articles WHERE article IS NOT NULL AND title"""
        rows = self._with_titles(sql, self.each_title() if titles is None else titles)
        return {title: [*sorted(past.split(",") if past else ()), current] for title, current, past in rows}

    def redirects(self) -> dict[str, str]:
        """Each redirect's final target. Those that end in a loop are left out."""
        return dict(self.each_redirect())

    def each_redirect(self) -> Iterator[tuple[str, str]]:
        """The same, without holding them all."""
        onward = f"SELECT redirect FROM {_REDIRECTS} WHERE title = "
        sql = f"SELECT title, redirect, ({onward} first.redirect) FROM {_REDIRECTS} AS first WHERE title > ?"
        for title, target, further in self._by_title(sql):
            seen = {title}
            while further and target not in seen:
                seen.add(target)
                target, further = further, self._db.execute(f"SELECT ({onward} ?)", (further,))[0][0]
            if target not in seen:
                yield title, target

    def dangling(self) -> list[str]:
        """The titles that a redirect names, and that are not stored."""
        sql = f"SELECT DISTINCT redirect FROM {_REDIRECTS} WHERE redirect NOT IN (SELECT title FROM pages)"
        return [title for (title,) in self._db.execute(sql)]

    def targets(self) -> Iterator[Target]:
        """What is known of titles that are not articles here. A page that could not be read still exists."""
        for title, present, redirect, disambiguation in self._db.execute(
            "SELECT * FROM targets "
            "UNION ALL SELECT title, 1, NULL, 0 FROM pages WHERE article IS NULL AND redirect IS NULL"
        ):
            yield Target(title, bool(present), redirect, bool(disambiguation))

    def revision_ids(self, titles: Iterable[str]) -> dict[str, int]:
        """The current revision of those of these titles that are stored, redirects too."""
        return dict(self._with_titles("SELECT title, revision FROM pages WHERE title", titles))

    def all_titles(self, after: str = "") -> Iterator[str]:
        """Of every stored page, redirects too, in order, without holding them all."""
        return (title for (title,) in self._by_title("SELECT title FROM pages WHERE title > ?", after))

    def _with_titles(self, sql: str, titles: Iterable[str]) -> Iterator[tuple]:
        """The rows in the titles' order. They start with a title, and `sql` ends with the column that must hold it."""
        for batch in batched(titles, TITLES_PER_QUERY, strict=False):
            rows = {row[0]: row for row in self._db.execute(f"{sql} IN ({','.join('?' * len(batch))})", batch)}
            yield from (rows[title] for title in batch if title in rows)

    def _by_title(self, sql: str, after: str = "") -> Iterator[tuple]:
        """A batch at a time. The rows start with a title, and `sql` takes the title after which to go on."""
        while rows := self._db.execute(f"{sql} ORDER BY title LIMIT {PAGES_PER_COMMIT}", (after,)):
            yield from rows
            after = rows[-1][0]

    def packed(self, titles: Iterable[str]) -> Iterator[Packed]:
        """Those of these titles that are stored, just as they are stored."""
        sql = "SELECT revision, timestamp, text, redirect FROM history WHERE title = ? ORDER BY 2, 1"
        for title in titles:  # one at a time, since the caller may store pages in between
            for page in self.latest([title]):
                past = starmap(PackedRevision, self._db.execute(sql, (title,)))
                yield replace(page, revisions=(*past, page.current))

    def marks(self, kind: str) -> dict[str, int]:
        """What a harvest noted beside each title, to go on from there next time."""
        return dict(self._db.execute("SELECT title, value FROM marks WHERE kind = ?", (kind,)))

    def copy_to(self, folder: Path, *, until: str | None = None, without: Collection[str] = ()) -> Corpus:
        """A new corpus: the wiki as it stood at the timestamp `until`, lacking the articles in `without`.

        What the wiki said of titles outside the corpus has no date, and is copied as it is.
        """
        if (folder / CORPUS_FILE).exists():
            raise StubwiseError(f"{folder} already holds a corpus. Choose an empty folder.")
        copy, dialect, left_out = Corpus(folder, create=True), self.dialect, frozenset(without)
        pages = self.packed(title for title in self.all_titles() if title not in left_out)
        with copy.transaction():
            copy.describe(dialect, excerpt=self.excerpt)
            copy.note("spam_blacklist", self.spam_blacklist)
            copy.note("blocked_domains", self.blocked_domains)
            copy.note("most_linked", self.most_linked)
            copy.put(filter(None, (as_it_stood(page, until, dialect) for page in pages)) if until else pages)
            for row in self._db.execute("SELECT * FROM targets"):
                copy._db.execute("INSERT INTO targets VALUES (?,?,?,?)", row)
        return copy

    # Writing

    def transaction(self) -> AbstractContextManager[None]:
        """Whatever is written inside it is stored together or not at all."""
        return self._db.transaction()

    def note(self, name: str, value: object) -> None:
        self._db.execute("REPLACE INTO facts VALUES (?, ?)", (name, msgspec.json.encode(value, order="deterministic")))

    def describe(self, dialect: Dialect, *, excerpt: bool) -> None:
        with self.transaction():
            self.note("dialect", dialect)
            self.note("excerpt", excerpt)

    def put(self, pages: Iterable[Packed]) -> int:
        """Adds the pages or brings them up to date, and says how many that changed. The newer revision always wins."""
        changed, remaining = 0, iter(pages)
        while batch := list(islice(remaining, PAGES_PER_COMMIT)):
            with self.transaction():
                changed += self.count_changes(sum(map(self._put, batch)))
        return changed

    def _put(self, page: Packed) -> bool:
        for stored in self.packed([page.title]):
            page = merged(stored, page)
            if page == stored:
                return False
            self._remove(page.title)
        self._db.execute("DELETE FROM targets WHERE title = ?", (page.title,))
        *past, now = page.revisions
        self._db.execute(
            "INSERT INTO pages VALUES (NULL,?,?,?,?,?,?,?)",
            (page.title, page.page_id, now.id, now.timestamp, now.redirect, page.article, now.text),
        )
        for old in past:
            row = page.title, old.id, old.timestamp, old.redirect, old.text
            self._db.execute("INSERT INTO history VALUES (?,?,?,?,?)", row)
        return True

    def reparse(self, titles: Iterable[str], dialect: Dialect) -> None:
        """Reads these pages again in a new dialect. That is stored last, so a kill in between repeats the work."""
        self.put(parsed_again(page, dialect) for page in self.packed(titles))
        self.note("dialect", dialect)

    def _parse_again(self) -> None:
        """Brings the articles to this parser's version. After a kill, or in a second process, it goes on from there."""
        dialect, mark = self.dialect, f"parser {parser.VERSION} after"
        if next(self.all_titles(), None) is not None:
            log.warning("The corpus in %s is from another release of Stubwise. Parsing it again, once.", self.data)
        while titles := list(islice(self.all_titles(self.fact(mark, str, "")), PAGES_PER_COMMIT)):
            pages = []
            for page in self.packed(titles):
                with suppress(DamagedCorpus):  # it is left for `repair`
                    pages.append(parsed_again(page, dialect))
            with self.transaction():
                if self.fact("parser", int, 1) == parser.VERSION:
                    return
                self.count_changes(sum(map(self._replace_article, pages)))
                self.note(mark, max(titles[-1], self.fact(mark, str, "")))
        with self.transaction():
            self.note("parser", parser.VERSION)
            self._db.execute("DELETE FROM facts WHERE name GLOB 'parser * after'")

    def _replace_article(self, page: Packed) -> bool:
        """Unless the page has been harvested again meanwhile."""
        sql = "UPDATE pages SET article = ?1, redirect = ?2 WHERE title = ?3 AND revision = ?4 AND article IS NOT ?1"
        values = page.article, page.current.redirect, page.title, page.current.id
        return bool(self._db.execute(f"{sql} RETURNING 1", values))

    def remove(self, titles: Iterable[str]) -> int:
        with self.transaction():
            return self.count_changes(sum(map(self._remove, titles)))

    def _remove(self, title: str) -> bool:
        stored = bool(self.revision_ids([title]))
        self._db.execute("DELETE FROM history WHERE title = ?", (title,))
        self._db.execute("DELETE FROM pages WHERE title = ?", (title,))
        return stored

    def count_changes(self, changed: int) -> int:
        if changed:
            self.note("changes", self.changes + changed)
        return changed

    def put_targets(self, targets: Iterable[Target]) -> None:
        with self.transaction():
            for target in targets:
                if not self.revision_ids([target.title]):
                    self._db.execute("REPLACE INTO targets VALUES (?,?,?,?)", astuple(target))

    def forget_targets(self) -> None:
        self._db.execute("DELETE FROM targets")

    def mark(self, kind: str, values: dict[str, int]) -> None:
        with self.transaction():
            for title, value in values.items():
                self._db.execute("REPLACE INTO marks VALUES (?,?,?)", (kind, title, value))

    def unmark(self, kind: str, titles: Iterable[str] | None = None) -> None:
        """Takes this kind of mark off these titles, or off all."""
        with self.transaction():
            for title in self.marks(kind) if titles is None else titles:
                self._db.execute("DELETE FROM marks WHERE kind = ? AND title = ?", (kind, title))


def _revision(revision: int, timestamp: str, text: bytes) -> Revision:
    return PackedRevision(revision, timestamp, text, None).unpacked()
