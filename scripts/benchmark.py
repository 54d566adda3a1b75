"""Times each command against a yardstick, and scores the suggestions. Prints one line for each figure.

    python -m scripts.benchmark SHARED [PART...] [--yardstick SECONDS] [--folder DIR]

SHARED holds the programs `yardstick` and `score`, and `wikis/NAME/` with `dump.xml.bz2`, `KIND.drafts.jsonl` and
`KIND.answers.jsonl`. Y is the yardstick's CPU time on the timed wiki's dump. CPU and memory count all of a command's
processes. Crawls and the gadget have their own benchmarks, `benchmark_crawl` and `benchmark_gadget`.
"""

import argparse
import json
import shutil
import sys
import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from scripts.benchmark_gadget import measure_memory, processes, time_one_client
from scripts.grow_corpus import grow
from scripts.long_drafts import filled, largest_drafts
from scripts.own_folder import own_folder
from scripts.stopwatch import Cost, measure, peak_memory, typical
from stubwise.corpus.store import CORPUS_FILE, Corpus
from stubwise.recommend.index.sample import at_random
from stubwise.recommend.storage import current_version, publish
from stubwise.recommend.training.fit import fit, learn_tables
from stubwise.recommend.workers import Workers
from stubwise.settings import Settings
from tests.serve.running import serving

STUBWISE = sys.executable, "-m", "stubwise"
PARTS = ("build", "drafts", "start", "long", "history", "server", "worker", "worklist", "evaluate", "quality")
SLOW_PARTS = ("sample", "scale")
EXCERPTS = {"en"}
HISTORY_WIKI = "vep"
EVERYTHING = "--min-score", "0", "--limit", "100"
LONG_ARTICLE = 300_000  # bytes
WHOLE_COPIES, REDIRECTS = 0.02, 1.5  # of a generated wiki: the share of long articles, and redirects for each article
SCORED = ("nDCG@5", "nDCG@10", "R@P80", "miscalibration", "tau")


