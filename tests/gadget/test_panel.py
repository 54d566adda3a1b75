import json

from playwright.sync_api import expect

from scripts.sandbox import ADMIN, BOT
from tests.gadget.driver import VISUAL, Editor
from tests.gadget.pages import STUB
from tests.gadget.setting_up import install_gadget, log_in
from tests.wiki_fixtures import chromium_options


def test_only_the_button_loads_for_a_reader_and_the_rest_works_by_keyboard(editor, stub):
    page, title = editor.page, stub()
    page.goto(editor.wiki.page_url(title))
    page.wait_for_function("window.mw?.config?.get('stubwiseButton')")
    assert page.evaluate("mw.loader.getState('ext.gadget.stubwise-panel')") == "registered"

    editor.start(title)
    editor.button.press("Enter")
    expect(editor.panel.get_by_role("status")).to_have_text("8 suggestions.")
    for key in "Tab", "Tab", "ArrowRight", "Tab", "Tab":
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Link mordant to Mordant")).to_be_focused()
    page.keyboard.press("Enter")

    expect(editor.panel.get_by_role("status")).to_have_text("Linked to Mordant.")
    expect(page.get_by_role("button", name="Link textiles to Textile")).to_be_focused()
    page.keyboard.press("Escape")
    expect(editor.panel).to_have_count(0)
    expect(page.locator("#wpTextbox1")).to_be_focused()


def test_what_is_dismissed_stays_dismissed_until_it_is_restored(editor, stub):
    editor.start(stub()).open_panel()
    editor.click("Sections", "Safety", "Dismiss")
    editor.click("Mentions", "Mordant", "Dismiss")

    editor.start(editor.title).open_panel()

    assert (editor.offered("Mentions"), editor.offered("Sections")) == (["Textile"], ["Preparation", "History"])
    editor.click("Sections", "History", "Dismiss")
    expect(editor.panel.get_by_role("status")).to_have_text("Dismissed History.")
    editor.panel.get_by_role("button", name="Restore 3 dismissed").click()
    expect(editor.panel.get_by_role("status")).to_have_text("")
    expect(editor.panel.locator(".stubwise-card__title")).to_have_text(["Preparation", "Safety", "History"])


def test_a_right_to_left_interface_gets_its_translation_on_the_other_side(editor, stub, wiki):
    wiki.edit("MediaWiki:Stubwise-messages.json", json.dumps({"he": {"stubwise-gadget-tab-links": "קישורים"}}), ADMIN)
    editor.page.route("**/api.php*", lambda route: route.continue_())  # with a route, the browser uses no cache

    editor.start(stub(), uselang="he").open_panel()

    expect(editor.panel.get_by_role("tab")).to_have_text(["Sections 3", "Mentions 2", "קישורים 3"])
    assert editor.panel.bounding_box()["x"] == 0


def test_vectors_sticky_header_leaves_the_close_button_free(editor, stub):
    editor.start(stub(STUB + "\n\nText." * 60), VISUAL).open_panel()
    editor.page.evaluate("document.body.classList.add('vector-sticky-header-visible'); scrollTo(0, 900)")
    header = editor.page.locator(".vector-sticky-header-container")
    expect(header).to_be_visible()

    assert header.bounding_box()["width"] <= editor.panel.bounding_box()["x"]
    editor.panel.get_by_role("button", name="Close").click()
    expect(editor.panel).to_have_count(0)


def test_the_user_script_works_for_an_account_without_admin_rights(chromium, stub, wiki, tmp_path):
    install_gadget(wiki, tmp_path, "--user", user=BOT)
    with chromium.launch(**chromium_options()) as browser:
        context = browser.new_context(viewport={"width": 500, "height": 800})
        log_in(context, wiki, BOT)
        wiki.api(BOT, action="options", change="visualeditor-hidebetawelcome=1", token=True)
        editor = Editor(context.new_page(), wiki).start(stub()).open_panel()
        editor.click("Mentions", "Mordant", "Link")

        assert editor.panel.bounding_box()["y"] > 300  # a narrow window has it at the bottom
        assert "a [[mordant]] and" in editor.save()["text"]
