import re
from pathlib import Path
from unittest.mock import patch

import msgspec
import mwparserfromhell
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubwise.wikitext import brackets
from stubwise.wikitext.article import Article, Place
from stubwise.wikitext.dialect import Dialect
from stubwise.wikitext.parser import MAX_SIZE, UnreadablePage, parse
from tests import sample_wiki
from tests.wikitext.pages import CASES, MARKUP

ODD = ["\0", "\ud800", "\r\n", "\ufeff", "\x01", "\x03", "🌍", "İ", "&#xD800;", "<gallery>", "</gallery>", "<ſource>"]
soups = st.lists(st.sampled_from(MARKUP + ODD) | st.text(max_size=2), max_size=40).map("".join)


def read(text):
    return parse("Page", text, Dialect())


@pytest.mark.parametrize("name", CASES)
def test_a_case_reads_as_written_down(name):
    case = CASES[name]
    article = read(case["text"])
    in_runs = " ".join(case["text"][run.start : run.start + run.length] for run in article.runs)
    assert re.findall(r"\b(?:yes|no)\b", in_runs) == re.findall(r"\byes\b", case["text"])
    found = {
        "prose": article.prose,
        "headings": [[heading.level, heading.text] for heading in article.headings],
        "links": [[link.target, link.anchor, link.place.name] for link in article.links],
        "templates": [[template.name, list(template.parameters)] for template in article.templates],
        "categories": article.categories,
        "bold": [article.prose[start:end] for start, end in article.bold],
        "italic": [article.prose[start:end] for start, end in article.italic],
    }
    expected = {key: value for key, value in case.items() if key not in ("text", "mediawiki")}
    assert {key: found[key] for key in expected} == expected


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(soups)
def test_any_text_gives_exact_offsets_and_an_article_that_can_be_stored(text):
    article = read(text)
    end = 0
    for run in article.runs:
        assert run.start >= end
        end = run.start + run.length
        assert article.prose[run.at : run.at + run.length] == text[run.start : end]
        assert not re.search(r"[\n\r\0]|\[\[|\]\]|\{\{|\}\}|''", text[run.start : end])
    for link in article.links:
        assert (text[link.start : link.start + 2], text[link.end - 2 : link.end]) == ("[[", "]]")
        assert (link.place is Place.PROSE) == (link.at >= 0)
        assert link.at < 0 or article.prose.startswith(link.anchor, link.at)
    for part in (*article.links, *article.headings, *article.templates):
        assert not any(run.start < part.end and part.start < run.start + run.length for run in article.runs)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(article), type=Article) == article


@pytest.mark.parametrize("name", [name for name in CASES if "\r" not in CASES[name]["text"]])
def test_windows_line_ends_and_a_byte_order_mark_change_only_offsets(name):
    def meaning(article):
        headings = [(heading.text, heading.at) for heading in article.headings]
        links = [(link.target, link.anchor, link.at) for link in article.links]
        return article.prose, article.bold, headings, links, [(box.name, box.parameters) for box in article.templates]

    text = CASES[name]["text"]
    assert meaning(read("\ufeff" + text.replace("\n", "\r\n"))) == meaning(read(text))


def test_the_token_stream_agrees_with_mwparserfromhells_tree():
    pages = [revisions[-1][-1] for revisions in sample_wiki.histories(per_kind=10).values()]
    for text in pages:
        article, tree = read(text), mwparserfromhell.parse(text)
        assert [text[h.start : h.end] for h in article.headings] == [str(h) for h in tree.filter_headings()]
        assert [text[t.start : t.end] for t in article.templates] == list(map(str, tree.filter_templates(False)))
        links = [str(link) for link in tree.filter_wikilinks() if ":" not in link.title]
        assert [text[link.start : link.end] for link in article.links] == links
    assert sum(len(read(text).links) for text in pages) > 100


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from([case["text"] for case in CASES.values()]), max_size=12).map("\n".join))
def test_a_page_that_is_tokenized_in_pieces_reads_the_same(text):
    whole = read(text)
    with patch.object(brackets, "PIECE", 1):
        assert read(text) == whole


@pytest.mark.parametrize("row", ["|a||b||c||d||e||f||g||h\n", "[[a|b]]{{c|||||||||||d}}"])
def test_a_long_page_may_have_more_parts_than_one_template(row):
    assert [heading.text for heading in read(row * (brackets.MAX_PARTS // 10) + "\n==End==").headings] == ["End"]


@pytest.mark.parametrize(
    "text",
    [
        "{{a|" * 4000,
        "[[a|" * 4000,
        "{{a|" * 40 + "}}" * 40,
        "{{a" + "|b" * brackets.MAX_PARTS + "}}",
        "[[a]]" * (brackets.MAX_BRACKETS + 1),
        "a" * (MAX_SIZE + 1),
    ],
    ids=len,
)
def test_a_tangled_or_huge_page_is_refused_by_name(text):
    with pytest.raises(UnreadablePage, match=r"^Page: "):
        read(text)


@pytest.mark.parametrize("piece", ["= a ", "<ref>", "<code>", "<x>", "'''a", "\n{|", "[//a ", "-{a", "[{{a}}", "]]}}"])
def test_other_markup_may_be_left_open_any_number_of_times(piece):
    assert [heading.text for heading in read(piece * 20_000 + "x\n== End ==").headings] == ["End"]


def test_citations_know_their_section_and_whether_they_are_in_a_footnote():
    text = "<ref>{{cite|url=http://a.example/x_(y)}}<!-- http://c.example --></ref>\n==A==\n(see https://b.example/z)."
    found = [(cited.url, cited.section, cited.in_reference) for cited in read(text).citations]
    assert found == [("http://a.example/x_(y)", -1, True), ("https://b.example/z", 0, False)]


def test_top_level_headings_are_those_under_no_other():
    article = read("===A===\n====B====\n==C==\n===D===\n=E=\n==F==")
    assert [article.headings[index].text for index in article.top_level] == ["A", "C", "E", "F"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("{{Multiple issues|a=1|b=1|c=1|d=1}}{{Infobox person|name=A}} Text.", "Infobox person"),
        ("{{About|a|b|c|d}}{{Valdkund|a=1|b=1|c=1}} Text.", "Valdkund"),
        ("{{Multiple issues|a=1|b=1|c=1}}{{Cleanup|date=1|reason=1|section=1}} Text.", None),
        ("Text. {{cite book|title=1|last=1|year=1}} More.", None),
        ("Text.\n{{Persondata|a=1|b=1|c=1}}\n[[Category:A]]", None),
        ("Text.\n==A==\n{{Infobox album|a=1|b=1|c=1}}", None),
    ],
)
def test_notices_and_boxes_further_down_are_no_infobox(text, name):
    infobox = read(text).infobox
    assert (infobox and infobox.name) == name


def test_the_example_in_the_manual_holds():
    manual = (Path(__file__).parents[2] / "docs/harvest.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
