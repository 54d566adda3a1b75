import random

import pytest

from stubwise.recommend.anchors.prose import SEARCHED
from stubwise.recommend.mentions.explain import as_link
from stubwise.recommend.recommender import Recommender
from stubwise.settings import Settings
from stubwise.wikitext.dialect import NO_TRAIL, Dialect
from tests.recommend.asking import ask, everything, learn, targets
from tests.sample_wiki import paragraph

LEAD = "'''Example''' is a thing. "


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("mentions")


@pytest.fixture(scope="module")
def model(data):
    chance = random.Random(2)
    topics = {
        "sky": "[[Mercury (planet)|Mercury]] [[orbit]]s [[comet]]s [[moon]]s [[telescope]]",
        "lab": "[[Mercury (element)|Mercury]] [[mordant]] [[acid]]s [[Marie Curie]]",
        "town": "[[York]] [[Marie]] [[Acme]] [[Kilometre|km]] [[1990]] [[May 5]]",
        "中文": "佢係[[江西]]嗰[[南昌]]人",
    }
    pages = {}
    for topic, links in topics.items():
        for number in range(9):
            phrases = links.replace(" [[", "\n[[").split("\n")
            pages[f"{topic.title()} {'abcdefghi'[number]}"] = paragraph(chance, topic, phrases, 8)
    names = "Mercury (planet),Mercury (element),Orbit,Comet,Moon,Telescope,Mordant,Acid,Marie Curie,York,Marie,Acme"
    names += ",Kilometre,1990,May 5,江西,南昌,南昌大學,Most,Ka'lin"
    return learn(data, pages | dict.fromkeys(names.split(","), "It is a thing."))


def mentions(model, text):
    found = everything(model, "Example", text).mentions
    assert all(text[one.start : one.end] == one.text for one in found)
    return found


def test_a_huge_draft_is_searched_up_to_a_limit_and_no_word_is_cut_there(model):
    text = f"{LEAD}It is a mordant. ".ljust(SEARCHED - len("York")) + "Yorkshire has a telescope."
    assert targets(mentions(model, text)) == ["Mordant"]


def test_a_mention_has_its_exact_span_its_sentence_and_a_line_on_its_target(model):
    text = f"{{{{Box|Acme}}}}{LEAD}İ 🌍.\r\n\r\nIt was ''sold'' to Acme<ref>Acme</ref> at last. Acme kept it."
    (found,) = mentions(model, text)
    assert found.start == text.index("Acme<ref>")
    assert (found.before, found.wikitext, found.after) == ("It was sold to ", "[[Acme]]", " at last.")
    assert found.description == "It is a thing."


@pytest.mark.parametrize(
    "text",
    [
        "It sells [[acme#Past|their]] goods. It is like Acme.",
        "It is [[Tool|like Acme is]].",
        "{{Box|a={{b}}|owner=Acme}}",
        "<ref>It is like Acme.</ref>",
        "<!-- It is like Acme. -->",
        "<nowiki>It is like Acme.</nowiki>",
        "It is <code>like Acme</code> and <math>Acme</math>.",
        "\n like Acme, preformatted",
        "See [https://example.org/ a word on Acme here] or https://example.org/Acme now.",
        "[[File:At Acme now.jpg|thumb|135px]] [[Category:Like Acme]]",
        "\n== Sale to Acme ==\nIt was sold.",
        '\n{| class="Acme"\n|-\n| title="Acme" | x\n|}',
        'She said "we are nothing like Acme at all" to him.',
        "He wrote “to Acme” on it.",
        "<blockquote>It is like Acme.</blockquote>",
        "\n== References ==\nIt is like Acme.\n=== More ===\nIt is like Acme.",
        "Its staff are Acmeists, or ''Acme''ites, or {{lang|de|Über}}Acme types.",
        "It is at the Acme Rocket Works, by the Old Acme gate, or at Smith-Acme.",
        "It is also called '''Acme''' by some.",
        "It was sold [Acme] and not kept.",
    ],
)
def test_nothing_is_linked_where_that_would_harm_the_page(model, text):
    assert "Acme" not in targets(mentions(model, LEAD + text))


