"""Pages by title, many to a request: their text, their state, and where their titles lead."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from stubwise.corpus.store import Revision, Target
from stubwise.wiki.connection import Wiki
from stubwise.wikitext.dialect import is_legal_title

TEXTS_PER_REQUEST = 50  # the API's limit for most accounts, and as much text as one reply should carry
WITH_TEXT = {"rvprop": "ids|timestamp|content", "rvslots": "main"}


@dataclass(frozen=True, slots=True)
class PageState:
    """What the wiki tells of a page without sending its text."""

    title: str
    namespace: int
    page_id: int
    revision: int
    size: int  # in bytes
    is_redirect: bool
    is_wikitext: bool

    @property
    def is_article(self) -> bool:
        return self.namespace == 0 and self.is_wikitext and not self.is_redirect


@dataclass(frozen=True, slots=True)
class CurrentPage:
    state: PageState
    revision: Revision
    has_history: bool


def batches[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def current_pages(wiki: Wiki, titles: Iterable[str], at_once: int = TEXTS_PER_REQUEST) -> Iterator[CurrentPage]:
    """Those of these pages that exist and hold wikitext, in any order. Redirects are not followed."""
    for batch in batches(_askable(titles), at_once):
        for reply in wiki.query(titles=batch, prop="info|revisions", **WITH_TEXT):
            yield from pages_in(reply)


def pages_in(reply: dict) -> Iterator[CurrentPage]:
    """A reply that grew too large leaves some texts, and nothing else, to the next one."""
    for page in reply.get("pages", ()):
        for entry in page.get("revisions", ()):
            if revision := revision_of(entry):
                yield CurrentPage(_state(page, revision), revision, bool(entry.get("parentid")))


def interface_texts(wiki: Wiki, names: Collection[str]) -> dict[str, str]:
    """The text of these pages of the MediaWiki namespace, of any content model. Empty for one that is missing."""
    texts = dict.fromkeys(names, "")
    for reply in wiki.query(titles=[f"MediaWiki:{name}" for name in names], prop="revisions", **WITH_TEXT):
        for page in reply.get("pages", ()):
            for entry in page.get("revisions", ()):
                texts[page["title"].partition(":")[2]] = entry["slots"]["main"].get("content", "")
    return texts


def revision_of(entry: dict) -> Revision | None:
    """None if its text is hidden, or is not wikitext."""
    slot = entry.get("slots", {}).get("main", {})
    if "content" not in slot or slot.get("texthidden") or slot.get("contentmodel") != "wikitext":
        return None
    return Revision(entry["revid"], entry["timestamp"], slot["content"])


def page_states(wiki: Wiki, titles: Iterable[str]) -> Iterator[PageState]:
    """Of those of these pages that exist. Redirects are not followed."""
    for batch in batches(_askable(titles), wiki.batch_size):
        for reply in wiki.query(titles=batch, prop="info"):
            yield from states_in(reply)


def page_states_by_id(wiki: Wiki, ids: Iterable[int]) -> Iterator[PageState]:
    """A page keeps its id when it is moved."""
    for batch in batches(ids, wiki.batch_size):
        for reply in wiki.query(pageids=batch, prop="info"):
            yield from states_in(reply)


def all_pages(wiki: Wiki) -> Iterator[PageState]:
    """The article namespace, redirects too."""
    for reply in wiki.query(generator="allpages", gapnamespace=0, gaplimit="max", prop="info"):
        yield from states_in(reply)


def states_in(reply: dict) -> list[PageState]:
    return [_state(page) for page in reply.get("pages", ()) if "lastrevid" in page and not page.get("missing")]


def _state(page: dict, revision: Revision | None = None) -> PageState:
    number, size = (revision.id, revision.size) if revision else (page["lastrevid"], page["length"])
    is_wikitext = revision is not None or page["contentmodel"] == "wikitext"
    return PageState(page["title"], page["ns"], page["pageid"], number, size, bool(page.get("redirect")), is_wikitext)


def look_up(wiki: Wiki, titles: Iterable[str]) -> Iterator[Target]:
    """For each title: whether a link to it leads to a page of this wiki, to which, and whether that disambiguates."""
    return (target for target, _ in look_up_pages(wiki, titles))


def look_up_pages(
    wiki: Wiki, titles: Iterable[str], *, to_sections: bool = True
) -> Iterator[tuple[Target, PageState | None]]:
    """As `look_up`, with the page that each title leads to."""
    wanted = {"prop": "info|pageprops", "ppprop": "disambiguation", "redirects": True, "converttitles": True}
    for batch in batches(dict.fromkeys(titles), wiki.batch_size):
        steps: dict[str, str] = {}
        states: dict[str, PageState] = {}
        ambiguous: set[str] = set()
        askable = list(_askable(batch))
        for reply in wiki.query(titles=askable, **wanted) if askable else ():
            steps |= steps_in(reply, to_sections=to_sections)
            states |= {state.title: state for state in states_in(reply) if not state.is_redirect}
            ambiguous |= {page["title"] for page in reply.get("pages", ()) if page.get("pageprops")}
        for title in batch:
            final = followed(title, steps)
            state = states.get(final)
            redirect = final if state and final != title else None
            yield Target(title, state is not None, redirect, final in ambiguous), state


def steps_in(reply: dict, *, to_sections: bool) -> dict[str, str]:
    """Where the wiki took each title next, with or without the redirects to a section."""
    steps = (step for kind in ("normalized", "converted", "redirects") for step in reply.get(kind, ()))
    return {step["from"]: step["to"] for step in steps if to_sections or "tofragment" not in step}


def followed(title: str, steps: dict[str, str]) -> str:
    seen = set()
    while title in steps and title not in seen:
        seen.add(title)
        title = steps[title]
    return title


def _askable(titles: Iterable[str]) -> Iterator[str]:
    """A `|` would make two titles of one."""
    return filter(is_legal_title, dict.fromkeys(titles))
