"""The wiki that the model under test may see: nothing after a date, and nothing of the held-out articles."""

import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from stubwise.corpus.history import date_after
from stubwise.corpus.store import Corpus
from stubwise.progress import Progress, silent

# The later edits are the answers, and the earlier ones are what the rankers learn from.
EDITS_BEFORE = 2 / 3
ARTICLES_BEFORE = 1 / 2

_SCRATCH, _LOCK = ".evaluate-", "stubwise-scratch.lock"  # the lock also marks the folder as ours


def default_date(timestamps: Mapping[str, Sequence[str]]) -> str | None:
    """The start of a month that has most edits and articles before it. None if no article was edited after that."""
    return date_after(timestamps, EDITS_BEFORE, ARTICLES_BEFORE)


def copy_past(
    corpus: Corpus, folder: Path, until: str | None, held_out: Collection[str], progress: Progress = silent
) -> Corpus:
    with progress("Copying the corpus without the answers", None):
        past = corpus.copy_to(folder, until=until, without=held_out)
    redirects = past.redirects()
    aliases = {title for title, target in redirects.items() if target in held_out}
    past.remove(aliases)
    # A crawl asks about the titles that it sees linked, so the mere list of them tells what the hidden text links.
    if asked := [target for target in past.targets() if not past.revision_ids([target.title])]:
        linked = {link.target for article in past.articles(past.titles()) for link in article.links} - aliases
        linked |= {redirects[title] for title in linked if title in redirects}
        past.forget_targets()
        past.put_targets(target for target in asked if target.title in linked)
    return past


@contextmanager
def scratch_folder(data: Path) -> Iterator[Path]:
    """A folder under `data` that is removed afterwards, as is any that a killed run left behind."""
    for lock in data.glob(f"{_SCRATCH}*/{_LOCK}"):
        with suppress(Timeout), FileLock(lock, blocking=False):
            shutil.rmtree(lock.parent, ignore_errors=True)
    with TemporaryDirectory(prefix=_SCRATCH, dir=data) as folder, FileLock(Path(folder, _LOCK)):
        yield Path(folder)
