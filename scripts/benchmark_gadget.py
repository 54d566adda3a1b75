"""Times the backend and the gadget's panel on the stubs of a trained data folder, and prints JSON.

python -m scripts.benchmark_gadget DATA [--seconds 60] [--clients 8]
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the `stubwise` command sets it

import httpx
import msgspec
import psutil
from playwright.sync_api import sync_playwright

from scripts.sandbox import EDITOR, Sandbox
from stubwise.corpus.store import Corpus
from stubwise.recommend.recommender import Recommender
from stubwise.recommend.suggestions import Options
from stubwise.settings import load_settings
from stubwise.wikitext.parser import parse
from tests.gadget.driver import MODES, WINDOW, Editor
from tests.gadget.setting_up import install_gadget, log_in, opt_in
from tests.serve.running import Server, serving
from tests.wiki_fixtures import chromium_options

DRAFTS = 200
CLICKS = 5
READING = 2  # seconds from the button's appearance to the click

# From the release of the button to the frame in which the first suggestion is drawn.
TIME_THE_PANEL = """() => {
    let pressed;
    addEventListener('mouseup', event => { pressed = event.timeStamp; }, {capture: true, once: true});
    new MutationObserver(() => document.querySelector('.stubwise-card') &&
        requestAnimationFrame(() => { window.panelTime ??= performance.now() - pressed; })
    ).observe(document.body, {childList: true, subtree: true});
}"""


def choose_stubs(data: Path, recommender: Recommender) -> list[dict]:
    with Corpus(data) as corpus:
        titles = corpus.titles()
        random.Random(0).shuffle(titles)
        stubs = (
            {"title": article.title, "wikitext": corpus.current(article.title).text}
            for title in titles
            for article in corpus.articles([title])
            if recommender.conventions.is_stub(article) and not recommender.conventions.is_disambiguation(article)
        )
        return list(islice(stubs, DRAFTS))


def time_batch(recommender: Recommender, drafts: list[dict]) -> dict:
    def answer_all() -> None:
        for draft in drafts:
            msgspec.json.encode(recommender.suggest(parse(**draft, dialect=recommender.dialect), Options()))

    answer_all()  # to map the model's pages in
    wall, cpu = time.perf_counter(), time.process_time()
    answer_all()
    return per_draft(time.perf_counter() - wall, time.process_time() - cpu, len(drafts))


def per_draft(wall: float, cpu: float, count: int) -> dict:
    return {"wall_ms": round(1000 * wall / count, 1), "cpu_ms": round(1000 * cpu / count, 1)}


def processes(server: Server) -> list[psutil.Process]:
    front = psutil.Process(server.process.pid)
    return [front, *front.children()]


def time_one_client(server: Server, drafts: list[dict]) -> dict:
    def cpu_time() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes(server))

    with httpx.Client(base_url=server.url, trust_env=False) as client:
        for _ in "to warm up", "to measure":
            wall, cpu = time.perf_counter(), cpu_time()
            for draft in drafts:
                client.post("/v1/suggest", json=draft).raise_for_status()
    return per_draft(time.perf_counter() - wall, cpu_time() - cpu, len(drafts))


def time_many_clients(server: Server, drafts: list[dict], clients: int, seconds: float) -> dict:
    end = time.monotonic() + seconds

    def keep_asking(number: int) -> list[tuple[str, float]]:
        outcomes, turns = [], cycle(drafts[number:] + drafts[:number])
        with httpx.Client(base_url=server.url, trust_env=False, timeout=30) as client:
            while (start := time.monotonic()) < end:
                try:
                    outcome = str(client.post("/v1/suggest", json=next(turns)).status_code)
                except httpx.TransportError as error:
                    outcome = type(error).__name__
                outcomes.append((outcome, 1000 * (time.monotonic() - start)))
        return outcomes

    with ThreadPoolExecutor(clients) as pool:
        outcomes = [outcome for found in pool.map(keep_asking, range(clients)) for outcome in found]
    percentiles = statistics.quantiles([took for _, took in outcomes], n=100)
    return {
        "outcomes": Counter(outcome for outcome, _ in outcomes),
        "per_second": round(len(outcomes) / seconds),
        "median_ms": round(percentiles[49]),
        "p95_ms": round(percentiles[94]),
    }


def measure_memory(server: Server, data: Path) -> dict:
    parts = [part for process in processes(server) for part in process.memory_maps()]
    model = [part for part in parts if Path(part.path).is_relative_to(data)]
    return {
        "private_mib": sum(part.anonymous for part in parts) >> 20,
        "model_mapped_by_all_mib": sum(part.rss for part in model) >> 20,
        "model_held_once_mib": sum(part.pss for part in model) >> 20,
    }


def time_panel(wiki: Sandbox, titles: list[str]) -> dict:
    """Each click is the first in a new browser profile, which has cached nothing."""
    with sync_playwright() as playwright, playwright.chromium.launch(**chromium_options()) as browser:

        def time_click(title: str, mode: str, reading: float) -> int:
            with browser.new_context(viewport=WINDOW) as context:
                log_in(context, wiki, EDITOR)
                editor = Editor(context.new_page(), wiki).start(title, mode)
                editor.page.wait_for_timeout(1000 * reading)
                editor.page.evaluate(TIME_THE_PANEL)
                editor.button.click()
                took = round(editor.page.wait_for_function("window.panelTime").json_value())
            print(f"{mode}, after {reading} s: {took} ms for {title}", file=sys.stderr)
            return took

        times = {}
        for mode in MODES:
            time_click(titles[0], mode, 0)  # a real wiki has long since compiled its PHP and minified its scripts
            clicks = [time_click(title, mode, READING) for title in titles[1:]]
            at_once = time_click(titles[0], mode, 0)
            times[mode] = {"median_ms": statistics.median(clicks), "slowest_ms": max(clicks), "at_once_ms": at_once}
        return times


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmark_gadget", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a data folder with a corpus and a model")
    parser.add_argument("--seconds", type=float, default=60, help="for which the clients keep asking; 0 skips that")
    parser.add_argument("--clients", type=int, default=8)
    arguments = parser.parse_args()
    data = arguments.data.resolve()
    recommender = Recommender.load(data, load_settings(data))
    drafts = choose_stubs(data, recommender)
    figures = {"load_average": round(os.getloadavg()[0], 1), "batch": time_batch(recommender, drafts)}
    del recommender  # its mapping would count as one more sharer of the model
    with (
        tempfile.TemporaryDirectory() as folder,
        Sandbox.create(Path(folder, "wiki")) as wiki,
        serving(data, "--origin", wiki.url) as server,
    ):
        figures["one_client"] = time_one_client(server, drafts)
        if arguments.seconds:
            figures["many_clients"] = time_many_clients(server, drafts, arguments.clients, arguments.seconds)
        figures["memory"] = measure_memory(server, data)
        shown = (draft for draft in drafts if server.suggest(**draft).json()["sections"])
        pages = {draft["title"]: draft["wikitext"] for draft in islice(shown, CLICKS + 1)}
        wiki.import_pages(pages)
        install_gadget(wiki, Path(folder, "data"), "--backend", server.url)
        opt_in(wiki)
        figures["panel"] = time_panel(wiki, list(pages))
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
