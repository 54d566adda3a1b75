import csv
import json
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from stubwise.cli.main import app
from stubwise.corpus.store import Corpus
from stubwise.recommend.loading import load_recommender
from stubwise.recommend.suggestions import Options
from stubwise.settings import Settings, load_settings
from stubwise.wikitext.parser import parse
from stubwise.worklist.assessing import SHOWN
from stubwise.worklist.ranking import Assessment, Popularity, ranked
from stubwise.worklist.tasks import tasks_of
from tests import sample_wiki
from tests.wiki_faults import on_action

PHYSICS, TOWNS = (sample_wiki.stubs(tag) for tag in ("Physics", "Geography"))

FINISHED = next(title for title, past in sample_wiki.histories().items() if "<ref>" in past[-1][1])


def worklist(data, *arguments, status=0):
    result = CliRunner().invoke(app, ["worklist", *arguments, "--jobs", "1", "--data", str(data)])
    assert result.exit_code == status, (result.exception, result.output)
    return result


def stubs(data, *arguments):
    return json.loads(worklist(data, *arguments, "--format", "json").stdout)["stubs"]


def test_with_no_choice_every_stub_of_the_corpus_is_ranked(trained):
    rows = list(csv.DictReader(StringIO(worklist(trained, "--format", "csv").stdout.removeprefix("\ufeff"))))
    titles = [row["title"] for row in rows]
    with Corpus(trained) as corpus:
        articles = list(corpus.articles(corpus.titles()))
    assert {*PHYSICS, *TOWNS} <= set(titles)
    stub_size = load_recommender(trained, Settings()).conventions.stub_size
    long = {article.title for article in articles if len(article.prose) >= stub_size}
    assert long
    assert not {"Chamber", *long} & set(titles)
    priorities = [float(row["priority"]) for row in rows]
    assert priorities == sorted(priorities, reverse=True)
    for row in (row for row in rows if row["title"] in PHYSICS):
        linking = [article for article in articles if any(link.target == row["title"] for link in article.links)]
        assert int(row["inbound"]) == len(linking)
        assert "Decay" in row["task_sections"].split(" | ")


def test_the_tasks_are_those_of_the_full_suggestions(talkative):
    recommender = load_recommender(talkative, load_settings(talkative))
    rows = stubs(talkative, *PHYSICS)
    for row in rows:
        article = parse(row["title"], PHYSICS[row["title"]], recommender.dialect)
        assert row["tasks"] == tasks_of(recommender.suggest(article, Options(limit=SHOWN)))
    assert {"sections", "links", "mentions", "inbound"} <= {kind for row in rows for kind in row["tasks"]}


def test_stubs_are_filtered_by_task(trained):
    both = "--template", "Physics-stub", "--template", "Geography-stub"
    assert {row["title"] for row in stubs(trained, *both, "--lacks", "== economy ==")} == set(TOWNS)
    assert stubs(trained, *both, "--lacks", "Economy", "--lacks", "Decay") == []
    everything = stubs(trained, "Freedonia", *PHYSICS)
    with_words = [row["title"] for row in everything if "mentions" in row["tasks"]]
    assert 0 < len(with_words) < len(everything)
    assert {row["title"] for row in stubs(trained, "Freedonia", *PHYSICS, "--task", "mentions")} == set(with_words)
    unsourced = stubs(trained, "--task", "no-references", *PHYSICS, FINISHED)
    assert {row["title"] for row in unsourced} == set(PHYSICS)
    assert "is not one of sections" in worklist(trained, "--task", "section", status=2).stderr


def test_the_terminal_says_how_many_it_leaves_out(trained):
    result = worklist(trained, "--template", "Physics-stub", "--limit", "2")
    assert result.stdout.startswith("Priority  Size  Links in  Article\n")
    assert result.stdout.count("Add sections: ") == 2
    assert "the first 2 of 10 stubs" in result.stderr


