"""`--to PAGE`: in place of posts, one page that lists the stubs, who has claimed them, and which are done."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from stubwise.errors import StubwiseError
from stubwise.post.editor import Plan
from stubwise.post.format import table
from stubwise.post.format.rows import Row, done_row, open_row
from stubwise.post.format.summaries import summary, unretracted
from stubwise.post.growth import growth_since, prose_length
from stubwise.post.history import ARTICLE, TALK, USER, PostHistory, article_of
from stubwise.post.jobs.stubs import Run
from stubwise.post.policy.decisions import Action, Case, Skip, decide_listing
from stubwise.wiki import records
from stubwise.wiki.editing import Edit, page_text
from stubwise.wiki.reading import TEXTS_PER_REQUEST
from stubwise.wiki.records import PastEdit
from stubwise.wiki.renames import titles_now
from stubwise.wiki.revisions import revision_texts
from stubwise.wikitext.pasted import read_title

ROWS = 200  # about 200 kB of wikitext: a tenth of MediaWiki's usual limit, and still quick to open


@dataclass
class Listing:
    """What a run found out about the articles, by their present titles."""

    renamed: dict[str, str]  # from the titles on the page
    rows: dict[str, Row] = field(default_factory=dict)  # for each that is still a stub
    wanted: set[str] = field(default_factory=set)  # of those, the ones to list even if nobody has claimed them
    done: dict[str, Row] = field(default_factory=dict)
    gone: set[str] = field(default_factory=set)  # deleted, merged or opted out


def overview_title(history: PostHistory, wanted: str, shutoff_pages: Collection[str]) -> str:
    """As the wiki spells it. Raises StubwiseError unless the bot may keep its overview there."""
    standing = next(iter(records.standings(history.wiki, [read_title(wanted, history.dialect)]).values()), None)
    if not standing or standing.namespace in (ARTICLE, TALK) or standing.title in shutoff_pages:
        raise StubwiseError("--to cannot be an article, an article's talk page or a shut-off page.")
    if standing.is_redirect or not standing.is_wikitext:
        raise StubwiseError(f"{standing.title} is a redirect or is not wikitext. Give --to another page.")
    if not _is_welcome(history, standing.title, page_text(history.wiki, standing.title).text):
        raise StubwiseError(
            f"--to must be in the bot's own user space, like User:{history.user or 'Name'}/Stubs, "
            f"or be a page that holds {table.INVITATION}. {standing.title} does not."
        )
    return standing.title


def _is_welcome(history: PostHistory, title: str, text: str) -> bool:
    owner, _, subpage = article_of(title).partition("/")
    is_own = history.dialect.namespace(title.partition(":")[0]) == USER and history.user in (owner, None)
    return bool(is_own and subpage) or table.is_invited(text)


def keep_overview(work: Run, title: str, stubs: Sequence[str], *, only_these: bool) -> None:
    """With `only_these`, the rows of other articles stay."""
    if work.editor.room:
        listing = _list(work, table.rows(page_text(work.history.wiki, title).text), stubs, only_these)
        work.editor.visit(title, partial(_plan, work, title, listing))


def _list(work: Run, old_rows: list[Row], stubs: Sequence[str], only_these: bool) -> Listing:
    history, first_listed = work.history, {row.title: row.since for row in old_rows if row.title and row.since}
    now = titles_now(history.wiki, first_listed.values())
    listing = Listing({title: now.get(revision, title) for title, revision in first_listed.items()})
    since = {listing.renamed[title]: revision for title, revision in first_listed.items()}
    best = work.queue.waiting(stubs)[:ROWS]
    titles = list(dict.fromkeys([*best, *(title for title in since if title in stubs or not only_these)]))
    pages = [(page, talk) for page, talk in history.read_pages(titles) if not page.state.is_redirect]
    listing.gone = set(titles) - {page.state.title for page, _ in pages}
    history.read_ahead({page.state.title: page.revision.id for page, _ in pages if page.state.title not in since})
    cases = []
    for page, talk in pages:
        with work.editor.one_page(title := page.state.title):
            cases.append(work.cases.build(page, talk, history.items_as_left(title, talk), since.get(title)))
    for case in work.cases.checked(cases):
        with work.editor.one_page(title := case.article.title):
            _enter(work, listing, case, since.get(title))
    listing.wanted &= set(best)
    return listing


def _enter(work: Run, listing: Listing, case: Case, since: int | None) -> None:
    title, history = case.article.title, work.history
    verdict = decide_listing(case, work.settings)
    is_new = since is None or title not in listing.renamed
    is_entering = is_new and verdict is Action.OVERVIEW
    if is_entering and history.any_opts_out(history.former_talk_titles(title, case.revision)):
        verdict = Skip.OPTED_OUT
    if verdict is Skip.OPTED_OUT or work.cases.is_disambiguation(case.article):
        listing.gone.add(title)
    elif case.is_stub:
        listing.rows[title] = open_row(case.shortlist, case.revision, work.wording, since)
    elif since and (row := _done_row(work, title, since)):
        listing.done[title] = row
    if not isinstance(verdict, Skip):
        listing.wanted.add(title)
    else:
        work.editor.summary.skipped[title] = verdict
        if entry := work.queue.entries.get(title):
            entry.priority = 0.0


def _done_row(work: Run, title: str, since: int) -> Row | None:
    """None if the tag went with most of the prose, as when a vandal blanks the page. The old row then stays."""
    growth = growth_since(work.history.wiki, work.history.dialect, title, since)
    if not growth or prose_length(growth.after) < prose_length(growth.before) / 2:
        return None
    return done_row(title, growth.editors, max(growth.prose, 0), max(growth.references, 0), work.wording)


def _plan(work: Run, title: str, listing: Listing) -> Plan:
    history = work.history
    page, own = page_text(history.wiki, title), history.own_edits_of(title)
    if history.optout.bars(page.text) or not _is_welcome(history, title, page.text):
        return Skip.OPTED_OUT
    if unretracted(own) and not table.has_table(page.text):
        return Skip.POST_GONE
    left_out = removed_rows(history, own, page.text)
    open_rows, done = merged(listing, page.text, left_out)
    text = table.with_rows(page.text, open_rows, done, left_out, work.wording, page.revision)
    if text == page.text or not (open_rows or table.has_table(page.text)):
        return Skip.NOTHING_NEW
    return Action.OVERVIEW, Edit(title, page.revision, page.text, text, summary(work.wording, Action.OVERVIEW))


def merged(listing: Listing, page: str, left_out: Collection[str]) -> tuple[list[Row], list[Row]]:
    """The open rows and the finished ones. A claim follows its article, and a row that a person edited is theirs."""
    open_rows, finished, seen = [], [], set(left_out)
    for old in table.rows(page):
        title = listing.renamed.get(old.title or "", old.title or "")
        seen.add(title)
        if title in listing.done:
            finished.append(listing.done[title].with_claim(old.claim))
        elif old.is_edited or not (title in listing.rows or title in listing.gone):
            open_rows.append(old)
        elif title in listing.wanted or (old.claim and title in listing.rows):
            open_rows.append(listing.rows[title].with_claim(old.claim))
    earlier, new = table.done_rows(page), listing.wanted - seen
    claims = {row.title: row.claim for row in earlier}  # an article is a stub again if its expansion is reverted
    open_rows += [listing.rows[title].with_claim(claims.get(title, "")) for title in new]
    return open_rows, [*finished, *(row for row in earlier if row.title not in new)]


def removed_rows(history: PostHistory, own: list[PastEdit], page: str) -> set[str]:
    """The articles whose rows people have deleted. Rows that went because an edit of the bot was reverted are not."""
    if (base := table.base_revision(page)) is not None:
        candidates = [edit.revision for edit in own if edit.revision > base][:1]
    else:
        candidates = [edit.revision for edit in own[-TEXTS_PER_REQUEST:]]
    revisions = sorted(revision_texts(history.wiki, candidates), key=lambda revision: -revision.id)
    texts = [revision.text for revision in revisions if table.base_revision(revision.text) == base]
    reverted_to = (text for text in texts if table.rows(text) == table.rows(page))
    return table.removed(page, next(reverted_to, texts[0] if texts else ""))
