"""A page in its stored form, merging two harvests of it, and winding it back to a date."""

from collections.abc import Iterable, Iterator
from compression import zstd
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

import msgspec

from stubwise.corpus.database import DamagedCorpus
from stubwise.corpus.history import age, worth_keeping
from stubwise.wikitext.article import Article
from stubwise.wikitext.dialect import Dialect
from stubwise.wikitext.parser import UnreadablePage, parse
from stubwise.wikitext.redirects import redirect_target

_COMPRESSION: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,  # the quickest: packing is on the path of every page
    zstd.CompressionParameter.checksum_flag: 1,  # or a changed byte could unpack as another text
}
_RAW_FIELDS = msgspec.msgpack.Decoder(list[msgspec.Raw])
_DECODERS = {
    field.name: (position, msgspec.msgpack.Decoder(field.type))
    for position, field in enumerate(msgspec.structs.fields(Article))
}


@dataclass(frozen=True, slots=True)
class Revision:
    id: int
    timestamp: str  # as MediaWiki writes it: 2015-01-01T00:00:00Z
    text: str

    @property
    def size(self) -> int:
        return len(self.text.encode())

    @property
    def fingerprint(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class PackedRevision:
    id: int
    timestamp: str
    text: bytes
    redirect: str | None

    @property
    def size(self) -> int:
        with reading(f"revision {self.id}"):
            return zstd.get_frame_info(self.text).decompressed_size or 0

    @property
    def fingerprint(self) -> str:
        """The text itself, since its packed form depends on the release that packed it."""
        return self.unpacked().text

    def unpacked(self) -> Revision:
        with reading(f"revision {self.id}"):
            return Revision(self.id, self.timestamp, zstd.decompress(self.text).decode())


@dataclass(frozen=True, slots=True)
class Packed:
    """Packing is the costly part of storing a page, so it is done where the page was parsed."""

    title: str
    revisions: tuple[PackedRevision, ...]  # oldest first
    article: bytes | None  # None for a redirect, and for a page that could not be read
    page_id: int = 0  # 0 if not known

    @property
    def current(self) -> PackedRevision:
        return self.revisions[-1]


def pack(title: str, current: Revision, content: Article | str, history: Iterable[Revision] = ()) -> Packed:
    """`content` is the parsed article, or a redirect's target."""
    redirect, article = (content, None) if isinstance(content, str) else (None, pack_article(content))
    return Packed(title, (*map(pack_revision, history), pack_revision(current, redirect)), article)


def pack_revision(revision: Revision, redirect: str | None = None) -> PackedRevision:
    text = zstd.compress(revision.text.encode(), options=_COMPRESSION)
    return PackedRevision(revision.id, revision.timestamp, text, redirect)


def pack_article(article: Article) -> bytes:
    return zstd.compress(msgspec.msgpack.encode(article), options=_COMPRESSION)


def unpack_article(blob: bytes) -> Article:
    with reading("an article"):
        return msgspec.msgpack.decode(zstd.decompress(blob), type=Article)


def skim_article(blob: bytes) -> Article:
    """For a pass over many articles that reads few of their fields. It is no Struct, so it cannot be packed again."""
    with reading("an article"):
        return cast(Article, _Skimmed(_RAW_FIELDS.decode(zstd.decompress(blob))))


class _Skimmed:
    """An article whose fields are decoded when they are first read."""

    infobox, lead, top_level = Article.infobox, Article.lead, Article.top_level
    section_prose = Article.section_prose

    def __init__(self, fields: list[msgspec.Raw]) -> None:
        self._fields = fields

    def __getattr__(self, name: str) -> object:
        if name not in _DECODERS:
            raise AttributeError(name)
        position, decoder = _DECODERS[name]
        setattr(self, name, value := decoder.decode(self._fields[position]))
        return value


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Reports a failure to unpack a stored value as damage to the corpus."""
    try:
        yield
    except (zstd.ZstdError, msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
        raise DamagedCorpus.because(f"{what} cannot be read") from error


def merged(stored: Packed, harvested: Packed) -> Packed:
    """Merges two harvests of a page. The newer revision is current, whichever of them brought it."""
    newer = harvested if age(harvested.current) >= age(stored.current) else stored
    if stored.page_id and harvested.page_id and stored.page_id != harvested.page_id:
        return newer  # the title has passed to another page, and the old one took its history along
    # Within its own span the harvest has seen every revision, so it knows best which were reverted.
    start, end = age(harvested.revisions[0]), age(harvested.current)
    others = [revision for revision in stored.revisions if not start <= age(revision) <= end]
    if not others:
        return harvested
    if len(harvested.revisions) == 1 and harvested.current in stored.revisions:
        return replace(newer, revisions=stored.revisions)
    return replace(newer, revisions=tuple(worth_keeping(sorted([*others, *harvested.revisions], key=age))))


def as_it_stood(page: Packed, until: str, dialect: Dialect) -> Packed | None:
    """The page without its later revisions, or None if none is left."""
    revisions = tuple(revision for revision in page.revisions if revision.timestamp <= until)
    if len(revisions) == len(page.revisions):
        return page
    return parsed_again(replace(page, revisions=revisions), dialect) if revisions else None


def parsed_again(page: Packed, dialect: Dialect) -> Packed:
    text = page.current.unpacked().text
    if redirect := page.current.redirect or redirect_target(text, dialect):
        return replace(page, revisions=(*page.revisions[:-1], replace(page.current, redirect=redirect)), article=None)
    try:
        return replace(page, article=pack_article(parse(page.title, text, dialect)))
    except UnreadablePage:
        return replace(page, article=None)
