"""Runs the bot's commands against a sandbox, as its operator would."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from typer.testing import CliRunner

from scripts.sandbox import ADMIN, BOT, Sandbox, login
from stubwise.cli.main import app
from stubwise.errors import StubwiseError
from stubwise.post.format.readback import read_items
from tests import sample_wiki

TAGS = [kind.stub_tag for kind in sample_wiki.KINDS]
STUBS = {title: text for tag in TAGS for title, text in sample_wiki.stubs(tag).items()}
PHYSICS = list(sample_wiki.stubs("Physics"))
HEADING = "== Suggestions for expanding this article =="


@dataclass
class Operator:
    wiki: Sandbox
    data: Path

    def set_up(self, like: Path | None = None, *, tags=("Physics",), extra="") -> Operator:
        if like:
            shutil.copytree(like, self.data)
        self.data.mkdir(exist_ok=True)
        categories = json.dumps([f"{tag} stubs" for tag in tags])
        (self.data / "stubwise.toml").write_text(
            f'wiki = "{self.wiki.api_url}"\ncategories = {categories}\nedit_delay = 0\n{extra}'
        )
        return self

    def call(self, *arguments: str, typed: str = ""):
        """In this process, which spares seconds of imports."""
        result = CliRunner().invoke(app, [*arguments, "--data", str(self.data)], typed, env=login())
        if not isinstance(result.exception, StubwiseError | SystemExit | None):
            raise result.exception
        return result

    def json(self, *arguments: str, status: int = 0) -> dict:
        result = self.call(*arguments, "--json")
        assert result.exit_code == status, (result.exception, result.output)
        return json.loads(result.stdout)

    def post(self, *arguments: str, status: int = 0) -> dict:
        return self.json("run", "--post", *arguments, status=status)

    def spawn(self, *arguments: str, **environment: str) -> subprocess.Popen:
        return subprocess.Popen(
            [sys.executable, "-m", "stubwise", *arguments, "--data", self.data],
            env=os.environ | login() | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def edits(self) -> list[dict]:
        """All of the bot's, oldest first."""
        reply = self.wiki.api(action="query", list="usercontribs", ucuser=BOT, uclimit="max", ucdir="newer")
        return reply["query"]["usercontribs"]

    def change_talk(self, title: str, change) -> str:
        """Editor changes a talk page. Returns its new text."""
        assert self.wiki.edit(f"Talk:{title}", change(self.wiki.text(f"Talk:{title}") or ""))
        return self.wiki.text(f"Talk:{title}")

    def items(self, title: str, *kinds: str) -> list[str]:
        """The names of the items of these kinds in the post."""
        return [item.name for item in read_items(self.wiki.text(f"Talk:{title}")) if item.kind in kinds]

    def move(self, old: str, new: str, **options) -> None:
        self.wiki.api(ADMIN, action="move", to=new, token=True, **{"from": old}, **options)

    def backdate(self) -> None:
        """All that has happened so far was in 2023."""
        self.wiki.sql("UPDATE revision SET rev_timestamp = '20230101000000' WHERE rev_timestamp > '2023'")

    def write_section(self, title: str) -> str:
        """Editor writes the first section that the post suggests, and leaves the stub tag. Returns its heading."""
        heading = self.items(title, "sections")[0]
        self.wiki.edit(title, self.wiki.text(title).replace("== Ref", f"== {heading} ==\nA line.\n\n== Ref"))
        return heading

    def finish(self, title: str) -> None:
        """Editor writes the whole article, and takes the stub tag off."""
        self.wiki.edit(title, f"'''{title}''' is done.\n\n== Discovery ==\n" + "It has a long story to tell. " * 200)


def add_talk_pages(wiki: Sandbox, titles: list[str]) -> None:
    """Gives each article that has none a talk page of two to six revisions. No two have the same text."""
    held = {title.replace("_", " ") for (title,) in wiki.sql("SELECT page_title FROM page WHERE page_namespace = 1")}
    pages = {
        f"Talk:{title}": [
            (f"201{step}-01-01T00:00:00Z", f"{{{{Banner|class=Stub|listas={title}|review={step}}}}}")
            for step in range(2 + number % 5)
        ]
        for number, title in enumerate(titles)
        if title not in held
    }
    (dump := wiki.folder / "talk.xml").write_text(sample_wiki.dump(pages), encoding="utf-8")
    wiki.import_dump(dump)


def talk(titles) -> set[str]:
    return {f"Talk:{title}" for title in titles}


def reasons(summary: dict) -> dict[str, str]:
    return {title: reason for reason, titles in summary["skipped"].items() for title in titles}
