"""Passages and inbound links, from the recommender and from a post that only points at them."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.gadget.driver import MODES, NOTE, VISUAL, WIKIEDITOR, Editor
from tests.gadget.pages import ITEMS, changed, post
from tests.sample_wiki import HANDBOOK, SURVEY, described_town, stubs

# The stub has the handbook already, in other words and without a name.
OWN = "<ref>[https://handbook.example/w Handbook]</ref>"
STUB = f"'''Tungstic acid''' is a yellow solid.{OWN}\n\n== References ==\n<references />"
SENTENCES = [
    '[[SUBJECT|The acid]] was first made from [[scheelite]]<!-- check --> in 1781.<ref name="survey" />{{efn|Or 1782}}',
    f"It irritates the eyes.<ref>{HANDBOOK}</ref>",
]


class TestPassagesFromTheRecommender:
    @pytest.fixture
    def wiki(self, served_wiki, server):
        return served_wiki

    @pytest.mark.parametrize("mode", MODES)
    def test_a_stub_gets_a_saved_section_with_working_references(self, editor, wiki, mode):
        def card(words):
            return editor.tab("Passages").locator(".stubwise-card", has_text=words)

        def take(words, button, outcome):
            card(words).get_by_role("button", name=button).click()
            expect(editor.panel.get_by_role("status")).to_contain_text(outcome)

        title = described_town()
        # The stub has the handbook already, in other words and without a name.
        cited = "[[Freedonia]].", "[[Freedonia]].<ref>[https://handbook.example/w Handbook]</ref>"
        text = changed(stubs("Geography")[title], cited)
        wiki.edit(title, text)
        editor.start(title, mode).open_panel()
        copied = f"{title} was granted its [[market charter]] in 1781.<ref>{SURVEY}</ref>"
        expect(card("1781").locator("pre")).to_have_text(copied)
        heading = editor.offered("Sections")[0]
        editor.add_section(heading)
        take("floods", "Cite", "after the words that it supports")
        take("floods", "Copy", "Your summary will name")
        expect(editor.panel).not_to_contain_text("floods")
        editor.undo()
        expect(editor.panel).to_contain_text("floods")
        editor.page.keyboard.type("Boots are needed.")
        take("floods", "Cite", "Cited the source")
        take("1781", "Copy", "Your summary will name")
        editor.page.keyboard.type(" So.")

        saved = editor.save("Grown")

        name = ":0" if mode == VISUAL else "handbook.example"
        assert saved["text"] == changed(
            text,
            ("<ref>", f'<ref name="{name}">'),
            ("== Ref", f'== {heading} ==\nBoots are needed.<ref name="{name}" /> {copied} So.\n\n== Ref'),
        )
        assert (
            saved["comment"]
            == f"Grown Contains text copied from [[Freedonia]]; see its history for attribution. {NOTE}"
        )
        shown = wiki.api(action="parse", page=title, prop="text|externallinks")["parse"]
        assert "cite-error" not in shown["text"]
        assert shown["text"].count('class="reference-text"') == 2
        assert sorted(shown["externallinks"]) == ["https://handbook.example/w", "https://survey.example/towns"]


@pytest.fixture
def stub_with_passages(stub, wiki):
    title = stub(STUB, talk=None)
    sentences = [sentence.replace("SUBJECT", title) for sentence in SENTENCES]
    text = f'🧪 A metal.<ref name="survey">{SURVEY}</ref> {" ".join(sentences)} More.'
    revision = wiki.edit(f"Beside {title}", text)
    items = " ".join(
        f"<bdi data-passage data-revision-{revision} data-start-{text.index(sentence)} "
        f"data-end-{text.index(sentence) + len(sentence)}>[[Beside {title}]]</bdi>"
        for sentence in sentences
    )
    wiki.edit(f"Talk:{title}", post(wiki.history(title)[-1]["revid"], f"{ITEMS}\n* {items}"))
    return title


def test_a_visual_editor_that_fails_at_a_reference_says_so_and_changes_nothing(editor, stub_with_passages):
    """Cite's model is still changing, so this takes away what the gadget relies on: before a change, and amid one."""
    editor.start(stub_with_passages, VISUAL).open_panel()
    editor.type_after("yellow solid", " powder")
    copy = editor.tab("Passages").locator(".stubwise-card", has_text="irritates").get_by_role("button", name="Copy")
    status = editor.panel.get_by_role("status")
    fail_once = """name => {
        const node = ve.dm.MWReferenceNode.prototype, real = node[name];
        node[name] = () => { node[name] = real; throw new TypeError(`${name} is not a function`); };
    }"""
    for method in "isEditable", "getClonedElement":
        editor.page.evaluate(fail_once, method)
        copy.click()
        expect(status).to_contain_text("nothing was changed")
        editor.type_after("powder", "y")
        expect(status).to_have_text("")

    saved = editor.save()
    assert (saved["text"], saved["comment"]) == (changed(STUB, ("solid", "solid powderyy")), "")


def test_a_copy_that_is_undone_is_not_credited_and_a_site_leads_to_a_search(editor, stub_with_passages):
    editor.start(stub_with_passages).open_panel()
    address = editor.tab("Sections").get_by_role("link", name="nature.com").get_attribute("href")
    assert parse_qs(urlsplit(address).query) == {"q": [f"site:nature.com {stub_with_passages}"]}

    copied = f"The acid was first made from [[scheelite]] in 1781.<ref>{SURVEY}</ref>"
    expect(editor.tab("Passages").locator("pre").first).to_have_text(copied)
    editor.type_after("yellow solid", " powder")
    editor.tab("Passages").get_by_role("button", name="Copy").first.click()
    expect(editor.panel.get_by_role("status")).to_contain_text("Your summary will name")
    editor.undo()

    saved = editor.save()
    assert (saved["text"], saved["comment"]) == (changed(STUB, ("solid", "solid powder")), "")


@pytest.mark.parametrize("mode", [WIKIEDITOR, VISUAL])
def test_an_article_that_should_link_here_opens_with_the_link_one_click_away(editor, stub, wiki, mode):
    source = f"Ores in {mode}"
    title = stub(talk=lambda revision: post(revision, f"<bdi data-inbound>[[{source}]]</bdi>"))
    wiki.edit(source, f"Ores. They yield {title.lower()}, which is yellow.")
    editor.start(title, mode).open_panel()

    with editor.page.context.expect_page() as opened:
        editor.tab("Inbound").get_by_role("link", name=f"Open {source}").click()
    with opened.value as page:
        other = Editor(page, wiki, mode, source)
        other.panel.get_by_role("button", name=f"Link {title.lower()} to {title}").click()

        assert other.save()["text"] == f"Ores. They yield [[{title.lower()}]], which is yellow."
