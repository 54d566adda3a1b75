"""What the gadget makes of a post, which anyone may have edited."""

import re

from playwright.sync_api import expect

from tests.gadget.pages import ITEMS, ITEMS_IN_FORMAT_1, STUB, changed, post

TABS = "Sections", "Mentions", "Links"

TAMPERED = """\
# <b data-section="Safety">x</b> <small>&lt;img src=x onerror="window.hacked=1"&gt;</small>
# <b data-section="A ==&#10;&#123;&#123;delete&#125;&#125;&#10;== B">x</b>
# <b data-section="&lt;img src=x onerror=window.hacked=1&gt;">x</b>
# <b data-section="Signed &#126;&#126;&#126;&#126;">x</b>
# <b data-section="Visit https&#58;//spam.example">x</b>
# <b data-section="= Title =">x</b>
* <span data-link="Scheelite" data-under="&lt;b&gt;Bold&lt;/b&gt;">x</span>
* <span data-link="A&#93;&#93;&#123;&#123;delete&#125;&#125;&#91;&#91;B">x</span>
* <span data-link="A&#124;label">x</span>
* <span data-link="Category:Spam">x</span>
* <span data-link="File:Spam.png">x</span>
* <span data-link=":Category:Spam">x</span>
* <span data-link="elsewhere:Spam">x</span>
* <span data-link="//spam.example">x</span>
* <span data-mention="Infobox" data-text="Infobox chemical" data-start="2">x</span>
* <span data-mention="elsewhere:Spam" data-text="solid" data-start="x">x</span>
* <span data-mention="Heading" data-text="Uses" data-start="-5">x</span>
* <span data-mention="Textile" data-text="textiles" data-start="1e99">x</span>.&lt;script&gt;
* <span data-mention="Yellow" data-text="yellow">x</span> solid, with no mordant taste &lt;i&gt;
<span data-source="javascript:window.hacked=1">x</span> <span data-source="spam.example">x</span>"""


def test_a_tampered_post_puts_no_markup_in_the_panel_or_the_article(editor, stub):
    editor.start(stub(talk=lambda revision: post(revision, TAMPERED, "&#123;&#123;delete&#125;&#125;", 1))).open_panel()

    assert [editor.offered(tab) for tab in TABS] == [["Safety"], ["Yellow"], ["Scheelite"]]
    expect(editor.tab("Links").get_by_role("button", name="Add to")).to_have_count(0)
    expect(editor.tab("Mentions")).to_contain_text("<i>")
    expect(editor.tab("Sections")).to_contain_text('<img src=x onerror="window.hacked=1">')
    assert editor.panel.locator("img, script, i, b").count() == 0
    origins = set(editor.panel.locator("a").evaluate_all("links => links.map(a => a.origin)"))
    assert origins == {editor.wiki.url, "https://duckduckgo.com"}  # a site leads to a search on it, never to itself
    assert editor.page.evaluate("window.hacked") is None
    editor.click("Mentions", "Yellow", "Link")
    editor.add_section("Safety", "Mild.")
    assert editor.save()["text"] == changed(STUB, ("yellow", "[[yellow]]"), ("== Ref", "== Safety ==\nMild.\n\n== Ref"))


def test_what_is_struck_out_or_already_in_the_article_is_not_offered(editor, stub, wiki):
    history, site = "<b><bdi data-section data-score-60>History</bdi></b>", "<bdi data-source>rsc.org</bdi>"
    items = changed(
        ITEMS,
        (history, f"{{{{strikethrough|{history}}}}}"),
        (site, f"<s>{site}</s>"),
        ("[[Scheelite]]", "<del>[[Scheelite]]</del>"),
    )
    title = stub(talk=lambda revision: post(revision, items))
    wiki.edit(title, changed(STUB, ("in textiles.", "in [[textile]]s and [[tungsten oxide]].\n===safety===\nMild.")))
    assert "data-mw-comment" in wiki.api(action="parse", page=f"Talk:{title}")["parse"]["text"]  # DiscussionTools

    editor.start(title).open_panel()

    assert [editor.offered(tab) for tab in TABS] == [["Preparation"], ["Mordant"], ["Wolframite"]]
    expect(editor.tab("Sections").get_by_role("link", name=re.compile(r"\.(com|org)"))).to_have_text(["nature.com"])
    expect(editor.tab("Sections").get_by_role("link", name="Boric acid")).to_have_count(1)
    expect(editor.tab("Mentions").locator(".stubwise-card")).to_contain_text(
        "It is used as a mordant and a dye in textiles.A mordant is a substance that sets dyes on fabric."
    )


def test_a_rejected_section_heads_no_links_and_late_descriptions_leave_the_focus_alone(editor, stub):
    held = []
    items = changed(ITEMS_IN_FORMAT_1, (">History<", "><s>History</s><"))
    editor.start(stub(talk=lambda revision: post(revision, items, version=1)))
    editor.page.route(re.compile("rvsection=0"), lambda route: held.append(route))
    button = editor.open_panel().tab("Mentions").get_by_role("button", name="Link textiles")
    button.focus()

    held.pop().continue_()

    expect(editor.panel).to_contain_text("sets dyes on fabric")
    expect(button).to_be_focused()
    expect(editor.tab("Links").get_by_role("heading")).to_have_text(
        ["Preparation", "Safety", "Anywhere in the article"]
    )
    editor.click("Sections", "Safety", "Dismiss")
    expect(editor.tab("Links").get_by_role("heading")).to_have_text(["Preparation", "Anywhere in the article"])


def test_the_overview_serves_too_and_rejections_outlast_an_archived_post(editor, stub, wiki):
    title = stub(talk=lambda revision: post(revision, '* <del><span data-link="Scheelite">x</span></del>'))
    wiki.edit(f"Talk:{title}", "Archived.")
    revision = wiki.history(title)[-1]["revid"]
    wiki.edit(
        "User:StubBot/Overview",
        '{|\n|- data-stubwise="1" data-title="Other" data-revision="1"\n| <span data-link="Iron">x</span>\n'
        f'|- data-stubwise="1" data-title="{title}" data-revision="{revision}"\n'
        '| <span data-link="Scheelite">x</span> <span data-link="Wolframite">x</span> '
        f'<span data-mention="Mordant" data-text="mordant" data-start="{STUB.rindex("mordant")}">x</span>\n|}}',
    )

    editor.start(title).open_panel()

    assert editor.offered("Links") == ["Wolframite"]
    expect(editor.tab("Mentions").locator(".stubwise-sentence")).to_have_text(
        "It is used as a mordant and a dye in textiles."
    )
    expect(editor.tab("Sections")).to_have_text("No sections to suggest.")


def test_the_panel_says_when_the_wiki_cannot_be_reached_and_when_there_is_no_post(editor, stub):
    editor.block("*/api.php*")
    editor.start(stub(talk=None)).open_panel()
    expect(editor.panel.get_by_role("alert")).to_contain_text("could not be read from the wiki")

    editor.block()
    editor.panel.get_by_role("button", name="Try again").click()

    expect(editor.panel.get_by_role("alert")).to_have_text("The bot has posted no suggestions for this page.")
