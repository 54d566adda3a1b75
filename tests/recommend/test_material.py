"""Inbound links, passages, checks and what a section usually holds, on one small wiki."""

import json
import random
import shutil

import pytest

from stubwise.cli.suggestion_output import lines
from stubwise.corpus.store import CORPUS_FILE
from stubwise.recommend.recommender import Recommender
from stubwise.recommend.suggestions import Check, Kind, Options
from stubwise.serve import worker
from stubwise.settings import Settings
from tests.recommend.asking import ask, everything, learn, store
from tests.sample_wiki import invent, paragraph

SUBJECT = "Port Ellery"
STUB = "'''Port Ellery''' is a harbour town on the coast of [[Norland]], with a fishing fleet.\n{{Town-stub}}"
BOOK = "{{cite book |last=Smith |first=Ann |year=2000 |title=Harbours of the North}}"
SOURCED = "[[Port Ellery]] was founded in 1802 by whalers from the southern isles.{{sfn|Smith|2000|p=3}}"
NAMED = "Port Ellery exports granite and salted herring to [[Freedonia|its neighbours]]."
NOT_PASSAGES = [
    "The road runs for twenty miles through the hills to [[Port Ellery]].",  # about something else
    "* [[Port Ellery]] has a lighthouse that was painted red long ago.",  # an entry of a list
    "[[Port Ellery]] is a harbour town on the coast of Norland.",  # said already
    "[[Port Ellery]] lies {{convert|20|km}} from the nearest railway station.",  # a template holds some of its words
    "[[Port Ellery]] was ruled by pirates for most of a century.{{citation needed}}",
    "{{flag|Norland}} [[Port Ellery]] signed the treaty of mutual salvage.",
    "[[Port Ellery]], cod, herring, ling, saithe, whiting, and other things.",
    "Port Ellery United won the football league three times in a row.",  # a longer name
    "[[Port Ellery]] — Granite Bay trains first ran through this country in 1929.",
    "{{Navbox|list=[[Port Ellery]] is among the twelve chartered boroughs.}}",
    "[[Port Ellery]] was founded in 1802 by whalers from the isles.",  # a repeat
    "== See also ==\n[[Port Ellery]] keeps a museum of knots, nets and anchors.",
]
NAMESAKES = {
    "Vantry": "'''Vantry''' is an islet off [[Norland]], where seals breed.",
    "Port Vantry": "'''Port Vantry''' is an inlet of [[Norland]], where gulls nest.",
    "A Fishing Fleet": "'''A Fishing Fleet''' is a film about a harbour town on the coast of [[Norland]].",
}


def town(chance, title, opening=""):
    return (
        f"{{{{Infobox town|mayor=A|area=1|image=View.jpg}}}}\n'''{title}''' is a harbour town on the coast of "
        f"[[Norland]], with a fishing fleet. {opening}\n== History ==\n{paragraph(chance, 'History', [], 12)}"
        f"<ref>A chronicle</ref>\n== Economy ==\n{paragraph(chance, 'Economy', [], 8)}\n[[Category:Towns]]"
    )


def person(chance, title, job):
    origin = "Sudlandic" if job == "virologist" else "Norlandic"
    return (
        f"'''{title}''' is a {origin} {job}.\n== Career ==\n{paragraph(chance, 'Career', [], 20)}\n"
        f"[[Category:{origin} {job}s]]"
    )


@pytest.fixture(scope="module")
def pages():
    chance = random.Random(5)
    found = {title: town(chance, title) for title in (invent(chance).title() for _ in range(12))}
    for job in ("virologist", "broadcaster", "politician"):
        found |= {title: person(chance, title, job) for title in (f"{invent(chance).title()} {job}" for _ in range(4))}
    return found | {
        SUBJECT: STUB,
        "Norland": "'''Norland''' is a country with a coast and a fishing fleet.\n\n" + "\n\n".join(NOT_PASSAGES),
        "Whaling": f"'''Whaling''' is a hunt.\n== History ==\nIt is old.<ref>Note</ref> {SOURCED} It ended.\n"
        f"== Sources ==\n* {BOOK}",
        "Granite Bay": town(chance, "Granite Bay", f"<!-- 𝔊 --> {NAMED}"),
        "Rowing": "'''Rowing''' is a sport. Its best club is Port Ellery Rovers, of [[Inland|Port Ellery Street]].",
        "Opera": "'''Opera''' tells tales in song, on a stage.\n\nVantry sang every tenor part at court until 1750.",
        "Vantry": NAMESAKES["Vantry"],
        "Jazz": f"{paragraph(chance, 'Career', [], 200)}\n\n[[Port Vantry]] recorded eleven ballads between the wars.",
        "Port Vantry": NAMESAKES["Port Vantry"],
        "A Fishing Fleet": NAMESAKES["A Fishing Fleet"],
        "Ellery (disambiguation)": "Port Ellery is a harbour town on the coast of Norland.",
    }


@pytest.fixture(scope="module")
def data(tmp_path_factory, pages):
    folder = tmp_path_factory.mktemp("material")
    learn(folder, pages)
    return folder


@pytest.fixture
def recommender(data):
    return Recommender.load(data, Settings())


