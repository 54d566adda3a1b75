"""The two passes of a run: assess many stubs in batches, then edit for those of highest priority."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from stubwise.post.cases import CaseBuilder
from stubwise.post.editor import Editor, Plan
from stubwise.post.format import render
from stubwise.post.format.kinds import Item, without
from stubwise.post.format.readback import block_value
from stubwise.post.format.summaries import summary
from stubwise.post.format.talk import with_section, without_section
from stubwise.post.format.wording import Wording
from stubwise.post.history import PostHistory
from stubwise.post.jobs.selection import Selection
from stubwise.post.jobs.work_queue import QueueEntry, WorkQueue
from stubwise.post.policy import shortlist
from stubwise.post.policy.decisions import Action, Case, Skip, TalkPage, decide
from stubwise.progress import Progress
from stubwise.settings import Settings
from stubwise.wiki.editing import Edit
from stubwise.wiki.reading import CurrentPage, batches

UPKEEP_PRIORITY = 1000.0  # a priority that no stub reaches: the bot mends its old posts before it makes new ones
READ_AHEAD = 50  # stubs: those of a default run
WEEK = 7 * 24 * 3600  # seconds

SETTLED_FOR = {
    **dict.fromkeys((Skip.POST_TOUCHED, Skip.POST_GONE, Skip.TALK_DELETED, Skip.NOTHING_NEW), WEEK),
    **dict.fromkeys((Skip.TALK_UNCLOSED, Skip.WOULD_CHANGE, Skip.OTHER_SELECTION, Skip.REFUSED), WEEK),
    Skip.DECLINED: 520 * WEEK,
}
"""Only a visit finds these out, at several requests a page. They hold for this long, or until the article changes."""

type Judge = Callable[[Case, Settings], Action | Skip]
type Review = Callable[[Action, Case], Collection[Item] | None]
"""Asks the operator about one edit. Returns the items to drop from it, or None if it is not to be made."""


@dataclass
class Run:
    history: PostHistory
    cases: CaseBuilder
    editor: Editor
    queue: WorkQueue
    selection: Selection
    settings: Settings
    wording: Wording
    review: Review | None = None

    def assess(self, titles: Sequence[str], judge: Judge, progress: Progress) -> None:
        """Sets each title's priority in the work queue. One request reads many pages."""
        self.queue.turn += 1
        with progress("Looking over the stubs", len(titles)) as advance:
            for batch in batches(titles, self.history.wiki.batch_size // 2):
                self._assess_batch(batch, judge)
                advance(len(batch))

    def _assess_batch(self, titles: Sequence[str], judge: Judge) -> list[Case]:
        """Returns the cases that call for an edit."""
        found = {page.state.title: (page, talk) for page, talk in self.history.read_pages(titles)}
        cases = []
        for title in titles:
            entry = self.queue.entries.setdefault(title, QueueEntry())
            entry.turn, entry.priority = self.queue.turn, 0.0
            with self.editor.one_page(title):
                outcome = self._assess(entry, *found[title], judge) if title in found else Skip.NO_ARTICLE
                if isinstance(outcome, Skip):
                    self.editor.summary.skipped[title] = outcome
                else:
                    cases.append(outcome)
        return cases

    def _assess(self, entry: QueueEntry, page: CurrentPage, talk: TalkPage, judge: Judge) -> Case | Skip:
        if judge is decide and entry.revision == page.revision.id and time.time() < entry.until:
            return Skip[entry.settled]
        entry.revision, entry.until = page.revision.id, 0.0
        case = self.cases.build(page, talk)
        verdict = judge(case, self.settings)
        if isinstance(verdict, Skip):
            return verdict
        is_upkeep = verdict in (Action.UPDATE, Action.REMOVE)
        entry.priority = UPKEEP_PRIORITY if is_upkeep else shortlist.priority(case.shortlist)
        return case

    def visit(self, titles: Sequence[str]) -> None:
        waiting = iter(self.queue.waiting(titles))
        while batch := list(islice(waiting, min(self.editor.room, READ_AHEAD))):
            for title in self._read_ahead(batch) if len(batch) > 1 else batch:
                self.editor.visit(title, partial(self._plan, title))
                entry = self.queue.entries[title]
                entry.priority = 0.0
                if (skip := self.editor.summary.skipped.get(title)) and skip in SETTLED_FOR:
                    entry.settled, entry.until = skip.name, time.time() + SETTLED_FOR[skip]

    def _read_ahead(self, titles: list[str]) -> list[str]:
        """Those that still call for an edit. The pages that their posts will name, and their past, are read at once."""
        cases = self._assess_batch(titles, decide)
        self.cases.checked(cases)
        articles = {case.article.title: case.revision for case in cases if not case.talk.post}
        talk_pages = {case.talk.title: case.talk.revision for case in cases if case.talk.revision}
        self.history.read_ahead(articles | talk_pages)
        return [case.article.title for case in cases]

    def _plan(self, title: str) -> Plan:
        if not (found := self.history.inspect(title, self.editor.shutoff)):
            return Skip.NO_ARTICLE
        page, talk = found
        if talk.bar:
            return talk.bar
        last_own = next((edit.revision for edit in reversed(self.history.post_edits.get(title, []))), None)
        if not self.selection.includes(title, talk.post or "", last_own):
            return Skip.OTHER_SELECTION
        [case] = self.cases.checked([self.cases.build(page, talk)])
        action = decide(case, self.settings)
        if isinstance(action, Skip):
            return action
        dropped = self.review(action, case) if self.review else ()
        if dropped is None:
            return Skip.DECLINED
        if self.review and self.history.inspect(title, self.editor.shutoff) != found:
            return Skip.CONFLICT  # a page changed while the operator was reading
        post = None if action is Action.REMOVE else self._post(case, dropped)
        text = with_section(talk.text, post) if post else without_section(talk.text)
        return action, Edit(talk.title, talk.revision, talk.text, text, summary(self.wording, action))

    def _post(self, case: Case, dropped: Collection[Item]) -> str:
        """It records the items that the operator dropped, so that no update brings them back."""
        old = case.talk.post or ""
        return render.section(
            shortlist.best_few(without(case.shortlist, dropped.__contains__), case.article),
            case.revision,
            self.wording,
            self.history.user,
            selection=self.selection.key or block_value(old, "selection"),
            dropped=" ".join([*block_value(old, "dropped").split(), *(item.checksum for item in dropped)]),
        )
