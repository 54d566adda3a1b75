"""Following pages through renames."""

import re
from collections.abc import Iterable
from itertools import pairwise

from stubwise.wiki.connection import Wiki
from stubwise.wiki.reading import batches
from stubwise.wiki.records import PastEdit, logged

_LINK = re.compile(r"\[\[:?([^\[\]|#<>{}]+)")


def former_titles(wiki: Wiki, title: str, edits: Iterable[PastEdit]) -> list[str]:
    """The titles that a page was moved from, with or without a redirect. `edits` are its own, oldest first.

    The move log can be searched only by the old title. But a move also leaves a revision that changes no text and
    whose summary links the old title, in every language. Those links are the candidates, and the log confirms them.
    """
    summaries = [
        newer.summary
        for older, newer in pairwise(edits)
        if newer.summary is None or newer.fingerprint in (older.fingerprint, None) or older.fingerprint is None
    ]
    candidates = {name for summary in summaries for name in _LINK.findall(summary or "")}
    if None in summaries:
        candidates |= _redirects_to(wiki, title)
    moves = {name: logged(wiki, name).moves for name in sorted(filter(str.strip, candidates - {title}))}
    names = [title]
    for name in names:  # it grows as the chain is followed back
        names += [old for old, targets in moves.items() if name in targets and old not in names]
    return names[1:]


def _redirects_to(wiki: Wiki, title: str) -> set[str]:
    replies = wiki.query(titles=title, prop="redirects", rdlimit="max")
    return {one["title"] for reply in replies for page in reply.get("pages", ()) for one in page.get("redirects", ())}


def titles_now(wiki: Wiki, revisions: Iterable[int]) -> dict[int, str]:
    """The present title of each revision's page, unless it has been deleted."""
    return {
        revision["revid"]: page["title"]
        for batch in batches(dict.fromkeys(revisions), wiki.batch_size)
        for reply in wiki.query(revids=batch, prop="revisions", rvprop="ids")
        for page in reply.get("pages", ())
        for revision in page.get("revisions", ())
    }
