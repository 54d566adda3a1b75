"""The histories of many pages in few requests.

The API lists the history of one page to a request, but gives any revisions by their ids. So the pages are walked back
together, from parent to parent, which is cheaper for as long as their histories are short.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from stubwise.wiki.connection import Wiki
from stubwise.wiki.reading import batches
from stubwise.wiki.records import EDIT_FIELDS, PastEdit, past_edit

PATIENCE = 0.2  # for each page that is left: how many requests the walk may waste before it gives up


def short_histories(wiki: Wiki, newest: Mapping[str, int]) -> dict[str, list[PastEdit]]:
    """Oldest first, up to these revisions, by title. A page is left out if to list its history is cheaper, or surer."""
    found = _walk(wiki, newest)
    for title, user in _contributors(wiki, list(found)):
        # After a merge of histories, an import or a partial undeletion, some edits are nobody's parent.
        if all(edit.user != user for edit in found.get(title, ())):
            found.pop(title, None)
    return found


def _walk(wiki: Wiki, newest: Mapping[str, int]) -> dict[str, list[PastEdit]]:
    waiting, walked, whole = dict(newest), defaultdict[str, list[PastEdit]](list), {}
    credit = PATIENCE * len(waiting)
    while credit >= 1:
        asked = {title: waiting.pop(title) for title in list(islice(waiting, wiki.batch_size))}
        for edit in _edits(wiki, asked.values()):
            if asked.get(edit.title) != edit.revision or edit in walked[edit.title]:
                continue  # the parents lead to another page, or round in a circle
            walked[edit.title].append(edit)
            if edit.parent:
                waiting[edit.title] = edit.parent
            else:
                whole[edit.title] = walked[edit.title][::-1]
                credit += 1
        credit = min(credit - 1, PATIENCE * len(waiting))
    return whole


def _edits(wiki: Wiki, revisions: Collection[int]) -> Iterator[PastEdit]:
    for reply in wiki.query(revids=list(revisions), prop="revisions", rvprop=EDIT_FIELDS):
        for page in reply.get("pages", ()):
            yield from (past_edit(page["title"], entry) for entry in page.get("revisions", ()))


def _contributors(wiki: Wiki, titles: list[str]) -> Iterator[tuple[str, str]]:
    """Each page's title, with each account that has edited it."""
    for batch in batches(titles, wiki.batch_size):
        for reply in wiki.query(titles=batch, prop="contributors", pclimit="max"):
            for page in reply.get("pages", ()):
                yield from ((page["title"], user["name"]) for user in page.get("contributors", ()))
