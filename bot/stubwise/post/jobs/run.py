"""The main job: crawl, train if need be, suggest, edit."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stubwise.corpus.repair import with_repair
from stubwise.corpus.store import Corpus
from stubwise.errors import StubwiseError
from stubwise.harvest.crawl import crawl
from stubwise.post.cases import CaseBuilder, with_live_never_link
from stubwise.post.editor import Editor
from stubwise.post.format.kinds import KINDS
from stubwise.post.format.rows import column_key
from stubwise.post.format.wording import Wording
from stubwise.post.history import PostHistory
from stubwise.post.jobs.overview import keep_overview, overview_title
from stubwise.post.jobs.selection import Selection
from stubwise.post.jobs.stubs import Review, Run
from stubwise.post.jobs.work_queue import WorkQueue, load_queue
from stubwise.post.language import FOR_OVERVIEW, FOR_POSTS, load_wording
from stubwise.post.policy.decisions import Skip, decide, decide_listing
from stubwise.progress import Progress
from stubwise.recommend.loading import fresh_recommender
from stubwise.recommend.recommender import Recommender
from stubwise.selection.choice import Choice, read_article
from stubwise.selection.on_wiki import titles_on_wiki
from stubwise.settings import Settings
from stubwise.wiki.reading import look_up_pages

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunOptions:
    """What the command line adds to the settings."""

    choice: Choice  # if it has titles, only those are edited for, and the work queue is left as it is
    jobs: int | None = None  # processes for training
    review: Review | None = None


def run(
    history: PostHistory, editor: Editor, data: Path, settings: Settings, options: RunOptions, progress: Progress
) -> None:
    wiki, dry_run = history.wiki, editor.summary.dry_run
    wording = load_wording(wiki, data, settings, FOR_OVERVIEW if settings.to else FOR_POSTS, post=not dry_run)
    settings = with_live_never_link(wiki, settings)
    overview = overview_title(history, settings.to, editor.shutoff.titles) if settings.to else None
    choice = replace(options.choice, titles=()).normalised(history.dialect)
    chosen = _chosen(history, editor, options.choice.titles)
    if options.choice.titles and not chosen:
        return
    members = [] if chosen else titles_on_wiki(wiki, replace(choice, categories=()), settings.depth)

    def prepare() -> tuple[dict[str, int], Recommender | None]:
        with Corpus(data, create=True) as corpus:
            listed = crawl(
                wiki, corpus, settings, progress, categories=choice.categories, titles=chosen, members=members
            ).stubs
            has_work = listed or history.post_edits or (overview and len(corpus))
            recommender = fresh_recommender(corpus, settings, progress, options.jobs) if has_work else None
            return dict.fromkeys(listed, 0) | corpus.revision_ids(listed), recommender

    listed, recommender = with_repair(data, prepare, progress)
    if recommender is None:
        return
    cases = CaseBuilder(wiki, recommender, settings, _shown_kinds(settings, wording))
    selection = Selection(wiki, choice, settings.depth, frozenset(listed))
    queue = WorkQueue() if chosen else load_queue(data)
    work = Run(history, cases, editor, queue, selection, settings, wording, options.review)
    # A dry run leaves no trace in the queue, so the run that follows makes the edits that it showed.
    _work_through(work, chosen, listed, overview, None if chosen or dry_run else data, progress)


def _work_through(
    work: Run,
    chosen: list[str],
    listed: dict[str, int],
    overview: str | None,
    queue_folder: Path | None,
    progress: Progress,
) -> None:
    """`listed` has the selection's stubs, each with the revision that the crawl holds."""
    queue, budget = work.queue, work.settings.budget
    posted = {} if chosen or overview else work.history.post_edits
    posts, stubs = sorted(posted), chosen or [title for title in listed if title not in posted]
    everything = [*posts, *stubs]
    try:
        unranked = stubs if overview else queue.unranked(stubs, listed)
        due = chosen or [*queue.due(posts, budget), *queue.due(unranked, budget)]
        work.assess(due, decide_listing if overview else decide, progress)
        if queue_folder:
            queue.save(queue_folder)
        if overview:
            keep_overview(work, overview, stubs, only_these=bool(chosen))
        else:
            work.visit(everything)
    finally:
        unseen = sum(title not in queue.entries for title in everything)
        work.editor.summary.waiting = unseen + (0 if overview else len(queue.waiting(everything)))
        if queue_folder:
            queue.save(queue_folder)


def _shown_kinds(settings: Settings, wording: Wording) -> list[str]:
    """Those that were asked for, and that have a label in the wiki's language."""
    asked = (kind for kind in KINDS.values() if kind.key in settings.only or not settings.only)
    return [kind.key for kind in asked if wording.has(column_key(kind) if settings.to else kind.label)]


def _chosen(history: PostHistory, editor: Editor, titles: Sequence[str]) -> list[str]:
    """The articles that pasted titles lead to. Any other title is skipped, so that it does not stop the rest."""
    readable, found = [], []
    for title in titles:
        try:
            readable.append(read_article(title, history.dialect))
        except StubwiseError as error:
            log.warning("%s", error)
            editor.summary.skipped[title] = Skip.NO_ARTICLE
    for target, state in look_up_pages(history.wiki, readable):
        if state and state.is_article:
            found.append(state.title)
        else:
            editor.summary.skipped[target.title] = Skip.NO_ARTICLE
    return list(dict.fromkeys(found))