def test_passages_are_whole_sentences_about_the_subject_and_sourced_ones_come_first(recommender, pages):
    sourced, named = ask(recommender, SUBJECT, STUB).passages
    assert sourced.text == "Port Ellery was founded in 1802 by whalers from the southern isles."
    assert (sourced.page, sourced.references, sourced.revision) == ("Whaling", (f"<ref>{BOOK} p. 3</ref>",), 1)
    assert pages["Whaling"][sourced.start : sourced.end] == SOURCED
    assert named.text == "Port Ellery exports granite and salted herring to its neighbours."
    assert (pages[named.page][named.start : named.end], named.references) == (NAMED, ())


def test_a_passage_goes_under_the_heading_that_it_had(recommender):
    assert ask(recommender, SUBJECT, f"{STUB}\n== Economy ==\n== History ==").passages[0].section == "History"


def test_a_passage_goes_once_the_stub_says_it(recommender):
    assert [one.page for one in ask(recommender, SUBJECT, f"{STUB} {NAMED}").passages] == ["Whaling"]


def test_an_inbound_link_has_the_words_to_link_and_no_namesake(recommender, pages):
    [found] = ask(recommender, SUBJECT, STUB).inbound
    assert (found.source, found.evidence.code, found.wikitext) == ("Granite Bay", "names-it", "[[Port Ellery]]")
    assert pages[found.source][found.start : found.end] == found.text == SUBJECT
    assert found.after.startswith(" exports granite")


@pytest.mark.parametrize("title", NAMESAKES)
def test_a_namesake_in_an_unrelated_article_and_the_everyday_words_of_a_title_are_not_the_subject(recommender, title):
    found = ask(recommender, title, NAMESAKES[title])
    assert (found.passages, [one.text for one in found.inbound if one.text]) == ((), [])


def test_no_score_brings_a_linker_a_disambiguation_page_or_a_rejected_source(recommender):
    found = everything(recommender, SUBJECT, STUB, rejected_targets=frozenset({"Granite Bay"}))
    sources = {one.source: one.text for one in found.inbound}
    assert sources.keys().isdisjoint({SUBJECT, "Norland", "Whaling", "Granite Bay", "Ellery (disambiguation)"})
    assert len(sources) > 10 and not any(sources.values())
    assert "Granite Bay" not in {one.page for one in found.passages}


def test_offsets_follow_the_corpus_when_it_is_newer_than_the_model(data, pages, tmp_path):
    recommender = Recommender.load(shutil.copytree(data, tmp_path / "data"), Settings())
    ask(recommender, SUBJECT, STUB)
    text = f"A new paragraph.\n\n{pages['Granite Bay']}"
    store(tmp_path / "data", {"Granite Bay": text}, revision=2)
    [found] = ask(recommender, SUBJECT, STUB).inbound
    assert (found.revision, text[found.start : found.end]) == (2, SUBJECT)


@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(b"not SQLite" * 100)])
def test_without_a_corpus_the_answer_only_lacks_the_quotations(data, tmp_path, spoil):
    spoil(shutil.copytree(data, tmp_path / "data") / CORPUS_FILE)
    found = everything(Recommender.load(tmp_path / "data", Settings()), SUBJECT, STUB)
    assert (found.inbound[0].source, found.inbound[0].text, found.passages) == ("Granite Bay", "", ())


LACKS = [Check("no-references"), Check("no-image"), Check("no-category"), Check("no-infobox", "Infobox town")]
LONG = paragraph(random.Random(1), "History", [], 60)


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        (SUBJECT, STUB, LACKS),
        (SUBJECT, "{{Infobox town}}[[File:A.png]]" + STUB + "<ref>A book</ref>[[Category:Towns]]", []),
        (SUBJECT, STUB + "[[Category:Town stubs]]", LACKS),
        ("Newport", STUB, [*LACKS, Check("no-inbound")]),
        ("Newport", STUB + "{{Towns of Norland}}", LACKS),
        (SUBJECT, town(random.Random(1), SUBJECT, LONG) + "{{Town-stub}}", [Check("not-a-stub")]),
        (SUBJECT, town(random.Random(1), SUBJECT, LONG), []),
        (SUBJECT, "'''Port Ellery''' is a Norlandic virologist.[[Category:Norlandic virologists]]", []),
        (SUBJECT, "", []),
    ],
    ids=range(9),
)
def test_checks_name_what_the_peers_have(recommender, title, text, expected):
    assert list(ask(recommender, title, text, kinds=frozenset()).checks) == expected


def test_a_sections_examples_are_of_the_subjects_kind_and_its_length_is_theirs(recommender, pages):
    draft = "'''Ann Lee''' is a Norlandic virologist.\n[[Category:Norlandic people]]"
    career = next(one for one in everything(recommender, "Ann Lee", draft).sections if one.heading == "Career")
    lengths = [len(text.split("\n")[2]) for text in pages.values() if "== Career ==" in text]
    assert [title.split()[1] for title in career.examples] == ["virologist"] * 3
    assert min(lengths) <= career.length <= max(lengths)


def test_the_terminal_shows_all_of_it(recommender):
    shown = "\n".join(line.plain for line in lines(ask(recommender, SUBJECT, STUB), frozenset(Kind)))
    for words in ("[[Port Ellery]] exports", "founded in 1802", BOOK, "no infobox (usually {{Infobox town}})"):
        assert words in shown


def test_the_server_answers_with_all_of_it(data):
    found = json.loads(worker.answer(data, b"{}", SUBJECT, STUB, Options()).json)
    assert found["inbound"][0]["source"] == "Granite Bay"
    assert found["passages"][0]["references"] == [f"<ref>{BOOK} p. 3</ref>"]
    assert found["checks"][-1] == {"code": "no-infobox", "detail": "Infobox town"}
