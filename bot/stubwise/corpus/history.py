"""Choosing which revisions to store, the unreverted ones thinned to about one a month, and dates to wind back to."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Protocol

MAX_KEPT = 30  # past revisions: every year's end of the oldest wikis, with room for recent quarters
REVERT_RADIUS = 15  # how many edits one revert may undo; the figure that Wikimedia's own statistics use
RESTORED = 0.7  # two sizes this close, either side of a wild one, are taken for damage and its repair
WILD = 3  # a page this many times smaller or larger than before and after was blanked or flooded
REPAIRED_WITHIN = timedelta(days=60)  # what stood longer was meant, as language links were until Wikidata took them


class RevisionInfo(Protocol):
    """A revision, whether or not its text is at hand."""

    @property
    def id(self) -> int: ...
    @property
    def timestamp(self) -> str: ...
    @property
    def size(self) -> int: ...
    @property
    def fingerprint(self) -> Hashable:
        """Equal for revisions with the same text."""


def age(edit: RevisionInfo) -> tuple[str, int]:
    """Sorts oldest first. Ids alone would not: an imported revision is old and has a new id."""
    return edit.timestamp, edit.id


def worth_keeping[E: RevisionInfo](edits: Iterable[E]) -> list[E]:
    """The revisions to store, oldest first and the current one last, from a stream that runs either way in time."""
    return thinned(_unreverted(edits))


def thinned[E: RevisionInfo](edits: Iterable[E]) -> list[E]:
    """The first revision and the last of each month; past MAX_KEPT, months give way to quarters, then to years."""
    first: E | None = None
    months: dict[str, E] = {}
    for edit in edits:
        first = min(first or edit, edit, key=age)
        months[edit.timestamp[:7]] = max(edit, months.get(edit.timestamp[:7], edit), key=age)
        if len(months) > MAX_KEPT:
            del months[_first_to_drop(sorted(months))]
    kept = sorted(months.values(), key=age)
    return kept if first is None or age(first) == age(kept[0]) else [first, *kept]


def date_after(timestamps: Mapping[str, Sequence[str]], edits_before: float, articles_before: float) -> str | None:
    """The start of a month with about these shares before it. None if no article was edited after that."""
    edits = sorted(stamp for stamps in timestamps.values() for stamp in stamps[1:])
    if not edits:
        return None
    births = sorted(stamps[0] for stamps in timestamps.values())
    date = _month(edits[int(edits_before * len(edits))])
    born = births[int(articles_before * len(births))]
    if date < born:
        date = _month(born, later=1)
    return date if date < edits[-1] else None


def _month(timestamp: str, later: int = 0) -> str:
    """The corpus keeps each month's last revision, so this is a moment of which it knows every page's text."""
    year, month = divmod(int(timestamp[:4]) * 12 + int(timestamp[5:7]) - 1 + later, 12)
    return f"{year:04}-{month + 1:02}-01T00:00:00Z"


def _first_to_drop(months: list[str]) -> str:
    def worth(month: str, following: str) -> tuple[bool, bool]:
        return month[:4] != following[:4], _quarter(month) != _quarter(following)

    return min(pairwise(months), key=lambda pair: worth(*pair))[0]


def _quarter(month: str) -> tuple[str, int]:
    return month[:4], (int(month[5:]) - 1) // 3


def _unreverted[E: RevisionInfo](edits: Iterable[E]) -> Iterator[E]:
    """Leaves out what was reverted, blanked, or damaged and repaired. The newest revision stays whatever it is."""
    window: deque[tuple[E, int]] = deque()
    newest: E | None = None
    for edit in edits:
        newest = max(edit, newest or edit, key=age)
        if size := edit.size:
            for _ in range(_undone(window, edit, size)):
                window.pop()
            window.append((edit, size))
            if len(window) > REVERT_RADIUS + 1:
                yield window.popleft()[0]
    yield from (edit for edit, _ in window)
    if newest:
        yield newest


def _undone[E: RevisionInfo](window: deque[tuple[E, int]], edit: E, size: int) -> int:
    """How many of the latest edits this one takes back."""
    repaired, all_wild, damaged = 0, True, edit.timestamp
    for between, (earlier, earlier_size) in enumerate(reversed(window)):
        if earlier_size == size and earlier.fingerprint == edit.fingerprint:
            return between
        likeness = min(size, earlier_size) / max(size, earlier_size)
        if between and all_wild and likeness >= RESTORED and _is_soon(damaged, max(edit.timestamp, earlier.timestamp)):
            repaired = between
        all_wild = all_wild and likeness < 1 / WILD
        damaged = min(damaged, earlier.timestamp) if between else earlier.timestamp
    return repaired


def _is_soon(damaged: str, repaired: str) -> bool:
    return datetime.fromisoformat(repaired) - datetime.fromisoformat(damaged) <= REPAIRED_WITHIN
