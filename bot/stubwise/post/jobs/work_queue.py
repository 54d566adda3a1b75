"""The work queue that scheduled runs share. Losing its file costs only time: the wiki records what was posted."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from stubwise.files import set_aside, write_whole
from stubwise.post.policy.decisions import Skip

log = logging.getLogger(__name__)

FILE = "agenda.json"
FORMAT = 1
PRIORITY_LASTS = 10  # runs, after which a new model or new settings may have moved it


class QueueEntry(msgspec.Struct, array_like=True):
    turn: int = 0  # the run that last looked at the article; 0 for never
    revision: int = 0  # the article's, at that time
    priority: float = 0.0  # above zero while it waits for an edit
    settled: str = ""  # why it needs no visit until the article changes...
    until: float = 0.0  # ...or this Unix time has come


class WorkQueue(msgspec.Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    turn: int = 0
    entries: dict[str, QueueEntry] = {}

    def due(self, titles: Iterable[str], count: int) -> list[str]:
        """The `count` titles that were assessed longest ago, or never."""
        never = QueueEntry()
        return sorted(titles, key=lambda title: self.entries.get(title, never).turn)[:count]

    def unranked(self, titles: Iterable[str], revisions: Mapping[str, int]) -> list[str]:
        """Leaves out the titles that wait for an edit with a recent priority, for the revision that they still have."""
        ranked = {
            title
            for title, entry in self.entries.items()
            if entry.priority > 0 and entry.revision == revisions.get(title) and self.turn - entry.turn < PRIORITY_LASTS
        }
        return [title for title in titles if title not in ranked]

    def waiting(self, titles: Iterable[str]) -> list[str]:
        """The titles that wait for an edit, highest priority first."""
        found = [title for title in titles if title in self.entries and self.entries[title].priority > 0]
        return sorted(found, key=lambda title: (-self.entries[title].priority, title))

    def save(self, data: Path) -> None:
        if (data / FILE).exists() and _read(data / FILE) is None:
            set_aside(data / FILE)
        write_whole(data / FILE, msgspec.json.encode(self))


def load_queue(data: Path) -> WorkQueue:
    path = data / FILE
    queue = _read(path) if path.exists() else WorkQueue()
    if queue is None:
        log.warning("%s is damaged or from another release, so the stubs are looked at afresh.", path)
        return WorkQueue()
    unknown = [title for title, entry in queue.entries.items() if entry.until and entry.settled not in Skip.__members__]
    if unknown:
        log.warning("%s has an unknown value for %d of its stubs, so those are looked at afresh.", path, len(unknown))
    for title in unknown:
        del queue.entries[title]
    return queue


def _read(path: Path) -> WorkQueue | None:
    """None unless the file is a queue of this format. Another program's JSON has other keys."""
    try:
        queue = msgspec.json.decode(path.read_bytes(), type=WorkQueue)
    except msgspec.DecodeError, UnicodeDecodeError:
        return None
    return queue if queue.format == FORMAT else None
