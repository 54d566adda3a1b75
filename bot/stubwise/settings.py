"""`stubwise.toml`: the operator's choices for one wiki."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec

from stubwise.errors import StubwiseError

SETTINGS_FILE = "stubwise.toml"

Count = Annotated[int, msgspec.Meta(ge=0)]
Positive = Annotated[int, msgspec.Meta(ge=1)]
Duration = Annotated[float, msgspec.Meta(ge=0)]
Score = Annotated[float, msgspec.Meta(ge=0, le=1)]


class SettingsTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A TOML table in which a mistyped key is an error."""


class ConventionSettings(SettingsTable, frozen=True):
    """Each key that is set replaces what Stubwise would infer from the corpus."""

    stub_templates: tuple[str, ...] | None = None
    stub_categories: tuple[str, ...] | None = None
    stub_size: Count | None = None
    disambiguation_templates: tuple[str, ...] | None = None
    disambiguation_titles: tuple[str, ...] | None = None
    list_titles: tuple[str, ...] | None = None
    date_titles: tuple[str, ...] | None = None
    appendix_headings: tuple[str, ...] | None = None
    see_also: str | None = None


class SearchSettings(SettingsTable, frozen=True):
    """Web search for WikiAug. It is off until `searxng` holds a server's address."""

    searxng: str | None = None
    allow_hosts: tuple[str, ...] = ()
    mirrors: tuple[str, ...] = ()
    delay: Annotated[float, msgspec.Meta(ge=0, le=3600)] = 1.0
    timeout: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 10.0
    draft_timeout: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 60.0
    max_bytes: Positive = 2_000_000
    cache_days: Duration = 30.0


class Settings(SettingsTable, frozen=True):
    wiki: str | None = None
    categories: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()
    searches: tuple[str, ...] = ()
    contact: str | None = None

    budget: Positive = 1500
    depth: Count = 3

    sample_size: Positive = 60_000

    max_edits: Count = 50
    edit_delay: Duration = 10.0
    min_age: Duration = 24.0
    to: str | None = None
    shutoff_page: str | None = None
    only: tuple[str, ...] = ()
    language: Annotated[str, msgspec.Meta(pattern=r"^[a-z]+(-[a-z0-9]+)*\Z")] | None = None
    wording: dict[str, str] = {}

    min_score: Score | dict[str, Score] | None = None  # for all kinds, or a table by kind
    never_link: tuple[str, ...] = ()
    never_cite: tuple[str, ...] = ()
    skip_sections: tuple[str, ...] = ()

    conventions: ConventionSettings = ConventionSettings()
    search: SearchSettings = SearchSettings()

    def min_score_for(self, kind: str) -> float | None:
        return self.min_score.get(kind) if isinstance(self.min_score, dict) else self.min_score

    def overruled(self, **options: object) -> Settings:
        """These settings with the command-line options that were given."""
        return msgspec.structs.replace(self, **{key: value for key, value in options.items() if value is not None})


def load_settings(data: Path) -> Settings:
    path = data / SETTINGS_FILE
    if not path.exists():
        return Settings()
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Settings)
    except UnicodeDecodeError as error:
        raise StubwiseError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise StubwiseError(f"{path}: {error}. docs/commands.md#settings lists the keys.") from error
