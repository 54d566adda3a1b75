"""How good is a model trained on a crawl of one category, beside one trained on the whole dump?

    python -m scripts.benchmark_crawl DUMP DRAFTS ANSWERS SCORER FOLDER --category NAME --language CODE

The dump is imported into a MediaWiki on loopback, which FOLDER keeps for the next run. DRAFTS is for `stubwise
suggest --drafts`. `SCORER ANSWERS SUGGESTIONS` must print JSON with the nDCG of `sections` and of `links`.
With --runs it counts the API requests of the bot's first runs instead, and times them: as the wiki is, and after
each stub has been given a talk page.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import AbstractContextManager
from pathlib import Path
from unittest.mock import patch

from scripts.own_folder import own_folder
from scripts.sandbox import Sandbox, login
from stubwise.corpus.store import Corpus
from stubwise.harvest.crawl import Crawled, crawl
from stubwise.harvest.crawl.plans import SubjectCrawl
from stubwise.settings import SETTINGS_FILE, Settings
from stubwise.wiki.connection import connect
from tests.post.operator import add_talk_pages

STEPS = {
    "history": "Fetching the history",
    "names": "Looking up names",
    "links": "Looking up links",
    "linked": "Fetching linked",
}
FIGURES = {"sections": "nDCG@5", "links": "nDCG@10"}


def stubwise(*arguments: str | Path) -> str:
    command = [sys.executable, "-m", "stubwise", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def imported(dump: Path, folder: Path, language: str) -> Sandbox:
    """With every revision, since the length of the histories decides how many requests they take."""
    if not folder.exists():
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        Sandbox.create(draft, language=language).import_dump(dump)
        draft.rename(folder)
    return Sandbox(folder)


def leaving_out(parts: list[str]) -> AbstractContextManager[object]:
    unwanted, steps = tuple(STEPS[part] for part in parts), SubjectCrawl.steps
    return patch.object(
        SubjectCrawl, "steps", lambda plan: [step for step in steps(plan) if not step.description.startswith(unwanted)]
    )


def crawl_twice(wiki: Sandbox, data: Path, category: str, budget: int) -> list[Crawled]:
    """With no login, so with the API's lowest limits."""
    with Corpus(data, create=True) as corpus:
        site, settings = connect(wiki.url, data), Settings(budget=budget)
        return [crawl(site, corpus, settings, categories=[category]) for _ in range(2)]


def count_requests(wiki: Sandbox, data: Path, category: str, budget: int) -> None:
    os.environ.update(login())
    data.mkdir()
    (data / SETTINGS_FILE).write_text('language = "en"')  # the wiki's own may have no wording
    command = ["run", "--wiki", wiki.url, "--category", category, "--budget", str(budget), "--data", data]

    def run(name: str, edits: int = 50) -> None:
        start = time.monotonic()
        summary = json.loads(stubwise(*command, "--post", "--json", "--edit-delay", "0", "--max-edits", str(edits)))
        made, requests = len(summary["edits"]), summary["requests"]
        print(
            f"{name}: {made} edits, {requests:,} requests{f' ({requests / made:.1f} an edit)' if made else ''}, "
            f"{time.monotonic() - start:.0f} s at a load of {os.getloadavg()[0]:.1f}",
            flush=True,
        )

    run("First run")
    run("A later run")
    run("With no edits", 0)
    with Corpus(data) as corpus:
        add_talk_pages(wiki, corpus.titles())
    run("With talk pages")
    wiki.configure("$wgRevokePermissions['bot']['apihighlimits'] = true;")
    run("With talk pages, and without a bot's higher limits")


def select_cases(arguments: argparse.Namespace, titles: set[str]) -> list[Path]:
    """The category's drafts and answers, beside whatever else the scorer reads from their folder."""
    folder = arguments.folder / "cases"
    folder.mkdir(exist_ok=True)
    for extra in arguments.answers.parent.glob("*.json"):
        shutil.copyfile(extra, folder / extra.name)
    for source in (arguments.drafts, arguments.answers):
        with source.open(encoding="utf-8") as lines:
            chosen = "".join(line for line in lines if json.loads(line)["title"] in titles)
        (folder / source.name).write_text(chosen, encoding="utf-8")
    return [folder / arguments.drafts.name, folder / arguments.answers.name]


def score(data: Path, drafts: Path, answers: Path, scorer: Path) -> dict:
    stubwise("train", "--data", data)
    suggestions = data / "suggestions.jsonl"
    options = ["--min-score", "0", "--limit", "100", "--json"]
    suggestions.write_text(stubwise("suggest", "--data", data, "--drafts", drafts, *options), encoding="utf-8")
    return json.loads(subprocess.run([scorer, answers, suggestions], check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("dump", "drafts", "answers", "scorer", "folder"):
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("--category", required=True)
    parser.add_argument("--language", required=True, help="the wiki's content language")
    parser.add_argument("--budget", type=int, default=Settings().budget)
    parser.add_argument("--runs", action="store_true", help="count the requests of `stubwise run --post`")
    parser.add_argument("--delay", type=float, default=0, metavar="SECONDS", help="added to each of the wiki's replies")
    parser.add_argument(
        "--without", choices=STEPS, action="append", default=[], help="leave out a part of the crawl, and the dump"
    )
    arguments = parser.parse_args()

    own_folder(arguments.folder)
    dumped, crawled = arguments.folder / "dumped", arguments.folder / "crawled"
    original = imported(arguments.dump, arguments.folder / "imported", arguments.language)
    shutil.rmtree(crawled, ignore_errors=True)
    delay = f"usleep({round(arguments.delay * 1e6)});"
    with tempfile.TemporaryDirectory() as scratch, Sandbox.create(Path(scratch), delay, like=original) as wiki:
        if arguments.runs:
            count_requests(wiki, crawled, arguments.category, arguments.budget)
            return
        with leaving_out(arguments.without):
            crawls = crawl_twice(wiki, crawled, arguments.category, arguments.budget)
    for name, run in zip(("First", "Second"), crawls, strict=True):
        print(
            f"{name} crawl: {len(run.stubs):,} stubs, {run.fetched:,} pages, {run.histories:,} histories, "
            f"{run.requests:,} requests ({run.requests / len(run.stubs):.2f} a stub)"
        )
    drafts, answers = select_cases(arguments, set(crawls[0].stubs))
    folders = [crawled]
    if not arguments.without:
        print(stubwise("ingest", arguments.dump, "--data", dumped), end="", file=sys.stderr)
        folders.append(dumped)
    for data in folders:
        scores = score(data, drafts, answers, arguments.scorer)
        figures = (
            f"{kind} {name} {scores[kind][name]:.3f} on {scores[kind]['drafts']} drafts"
            for kind, name in FIGURES.items()
        )
        print(f"Trained on the {'dump' if data is dumped else 'crawl'}: {', '.join(figures)}")


if __name__ == "__main__":
    main()