def test_a_word_with_an_apostrophe_is_not_linked_as_half_of_a_compound(model):
    assert targets(mentions(model, f"{LEAD}It is ka'lin work.")) == ["Ka'lin"]
    assert targets(mentions(model, f"{LEAD}It is avar-ka'lin work.")) == []


@pytest.mark.parametrize("marks", ['""', "“”", "«»", "‘’"])
def test_a_name_that_is_quoted_whole_is_linked(model, marks):
    assert targets(mentions(model, f"{LEAD}It is like {marks[0]}Marie Curie{marks[1]} at last.")) == ["Marie Curie"]


def test_a_link_in_the_infobox_does_not_rule_out_one_in_the_prose(model):
    assert targets(mentions(model, "{{Infobox|owner=[[Acme]]}}" + LEAD + "It is like Acme.")) == ["Acme"]


def test_a_part_of_a_name_is_left_alone_whether_or_not_the_whole_has_a_page(model):
    assert targets(mentions(model, LEAD + "It was Marie Curie in the New York Times.")) == ["Marie Curie"]


def test_dates_units_and_everyday_words_stay_plain(model):
    assert mentions(model, LEAD + "It ran 5 km on May 5, 1990, for the most part.") == ()


def test_the_operator_can_exclude_a_section(model, data):
    text = LEAD + "\n== Plot ==\n=== End ===\nIt is like Acme.\n== Past ==\nIt was at York."
    strict = Recommender.load(data, Settings(skip_sections=("plot",)))
    assert (set(targets(mentions(model, text))), targets(mentions(strict, text))) == ({"Acme", "York"}, ["York"])


@pytest.mark.parametrize(("topic", "target"), [("sky", "Mercury (planet)"), ("lab", "Mercury (element)")])
def test_context_chooses_between_namesakes(model, topic, target):
    assert targets(mentions(model, paragraph(random.Random(0), topic, ["Mercury"]))) == [target]


def test_a_phrase_whose_usual_page_is_linked_is_not_offered_in_a_rare_sense(tmp_path):
    pages = {f"Firm {letter}": "It was sold to [[Acme]] at last." for letter in "abcde"}
    pages |= {"Game": "It was made by [[Acme Studios|Acme]] alone.", "Acme": "A firm.", "Acme Studios": "A studio."}
    assert mentions(learn(tmp_path, pages), LEAD + "It sells [[Acme]] goods. It was sold to Acme.") == ()


def test_an_ending_learned_from_other_words_is_understood(model):
    assert [one.wikitext for one in mentions(model, LEAD + "It needs mordants too.")] == ["[[mordant]]s"]


def test_text_without_spaces_is_linked_by_its_longest_name(model):
    assert {one.text for one in mentions(model, "'''例'''係江西嗰學堂，屬南昌大學。")} == {"江西", "南昌大學"}


def test_an_empty_draft_has_no_mentions(model):
    assert ask(model, "Acme", "").mentions == ()


@pytest.mark.parametrize(
    ("text", "target", "dialect", "expected"),
    [
        ("mordants", "Mordant", Dialect(), "[[mordant]]s"),
        ("mercury", "Mercury (element)", Dialect(), "[[Mercury (element)|mercury]]"),
        ("Acme's", "Acme", Dialect(), "[[Acme|Acme's]]"),
        ("lidnän", "Lidn", Dialect(), "[[Lidn|lidnän]]"),
        ("lidnän", "Lidn", Dialect(link_trail="[a-zä]"), "[[lidn]]än"),
        ("mordants", "Mordant", Dialect(link_trail=NO_TRAIL), "[[Mordant|mordants]]"),
        ("webmention", "Webmention", Dialect(capitalised=False), "[[Webmention|webmention]]"),
    ],
)
def test_a_link_is_written_in_the_shortest_right_way(text, target, dialect, expected):
    assert as_link(text, target, dialect) == expected
