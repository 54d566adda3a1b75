"""What is asked of the recommender, and what it answers. These fields are the JSON of `suggest --json` and `serve`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

DEFAULT_METHOD = "default"
IN_OUTLINE = 10  # suggested headings


class Kind(StrEnum):
    SECTIONS = "sections"
    LINKS = "links"
    MENTIONS = "mentions"
    INBOUND = "inbound"
    PASSAGES = "passages"


@dataclass(frozen=True)
class Options:
    kinds: frozenset[Kind] = frozenset(Kind)
    method: str = DEFAULT_METHOD
    min_score: float | None = None  # None: each kind's own default. 0 also skips the truth check
    limit: int = 10  # for each kind
    rejected_headings: frozenset[str] = frozenset()  # by editors: never suggested, under any synonym
    rejected_targets: frozenset[str] = frozenset()
    explain: bool = False  # whether each suggestion gets its `effects`
    bare: bool = False  # enough to list the suggestions: no sources, and no reasons or places for sections and links


@dataclass(frozen=True)
class Evidence:
    """A reason as data, so that it can be put in any language."""

    code: str  # a key of REASONS
    count: int = 0
    total: int = 0
    page: str = ""

    @property
    def sentence(self) -> str:
        return REASONS[self.code].format(count=self.count, total=self.total, page=self.page)


REASONS = {
    "peers-have": "in {count} of {total} similar articles",
    "wiki-has": "in {count} articles on this wiki",
    "peers-link": "linked from {count} of {total} similar articles",
    "links-here": "links here",
    "named": "named in the text",
    "linked-by": "linked from {page}",
    "other-languages": "linked in other languages",
    "names-it": "names it without a link",
    "links-peers": "links {count} of {total} similar articles",
    "linked-here": "this article links it",
    "related": "on a related subject",
}

UNEXPLAINED = Evidence("related")


@dataclass(frozen=True)
class Effect:
    """How far one feature group raised a score, in log odds. A negative change lowered it."""

    group: str
    change: float


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """What every kind has. Each also has a `score`: the chance that editors who expand the article add it."""

    truth: float | None = None  # the chance that it is not wrong for this subject; None if that was not checked
    effects: tuple[Effect, ...] = ()

    @property
    def name(self) -> str:
        """The heading or title that is suggested."""
        raise NotImplementedError


@dataclass(frozen=True)
class SectionSuggestion(Suggestion):
    heading: str
    score: float
    reason: str
    evidence: Evidence
    examples: tuple[str, ...] = ()  # articles that have this section, the best example first
    subsections: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # sites that similar articles cite there, such as "nature.com"
    length: int = 0  # its usual characters of prose in articles like this one

    @property
    def name(self) -> str:
        return self.heading


@dataclass(frozen=True)
class LinkSuggestion(Suggestion):
    target: str
    score: float
    reason: str
    evidence: Evidence
    section: str | None = None  # the heading of the outline under which it belongs; None for the lead

    @property
    def name(self) -> str:
        return self.target


@dataclass(frozen=True)
class MentionSuggestion(Suggestion):
    text: str
    target: str
    start: int
    end: int
    score: float
    wikitext: str  # what replaces the span
    before: str  # the prose of its sentence on either side, as a reader sees it
    after: str
    description: str = ""  # the target's first sentence, if it was harvested

    @property
    def name(self) -> str:
        return self.target


@dataclass(frozen=True)
class InboundSuggestion(Suggestion):
    """The fields from `text` on are a mention's, in the source. They are empty unless it names the subject."""

    source: str
    score: float
    reason: str
    evidence: Evidence
    revision: int = 0  # of the source; 0 without a corpus
    text: str = ""
    start: int = 0
    end: int = 0
    wikitext: str = ""
    before: str = ""
    after: str = ""

    @property
    def name(self) -> str:
        return self.source


@dataclass(frozen=True)
class PassageSuggestion(Suggestion):
    page: str
    score: float  # no chance: over a half if it has a reference, and the higher the more it adds
    text: str  # one sentence, as a reader sees it
    references: tuple[str, ...]  # each a whole `<ref>` that works on any page
    section: str | None  # the heading of the outline under which it belongs; None for the lead
    revision: int
    start: int  # the sentence with its footnotes, in that revision's wikitext
    end: int

    @property
    def name(self) -> str:
        return self.page


CHECKS = {
    "no-references": "no references",
    "no-infobox": "no infobox",
    "no-image": "no image",
    "no-category": "no category",
    "no-inbound": "no article links here",
    "not-a-stub": "long enough to lose its stub tag",
}


@dataclass(frozen=True)
class Check:
    code: str  # a key of CHECKS
    detail: str = ""  # the usual infobox, without its namespace


@dataclass(frozen=True)
class LanguageVersion:
    """The same article on a wiki in another language."""

    language: str  # its interwiki prefix
    title: str
    url: str
    size: int  # bytes of wikitext
    outline: tuple[str, ...]
    headings: tuple[str | None, ...]  # this wiki's heading for each of the outline's, where one was learned
    references: int
    cited: tuple[str, ...]  # URLs from those references


@dataclass(frozen=True)
class Suggestions:
    title: str
    sections: tuple[SectionSuggestion, ...] = ()
    outline: tuple[str, ...] = ()
    links: tuple[LinkSuggestion, ...] = ()
    mentions: tuple[MentionSuggestion, ...] = ()
    inbound: tuple[InboundSuggestion, ...] = ()
    passages: tuple[PassageSuggestion, ...] = ()
    checks: tuple[Check, ...] = ()
    sources: tuple[str, ...] = ()
    languages: tuple[LanguageVersion, ...] = ()  # the fullest first
    appendices: tuple[str, ...] = ()  # those of the outline's headings that are appendices
    see_also: str | None = None  # this wiki's heading for a list of related pages
    model: str = ""  # the version of the model that answered

    def of(self, kind: Kind) -> tuple[Any, ...]:
        """The suggestions of one kind."""
        return getattr(self, kind)

    def arranged(self, arrange: Callable[[Sequence[str], Sequence[str]], Sequence[str]]) -> Suggestions:
        """With a new outline: `arrange` orders the body's own headings and the best suggested ones."""
        new = [section.heading for section in self.sections[:IN_OUTLINE]]
        closing = len(self.outline) - len(self.appendices)
        own = [heading for heading in self.outline[:closing] if heading not in new]
        return replace(self, outline=(*arrange(own, new), *self.outline[closing:])) if new else self
