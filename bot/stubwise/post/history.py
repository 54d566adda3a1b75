"""What the bot has posted, and what became of it. The wiki's own histories are the only record."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from stubwise.post.format import summaries
from stubwise.post.format.kinds import Item
from stubwise.post.format.readback import MARKER, items_in, parse_html
from stubwise.post.format.talk import own_section
from stubwise.post.policy.decisions import Skip, TalkPage
from stubwise.post.policy.optout import BOTS, NOBOTS, OptOut
from stubwise.post.shutoff import Shutoff
from stubwise.wiki import records
from stubwise.wiki.connection import Wiki
from stubwise.wiki.histories import short_histories
from stubwise.wiki.parsing import parse_text
from stubwise.wiki.reading import CurrentPage, batches, current_pages
from stubwise.wiki.records import Logged, PastEdit, Snapshot
from stubwise.wiki.renames import former_titles
from stubwise.wiki.revisions import revision_texts
from stubwise.wiki.siteinfo import dialect_of

ARTICLE, TALK, USER = 0, 1, 2


class PostHistory:
    """`user` is the bot's account. A dry run may not know it, and then takes any Stubwise edit for its own.

    A page gets one post, ever, unless the bot removed that post itself, in an edit for which `may_return` holds.
    """

    def __init__(self, wiki: Wiki, user: str | None, may_return: Callable[[PastEdit], bool] = lambda _: False) -> None:
        self.wiki, self.user, self._may_return = wiki, user, may_return
        self.dialect = dialect_of(wiki)
        self._registered = records.registration(wiki, user) if user else ""
        self._read_ahead: dict[str, list[PastEdit]] = {}

    @cached_property
    def post_edits(self) -> dict[str, list[PastEdit]]:
        """The account's edits of talk pages, oldest first, by the article's title. Read once, before any edit."""
        return {article_of(title): edits for title, edits in self._own_edits([TALK]).items()}

    @cached_property
    def overview_edits(self) -> dict[str, list[PastEdit]]:
        """As `post_edits`, by the title of each overview."""
        return self._own_edits([one["id"] for one in self.wiki.siteinfo["namespaces"].values() if one["id"] > TALK])

    def read_ahead(self, revisions: Mapping[str, int]) -> None:
        """Reads the histories of these pages together. Each serves only while its page stays at that revision."""
        with self.wiki.optional("reading many histories at once"):
            self._read_ahead = short_histories(self.wiki, revisions)

    def own_edits_of(self, title: str, newest: int | None = None) -> list[PastEdit]:
        """A page's edits by any account that runs Stubwise, since two bots must not post on one page."""
        return list(filter(self.is_by_stubwise, self._edits_of(title, newest)))

    def is_by_stubwise(self, edit: PastEdit) -> bool:
        if edit.summary is None:
            return edit.user in (self.user, None)
        return edit.summary.startswith(summaries.MARK)

    @cached_property
    def optout(self) -> OptOut:
        return OptOut(self.user, self.dialect, frozenset(records.template_names(self.wiki, [BOTS, NOBOTS])))

    def talk_title(self, article: str) -> str:
        return f"{self.wiki.siteinfo['namespaces'][str(TALK)]['name']}:{article}"

    def read_pages(self, titles: Sequence[str]) -> list[tuple[CurrentPage, TalkPage]]:
        """The articles among these titles, with their talk pages. It makes only the checks that cost no request."""
        found = current_pages(self.wiki, [*titles, *map(self.talk_title, titles)], self.wiki.batch_size)
        pages = {page.state.title: page for page in found}
        return [self._with_talk(pages[title], pages) for title in titles if _is_article_page(pages.get(title))]

    def inspect(self, title: str, shutoff: Shutoff) -> tuple[CurrentPage, TalkPage] | None:
        """One article and its talk page, after every check that can forbid an edit.

        The shut-off pages come with the same request. Each history that was not read ahead takes one more.
        """
        talk_title = self.talk_title(title)
        snapshot = records.snapshot(self.wiki, [title, talk_title, *shutoff.titles], NOBOTS, logs_of=talk_title)
        shutoff.take_from(snapshot)
        if not _is_article_page(snapshot.pages.get(title)):
            return None
        page, talk = self._with_talk(snapshot.pages[title], snapshot.pages)
        return page, replace(talk, bar=talk.bar or self._barred_by_records(page, talk, snapshot))

    def sections(self, revisions: Iterable[int]) -> dict[int, str | None]:
        """The bot's section in each of these revisions that can be read."""
        return {revision.id: own_section(revision.text) for revision in revision_texts(self.wiki, revisions)}

    def items_as_left(self, title: str, talk: TalkPage) -> list[Item]:
        """The post as editors left it, even if it has been archived since."""
        text = talk.text
        if MARKER not in text and title in self.post_edits:
            first = self.post_edits[title][0].revision
            later = [edit.revision for edit in records.edits_of_page(self.wiki, talk.title) if edit.revision >= first]
            posts = {one.id: one.text for one in revision_texts(self.wiki, later) if MARKER in one.text}
            text = posts[max(posts)] if posts else ""
        if MARKER not in text:
            return []
        # The section alone, so that an unclosed <s> further up is not taken for a rejection.
        return items_in(parse_html(parse_text(self.wiki, talk.title, own_section(text) or text).html))

    def former_talk_titles(self, title: str, newest: int) -> list[str]:
        """An article can be renamed without its talk page."""
        return [self.talk_title(name) for name in former_titles(self.wiki, title, self._edits_of(title, newest))]

    def any_opts_out(self, titles: Sequence[str]) -> bool:
        return any(
            self.optout.bars(page.revision.text) or self._includes_nobots(page.state.title)
            for page in current_pages(self.wiki, titles)
        )

    def _edits_of(self, title: str, newest: int | None) -> list[PastEdit]:
        known = self._read_ahead.get(title)
        return known if known and known[-1].revision == newest else records.edits_of_page(self.wiki, title)

    def _includes_nobots(self, title: str) -> bool:
        return any(standing.uses_template for standing in records.standings(self.wiki, [title], NOBOTS).values())

    def _own_edits(self, namespaces: list[int]) -> dict[str, list[PastEdit]]:
        found = defaultdict(list)
        for batch in batches(namespaces, self.wiki.batch_size):
            for edit in records.edits_of_user(self.wiki, self.user, batch) if self.user else ():
                if self.is_by_stubwise(edit):
                    found[edit.title].append(edit)
        return dict(found)

    def _with_talk(self, page: CurrentPage, pages: Mapping[str, CurrentPage]) -> tuple[CurrentPage, TalkPage]:
        talk, is_redirect = TalkPage(self.talk_title(page.state.title)), False
        if current := pages.get(talk.title):
            talk = TalkPage(talk.title, current.revision.id, current.revision.text)
            is_redirect = current.state.is_redirect
        return page, replace(talk, bar=self._barred_by_text(page, talk, is_redirect))

    def _barred_by_text(self, page: CurrentPage, talk: TalkPage, is_redirect: bool) -> Skip | None:
        if self.optout.bars(page.revision.text) or self.optout.bars(talk.text):
            return Skip.OPTED_OUT
        if is_redirect:
            return Skip.TALK_REDIRECT
        if MARKER in talk.text:
            return None if talk.post else Skip.POST_TOUCHED
        own = self.post_edits.get(page.state.title)
        return Skip.POST_GONE if own and not self._may_return(own[-1]) else None

    def _barred_by_records(self, page: CurrentPage, talk: TalkPage, snapshot: Snapshot) -> Skip | None:
        standing = snapshot.standings.get(talk.title)
        if snapshot.standings[page.state.title].uses_template or (standing and standing.uses_template):
            return Skip.OPTED_OUT
        if not standing or not standing.is_wikitext:
            return Skip.TALK_NOT_WIKITEXT
        if standing.is_protected:
            return Skip.TALK_PROTECTED
        if talk.post:
            own = self.own_edits_of(talk.title, talk.revision)
            return None if self._is_as_left(talk.post, own) else Skip.POST_TOUCHED
        return self._barred_by_past(page, talk, snapshot)

    def _barred_by_past(self, page: CurrentPage, talk: TalkPage, snapshot: Snapshot) -> Skip | None:
        """Whether any page that has held this article's discussion forbids a first post."""
        former = self.former_talk_titles(page.state.title, page.revision.id) if page.has_history else []
        if self.any_opts_out(former):
            return Skip.OPTED_OUT
        logs = self._logs_through_moves({talk.title: snapshot.logged}, [*former, *snapshot.logged.moves])
        current = snapshot.pages.get(talk.title)
        for title in logs:
            if title == talk.title and not (current and current.has_history):
                continue
            own = self.own_edits_of(title, talk.revision)
            if own and not (self._may_return(own[-1]) and self._is_as_left(None, own)):
                return Skip.POST_GONE
        # A deleted page's history cannot be read, so nobody can tell whether the bot had posted there.
        deletions = (when for log in logs.values() for when in log.deletions)
        return Skip.TALK_DELETED if any(when >= self._registered for when in deletions) else None

    def _logs_through_moves(self, logs: dict[str, Logged], titles: list[str]) -> dict[str, Logged]:
        """Adds the logs of these pages, and of every page that one of them was moved to."""
        while titles:
            if (title := titles.pop()) not in logs:
                logs[title] = records.logged(self.wiki, title)
                titles += logs[title].moves
        return logs

    def _is_as_left(self, post: str | None, own: list[PastEdit]) -> bool:
        """Whether nobody but this account has ever changed the bot's section, which is now `post`."""
        if not own or (self.user and any(edit.user != self.user for edit in own)):
            return False
        sections = self.sections([*(edit.revision for edit in own), *(edit.parent for edit in own[1:])])
        # MediaWiki may have merged somebody's simultaneous edit into one of ours: then its parent shows it.
        unbroken = all(sections.get(after.parent) == sections.get(before.revision) for before, after in pairwise(own))
        return unbroken and own[-1].revision in sections and sections[own[-1].revision] == post


def _is_article_page(page: CurrentPage | None) -> bool:
    return page is not None and page.state.namespace == ARTICLE


def article_of(talk_title: str) -> str:
    return talk_title.partition(":")[2]
