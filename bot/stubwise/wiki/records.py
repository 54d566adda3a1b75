"""What a wiki records about pages: who edited them and why, their logs and their protection."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from stubwise.errors import StubwiseError
from stubwise.wiki.connection import Wiki
from stubwise.wiki.reading import WITH_TEXT, CurrentPage, pages_in
from stubwise.wikitext.dialect import is_legal_title

EDIT_FIELDS = "ids|timestamp|user|comment|sha1"
_LOGS = {"list": "logevents", "leprop": "type|timestamp|details", "lelimit": "max"}


@dataclass(frozen=True, slots=True)
class PastEdit:
    title: str
    revision: int
    parent: int
    timestamp: str
    user: str | None  # None if it has been hidden
    summary: str | None
    fingerprint: str | None = None  # of the text; None if that is hidden, or was not asked for


@dataclass(frozen=True, slots=True)
class Standing:
    title: str  # as the wiki spells it
    namespace: int
    is_redirect: bool
    is_wikitext: bool
    is_protected: bool
    uses_template: bool


@dataclass(frozen=True, slots=True)
class Logged:
    deletions: tuple[str, ...]  # timestamps
    moves: tuple[str, ...]  # where to


@dataclass(frozen=True, slots=True)
class Snapshot:
    pages: dict[str, CurrentPage]  # those that exist and hold wikitext, by title
    standings: dict[str, Standing]  # of missing pages too
    logged: Logged


def edits_of_page(wiki: Wiki, title: str) -> list[PastEdit]:
    """Oldest first."""
    wanted = {"rvprop": EDIT_FIELDS, "rvlimit": "max", "rvdir": "newer"}
    pages = (page for reply in wiki.query(titles=title, prop="revisions", **wanted) for page in reply.get("pages", ()))
    return [past_edit(title, entry) for page in pages for entry in page.get("revisions", ())]


def edits_of_user(wiki: Wiki, user: str, namespaces: Sequence[int], since: str | None = None) -> Iterator[PastEdit]:
    """Oldest first, under the titles that the pages have now."""
    wanted = {"ucprop": "ids|title|timestamp|comment", "uclimit": "max", "ucdir": "newer", "ucstart": since}
    for reply in wiki.query(list="usercontribs", ucuser=user, ucnamespace=namespaces, **wanted):
        yield from (past_edit(entry["title"], entry) for entry in reply.get("usercontribs", ()))


def past_edit(title: str, entry: dict) -> PastEdit:
    user = None if entry.get("userhidden") else entry.get("user")
    summary = None if entry.get("commenthidden") else entry.get("comment", "")
    fingerprint = None if entry.get("sha1hidden") else entry.get("sha1")
    return PastEdit(title, entry["revid"], entry.get("parentid", 0), entry["timestamp"], user, summary, fingerprint)


def registration(wiki: Wiki, user: str) -> str:
    """When the account was made. Empty for an account older than that record."""
    found = wiki.request(action="query", list="users", ususers=user, usprop="registration")["query"]["users"][0]
    if "userid" not in found:
        raise StubwiseError(f"The wiki has no user {user}.")
    return found.get("registration") or ""


def standings(wiki: Wiki, titles: Sequence[str], template: str | None = None) -> dict[int, Standing]:
    """By namespace, for one title in each, whether or not the pages exist. `template` counts however it got there."""
    uses = {"prop": "info|templates", "tltemplates": f"Template:{template}"} if template else {"prop": "info"}
    reply = wiki.request(action="query", titles=list(filter(is_legal_title, titles)), inprop="protection", **uses)
    return {page["ns"]: _standing(page) for page in reply.get("query", {}).get("pages", ()) if "contentmodel" in page}


def _standing(page: dict) -> Standing:
    return Standing(
        page["title"],
        page["ns"],
        bool(page.get("redirect")),
        page["contentmodel"] == "wikitext",
        any(rule["type"] in ("edit", "create") for rule in page.get("protection", ())),
        bool(page.get("templates")),
    )


def logged(wiki: Wiki, title: str) -> Logged:
    return _logged(wiki.query(letitle=title, **_LOGS))


def _logged(replies: Iterable[dict]) -> Logged:
    events = [event for reply in replies for event in reply.get("logevents", ())]
    return Logged(
        tuple(event["timestamp"] for event in events if (event["type"], event.get("action")) == ("delete", "delete")),
        tuple(filter(None, (event.get("params", {}).get("target_title") for event in events))),
    )


def snapshot(wiki: Wiki, titles: Sequence[str], template: str, logs_of: str) -> Snapshot:
    """What `current_pages`, `standings` and `logged` tell, of up to 50 titles, in one request."""
    wanted = {"prop": "info|revisions|templates", "inprop": "protection", "tltemplates": f"Template:{template}"}
    titles = list(filter(is_legal_title, titles))
    replies = list(wiki.query(titles=titles, letitle=logs_of, **wanted, **WITH_TEXT, **_LOGS))
    pages: dict[str, dict] = defaultdict(dict)
    for reply in replies:  # a reply that grew too large leaves some of a page's parts to the next
        for page in reply.get("pages", ()):
            pages[page["title"]] |= page
    return Snapshot(
        {page.state.title: page for page in pages_in({"pages": pages.values()})},
        {title: _standing(page) for title, page in pages.items() if "contentmodel" in page},
        _logged(replies),
    )


def template_names(wiki: Wiki, names: Sequence[str]) -> set[str]:
    """Every name under which these templates can be called."""
    wanted = {"prop": "redirects", "rdlimit": "max", "redirects": True}
    replies = wiki.query(titles=[f"Template:{name}" for name in names], **wanted)
    pages = [page for reply in replies for page in reply.get("pages", ())]
    return {entry["title"].partition(":")[2] for page in pages for entry in (page, *page.get("redirects", ()))}
