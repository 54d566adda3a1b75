"""Saves every edit of the bot, and enforces the edit limit, the delay and the shut-off page."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stubwise.post.policy.decisions import Action, Skip
from stubwise.post.policy.rendering import keeps_other_text, shows_post
from stubwise.post.shutoff import Shutoff
from stubwise.post.summary import Summary
from stubwise.settings import Settings
from stubwise.wiki.connection import LoginFailed, Wiki, WikiUnavailable
from stubwise.wiki.editing import Edit, EditConflict, EditRefused, EditsBarred, find_saved, save
from stubwise.wiki.parsing import parse_text
from stubwise.wikitext.parser import UnreadablePage

log = logging.getLogger(__name__)

TRIES = 3  # for a page that others edit at the same moment
REFUSALS = 5  # in a row: then a filter is aimed at the bot, not at a page
SAVE_GRACE = 10  # seconds for which an interrupted save is looked for; systemd waits 90 after SIGTERM, Kubernetes 30

type Plan = tuple[Action, Edit] | Skip
type Show = Callable[[Action, Edit, str], None]
"""Is told of each edit, with the page's new HTML if it is a dry run."""


class Quit(Exception):
    """The operator has ended the run."""


class Editor:
    """In a dry run it only shows the edits."""

    def __init__(self, wiki: Wiki, shutoff: Shutoff, settings: Settings, summary: Summary, show: Show) -> None:
        self._wiki, self._settings, self.summary, self._show = wiki, settings, summary, show
        self.shutoff = shutoff
        self._next_edit = 0.0
        self._refusals = 0
        self._harmless = set[str]()  # texts of talk pages under which a first post has been seen to show

    @property
    def room(self) -> int:
        """How many more edits the run may make."""
        return max(self._settings.max_edits - len(self.summary.edits), 0)

    def visit(self, title: str, plan: Callable[[], Plan]) -> None:
        """`plan` reads the wiki afresh and decides. It is called after the delay, and again after a conflict."""
        with self.one_page(title):
            for _ in range(TRIES):
                time.sleep(max(0.0, self._next_edit - time.monotonic()))
                self.shutoff.reading = None
                planned = plan()
                skip = planned if isinstance(planned, Skip) else self._write(*planned)
                if skip is not Skip.CONFLICT:
                    break
            if skip:
                self.summary.skipped[title] = skip

    @contextmanager
    def one_page(self, title: str) -> Iterator[None]:
        """Whatever goes wrong with one page, the run goes on."""
        try:
            yield
        except WikiUnavailable, LoginFailed, EditsBarred, OSError, Quit:
            raise
        except UnreadablePage:
            self.summary.skipped[title] = Skip.UNREADABLE
        except Exception as error:
            self.summary.failed[title] = " ".join(f"{type(error).__name__}: {error}".split())

    def _write(self, action: Action, edit: Edit) -> Skip | None:
        if isinstance(html := self._rendered(action, edit), Skip):
            return html
        try:
            if not self.summary.dry_run and (skip := self._save(edit)):
                return skip
            self.summary.edits.append((action, edit))
        except KeyboardInterrupt:
            if (action, edit) not in self.summary.edits and not self.summary.dry_run and self._went_through(edit):
                self.summary.edits.append((action, edit))
                self._show(action, edit, html)
            raise
        self._show(action, edit, html)
        return None

    def _rendered(self, action: Action, edit: Edit) -> str | Skip:
        """The page's new HTML, or why the wiki's parser rules the edit out."""
        if action is Action.POST and edit.old_text in self._harmless and not self.summary.dry_run:
            return ""  # the talk pages of one subject are often empty, or have the very same banners
        parsed = parse_text(self._wiki, edit.title, edit.new_text)
        if not keeps_other_text(edit.old_text, edit.new_text, parsed.saved_text):
            return Skip.WOULD_CHANGE
        if action in (Action.POST, Action.UPDATE) and not shows_post(edit.new_text, parsed.html):
            return Skip.TALK_UNCLOSED
        if action is Action.POST:
            self._harmless |= {"", edit.old_text}
        return parsed.html

    def _save(self, edit: Edit) -> Skip | None:
        self.shutoff.check()
        try:
            save(self._wiki, edit)
        except EditConflict:
            return Skip.CONFLICT
        except EditRefused as refusal:
            log.warning("%s", refusal)
            self._refusals += 1
            if self._refusals >= REFUSALS:
                raise EditsBarred(f"The wiki refused {REFUSALS} edits in a row ({refusal.code}).") from refusal
            return Skip.REFUSED
        finally:
            self._next_edit = time.monotonic() + self._settings.edit_delay
        self._refusals = 0
        return None

    def _went_through(self, edit: Edit) -> bool:
        """The wiki finishes a save even after its sender has hung up."""
        log.warning("Interrupted. Looking whether the edit of %s was saved.", edit.title)
        for _ in range(SAVE_GRACE):
            if find_saved(self._wiki, edit):
                return True
            time.sleep(1)
        return False