@dataclass(frozen=True)
class Benchmark:
    shared: Path
    folder: Path
    wiki: str
    known_yardstick: float | None
    times: int

    # The parts

    def build(self) -> None:
        ingest, train = self.make(self.wiki)
        self.show("ingest", ingest)
        self.show("train", train)
        self.show("ingest and train", both(ingest, train), floor=1.2, goal=0.6)

    def drafts(self) -> None:
        data, name = self.model(self.wiki), f"{len(self.unlinked)} drafts"
        self.show(f"{name}, mentions", self.batch(data, self.unlinked, "--only", "mentions"), floor=0.02, goal=0.01)
        self.show(f"{name}, all kinds", self.batch(data, self.unlinked), floor=0.07, goal=0.03)

    def start(self) -> None:
        data = self.model(self.wiki)
        with Corpus(data) as corpus:
            title = corpus.titles()[len(corpus) // 2]
        cold = typical(*STUBWISE, "suggest", "--data", data, "--", title)
        self.show("suggest, one title, cold", cold, floor=0.012, goal=0.005)
        self.show("--help", replace(typical(*STUBWISE, "--help"), memory=0), floor=0.003, goal=0.002)

    def long(self) -> None:
        data = self.model(self.wiki)
        with Corpus(data) as corpus:
            sizes = {article.title: article.size for article in corpus.articles(corpus.titles())}
            texts = (corpus.current(title).text + "\n" for title in sorted(sizes, key=sizes.get, reverse=True))
            draft = {"title": "A long article", "wikitext": filled(texts, LONG_ARTICLE)}
        self.show("a 300 KB article", self.batch(data, [draft]))

    def history(self) -> None:
        ingest, train = self.make(HISTORY_WIKI)
        self.show(f"ingest with history ({HISTORY_WIKI})", ingest)
        self.show(f"train with history ({HISTORY_WIKI})", train)

    def server(self) -> None:
        self.serve(self.model(self.wiki), "")

    def worker(self) -> None:
        """Resident memory, in which the pages of the model that the workers share count in full."""
        data = self.model(self.wiki)
        for shape, wikitext in largest_drafts(data):
            with serving(data) as server:
                server.suggest("A long article", wikitext).raise_for_status()
                peak, files = max((peak_memory(one.pid), one.memory_info().shared) for one in processes(server)[1:])
            figures = f"{peak / 1e6:8.0f} MB, with up to {files / 1e6:.0f} MB of shared files"
            say(f"a worker, 2 MiB of {shape}", f"{figures}  {verdict(peak / 1e6, floor=350, goal=200)}")

    def worklist(self) -> None:
        cost = measure(*STUBWISE, "worklist", "--data", self.model(self.wiki), "--format", "json")
        self.show(f"worklist, {json.loads(cost.output)['total']:,} stubs", cost, floor=0.4, goal=0.2)

    def evaluate(self) -> None:
        self.show("evaluate, all methods", measure(*STUBWISE, "evaluate", "--data", self.model(self.wiki)))

    def quality(self) -> None:
        for answers in sorted(self.shared.glob("wikis/*/*.answers.jsonl")):
            wiki, kind = answers.parent.name, answers.name.partition(".")[0]
            scored = self.score(answers, self.model(wiki), *EVERYTHING)
            faults, shown = scored.pop("faults"), self.score(answers, self.model(wiki))
            for task, figures in scored.items():
                default = [f"default {name} {shown[task][name]:.3f}" for name in ("P", "R") if name in figures]
                say(f"{wiki} {kind}: {task}", ", ".join(listed(figures) + default))
            say(f"{wiki} {kind}: faults", str(faults))

    def sample(self) -> None:
        """Models that may learn from only a quarter of the articles, chosen as `train` does and at random."""
        data = self.folder / f"{self.wiki}-quarter"
        data.mkdir(exist_ok=True)
        shutil.copyfile(self.model(self.wiki) / CORPUS_FILE, data / CORPUS_FILE)
        for name, priorities in ("by coverage", None), ("at random", at_random):
            with Corpus(data) as corpus:
                settings = Settings(sample_size=len(corpus) // 4)
                tables = learn_tables(corpus, settings, Workers(), priorities)
                publish(fit(corpus, settings, Workers(), tables)[0], data)
            for answers in sorted(self.dump(self.wiki).parent.glob("*.answers.jsonl")):
                scored = self.score(answers, data, *EVERYTHING)
                for task in sorted(scored.keys() - {"faults"}):
                    say(f"{name}, {answers.name.partition('.')[0]}: {task}", ", ".join(listed(scored[task])))

    def scale(self) -> None:
        """A generated wiki like a large Wikipedia, most of whose articles are short."""
        name = f"{self.wiki}-x{self.times}"
        dump, data = self.folder / f"{name}.xml.zst", self.folder / name
        if not dump.exists():
            unfinished = dump.with_name(f"unfinished-{dump.name}")
            print(grow(self.dump(self.wiki), unfinished, self.times, WHOLE_COPIES, REDIRECTS), file=sys.stderr)
            unfinished.rename(dump)
        if not current_version(data):
            ingest, train = self.make(name, dump)
            self.show(f"{name}: ingest", ingest)
            self.show(f"{name}: train", train)
        say(f"{name}: disk", f"corpus {megabytes(data, '*.sqlite')} MB, model {megabytes(data, 'models/**/*')} MB")
        small, large = self.serve(self.model(self.wiki), f"{self.wiki}: "), self.serve(data, f"{name}: ")
        say(f"{name} against {self.wiki}", f"a draft takes {large.cpu / small.cpu:.2f} times the CPU")

    # What they share

    @cached_property
    def yardstick(self) -> float:
        if self.known_yardstick:
            return self.known_yardstick
        seconds = json.loads(measure(sys.executable, self.shared / "yardstick", self.dump(self.wiki)).output)
        say("yardstick", f"{seconds['cpu_seconds']:8.2f} s CPU")
        return seconds["cpu_seconds"]

    @cached_property
    def unlinked(self) -> list[dict]:
        with (self.shared / "wikis" / self.wiki / "unlinked.drafts.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def dump(self, wiki: str) -> Path:
        return self.shared / "wikis" / wiki / "dump.xml.bz2"

    def make(self, name: str, dump: Path | None = None) -> tuple[Cost, Cost]:
        """Ingests and trains from nothing."""
        data = self.folder / name
        shutil.rmtree(data, ignore_errors=True)
        excerpt = ["--excerpt"] * ((self.wiki if dump else name) in EXCERPTS)
        ingest = measure(*STUBWISE, "ingest", dump or self.dump(name), *excerpt, "--data", data)
        return ingest, measure(*STUBWISE, "train", "--data", data)

    def model(self, wiki: str) -> Path:
        if not current_version(self.folder / wiki):
            self.make(wiki)
        return self.folder / wiki

    def batch(self, data: Path, drafts: list[dict], *options: str) -> Cost:
        """Start-up is left out: it is the cost of a run with one short draft alone."""
        costs, path = [], self.folder / "drafts.jsonl"
        for chosen in self.unlinked[:1], self.unlinked[:1] + drafts:
            path.write_text("".join(json.dumps(draft) + "\n" for draft in chosen), encoding="utf-8")
            costs.append(typical(*STUBWISE, "suggest", "--data", data, "--drafts", path, "--json", *options, runs=3))
        start_up, whole = costs
        return replace(whole, cpu=whole.cpu - start_up.cpu, wall=whole.wall - start_up.wall)

    def serve(self, data: Path, prefix: str) -> Cost:
        """Shows the server against the batch, and returns the batch's cost."""
        batch = self.batch(data, self.unlinked)
        with serving(data) as server:
            served, memory = time_one_client(server, self.unlinked), measure_memory(server, data)
        for clock, seconds in ("cpu", batch.cpu), ("wall", batch.wall):
            each, online = 1000 * seconds / len(self.unlinked), served[f"{clock}_ms"]
            say(f"{prefix}a draft, {clock}", f"batch {each:.1f} ms, server {online:.1f} ms ({online / each:.2f} times)")
        say(f"{prefix}server's memory", f"{memory['private_mib']} MiB private, {memory['model_held_once_mib']} shared")
        return batch

    def score(self, answers: Path, data: Path, *options: str) -> dict:
        drafts = answers.with_name(answers.name.replace(".answers.", ".drafts."))
        path = self.folder / "suggestions.jsonl"
        suggested = measure(*STUBWISE, "suggest", "--data", data, "--drafts", drafts, "--json", *options)
        path.write_text(suggested.output, encoding="utf-8")
        return json.loads(measure(sys.executable, self.shared / "score", answers, path).output)

    def show(self, name: str, cost: Cost, floor: float | None = None, goal: float = 0) -> None:
        share = cost.cpu / self.yardstick
        memory = f"{cost.memory >> 20:5} MiB" if cost.memory else " " * 9
        line = f"{cost.cpu:8.2f} s CPU {cost.wall:8.2f} s wall {memory} {share:8.4f} Y"
        say(name, f"{line}  {verdict(share, floor, goal)}" if floor else line)


def listed(figures: dict[str, float]) -> list[str]:
    return [f"{name} {figures[name]:.3f}" for name in SCORED if name in figures]


def verdict(figure: float, floor: float, goal: float) -> str:
    met = "goal met" if figure <= goal else "floor met" if figure <= floor else "FLOOR MISSED"
    return f"{met} (floor {floor}, goal {goal})"


def both(first: Cost, second: Cost) -> Cost:
    return Cost(first.cpu + second.cpu, first.wall + second.wall, max(first.memory, second.memory), "")


def megabytes(folder: Path, pattern: str) -> int:
    return round(sum(path.stat().st_size for path in folder.glob(pattern)) / 1e6)


def say(name: str, figures: str) -> None:
    print(f"{name:36}{figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, metavar="SHARED")
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"default: {' '.join(PARTS)}; also {' '.join(SLOW_PARTS)}"
    )
    parser.add_argument("--yardstick", type=float, metavar="SECONDS", help="Y, if it is known")
    parser.add_argument("--wiki", default="en", metavar="NAME", help="the wiki to time; floors and goals are for en")
    parser.add_argument("--times", type=int, default=118, metavar="N", help="how much larger `scale` makes it")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="keeps models and dumps for the next run")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - {*PARTS, *SLOW_PARTS}:
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(arguments.folder or temporary).resolve()
        benchmark = Benchmark(arguments.shared.resolve(), folder, arguments.wiki, arguments.yardstick, arguments.times)
        if not benchmark.dump(arguments.wiki).is_file():
            parser.error(f"there is no {benchmark.dump(arguments.wiki)}")
        own_folder(folder)
        for part in arguments.parts or PARTS:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