def assessor(expected, asked=None):
    """Answers with these expected numbers of tasks. A stub with None does not pass the filter."""

    def assess(titles):
        if asked is not None:
            asked.extend(titles)
        return [Assessment(title, {}, expected[title]) for title in titles if expected[title] is not None]

    return assess


def test_a_stub_that_matters_comes_before_a_formulaic_one_and_before_one_with_nothing_to_do():
    sizes, links = {"Village": 300, "Gravity": 900, "Full": 900}, {"Village": 2, "Gravity": 200, "Full": 200}
    rows = ranked(sizes, Popularity(links), assessor({"Village": 3, "Gravity": 1, "Full": 0}))
    assert [row.title for row in rows] == ["Gravity", "Village", "Full"]


@pytest.mark.parametrize("measure", ["views", "languages", "ratings"])
def test_each_measure_of_the_wiki_counts(measure):
    values = {"A": ["Low"], "B": ["Unknown", "High"]} if measure == "ratings" else {"A": 1, "B": 30}
    rows = ranked({"A": 300, "B": 300}, Popularity({"A": 5, "B": 5}, **{measure: values}), assessor({"A": 1, "B": 1}))
    assert [row.title for row in rows] == ["B", "A"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 99), st.none() | st.floats(0, 40)), min_size=15))
def test_a_limit_gives_the_top_of_the_whole_list(stubs):
    sizes, links, expected = ({str(at): stub[field] for at, stub in enumerate(stubs)} for field in range(3))
    arguments = sizes, Popularity(links), assessor(expected)
    assert ranked(*arguments, limit=2) == ranked(*arguments)[:2]


def test_a_limit_spares_the_stubs_that_cannot_reach_the_list():
    links, asked = {str(rank): 1000 // rank for rank in range(1, 1001)}, []
    ranked(dict.fromkeys(links, 300), Popularity(links), assessor(dict.fromkeys(links, 2), asked), limit=10)
    assert len(asked) == 40


def test_a_live_wiki_gives_todays_stubs_and_its_own_measures(sample_sandbox, tmp_path, caplog):
    wiki, (popular, finished, *_) = sample_sandbox, PHYSICS
    wiki.sql("INSERT INTO interwiki VALUES ('de', 'http://127.0.0.1/de/$1', '', '', 1, 0)")
    wiki.edit(popular, f"{PHYSICS[popular]}\n[[de:Teilchen]]")
    chosen = "--wiki", wiki.url, "--category", "Physics stubs"
    plain = stubs(tmp_path, *chosen)  # from an empty folder
    assert {row["title"] for row in plain} == set(PHYSICS)
    assert {(row["views"], row["importance"]) for row in plain} == {(None, None)}
    for row in plain:
        linking = wiki.api(action="query", list="backlinks", bltitle=row["title"], bllimit="max")["query"]["backlinks"]
        assert (row["inbound"], row["languages"]) == (len(linking), row["title"] == popular)

    extensions = json.dumps(str(Path(__file__).with_name("extensions.php")), ensure_ascii=False)
    wiki.configure(f"$popularStub = '{popular.replace(' ', '_')}';", f"require {extensions};")
    wiki.edit(finished, "It has a long story to tell. " * 200)
    first, *rest = stubs(tmp_path, "--wiki", wiki.url, *PHYSICS.keys() - {finished})
    assert (first["title"], first["views"], first["importance"]) == (popular, 8000, "Top")
    assert {(row["views"], row["importance"]) for row in rest} == {(2, "Low")}

    refuse = """if (($_REQUEST['prop'] ?? '') === 'pageviews') exit('{"error": {"code": "down", "info": "No."}}');"""
    on_action(wiki, "query", refuse, times=10_000)
    without = stubs(tmp_path, *chosen)
    assert {row["title"]: row["views"] for row in without} == dict.fromkeys(PHYSICS.keys() - {finished})
    assert "Going on without page views" in caplog.text
