"""What the gadget does to the text, in each editor. The suggestions come from a post."""

import re

import pytest
from playwright.sync_api import expect

from tests.gadget.driver import CODEMIRROR, MODES, NOTE, SOURCE, VISUAL, WIKIEDITOR
from tests.gadget.pages import STUB, changed, post

LINKED_MORDANT = "a mordant and a dye in", "a [[mordant]] and a dye in"
WITH_SAFETY = "== Ref", "== Safety ==\nIt is mild.\n\n== Ref"
SCRIPTS = "*modules=startup*"  # blocked, it stands for a Save before any script has loaded


def take_three_and_undo_them(editor):
    editor.click("Mentions", "Mordant", "Link")
    editor.click("Links", "Scheelite", "Add to")
    editor.add_section("Safety")
    for tab, count in ("Sections", 3), ("Links", 3), ("Mentions", 2):
        expect(editor.panel.get_by_role("tab", name=tab)).to_have_text(f"{tab} {count - 1}")
        editor.undo()
        expect(editor.panel.get_by_role("tab", name=tab)).to_have_text(f"{tab} {count}")
    expect(editor.panel.get_by_role("status")).to_have_text("")


@pytest.mark.parametrize("mode", [*MODES, CODEMIRROR])
def test_each_kind_of_suggestion_is_one_step_of_undo_and_is_saved_in_its_place(editor, stub, mode):
    editor.start(stub(), mode).open_panel()
    editor.type_after("yellow solid", " 🟡 of low solubility")
    take_three_and_undo_them(editor)
    editor.click("Mentions", "Mordant", "Link")
    editor.click("Mentions", "Textile", "Link")
    editor.add_section("History")
    editor.add_section("Preparation", "It is made from")
    editor.click("Links", "Tungsten trioxide", "Insert")
    editor.add_section("Safety", "It is mild.")
    editor.click("Links", "Scheelite", "Add to")
    editor.click("Links", "Wolframite", "Add to")
    assert len(editor.wiki.history(editor.title)) == 1

    saved = editor.save("Added history")

    # The visual editor puts a blank line before any new list.
    assert saved["text"].replace("also ==\n\n", "also ==\n") == changed(
        STUB,
        ("yellow solid", "yellow solid 🟡 of low solubility"),
        LINKED_MORDANT,
        ("textiles", "[[Textile|textiles]]"),
        ("== Uses ==", "== Preparation ==\nIt is made from [[Tungsten trioxide]]\n\n== Uses =="),
        ("== Ref", "== Safety ==\nIt is mild.\n\n== See also ==\n* [[Scheelite]]\n* [[Wolframite]]\n\n== Ref"),
    )
    assert saved["comment"] == f"Added history {NOTE}"


def test_editing_one_section_offers_only_what_fits_in_it(editor, stub):
    editor.start(stub(), section="0").open_panel()
    assert editor.offered("Mentions") == []
    expect(editor.tab("Sections").get_by_role("button", name="Add the section")).to_have_count(1)
    expect(editor.tab("Links").get_by_role("button", name="See also")).to_have_count(0)


@pytest.mark.parametrize("mode", MODES)
def test_editing_one_section_saves_the_rest_of_the_page_as_it_was(editor, stub, mode):
    editor.start(stub(), mode, section="1").open_panel()
    if mode == VISUAL:
        expect(editor.page.locator(".ve-ce-surface")).not_to_contain_text("yellow solid")
    editor.click("Mentions", "Mordant", "Link")
    editor.add_section("Preparation")
    editor.add_section("Safety", "It is mild.")
    saved = editor.save()

    assert saved["text"] == changed(STUB, LINKED_MORDANT, WITH_SAFETY)
    assert saved["comment"] == f"/* Uses */ {NOTE}"


@pytest.mark.parametrize("mode", [WIKIEDITOR, VISUAL])
def test_of_two_equal_sentences_the_one_that_was_meant_gets_the_link(editor, stub, mode):
    text = "😀😀😀 Start.\n\nIt is a mordant here.\n\nIt is a mordant here."
    start = text.rindex("mordant")
    item = f'* It is a <span data-mention="Mordant" data-text="mordant" data-start="{start}">x</span> here.'
    editor.start(stub(text, lambda revision: post(revision, item, version=1)), mode).open_panel()
    editor.type_after("Start.", " Enough new words to move the first of the two past the second.")
    editor.click("Mentions", "Mordant", "Link")

    assert editor.save()["text"].endswith("It is a mordant here.\n\nIt is a [[mordant]] here.")


def test_a_mention_whose_sentence_is_rewritten_does_not_move_to_other_words(editor, stub):
    editor.start(stub()).open_panel()
    assert "Mordant" in editor.offered("Mentions")
    editor.page.locator("#wpTextbox1").fill(
        changed(STUB, ("It is used as a mordant and a dye in", "It is a pigment and a dye in"))
    )

    expect(editor.tab("Mentions").locator(".stubwise-card__title")).to_have_text(["Textile"])


def test_the_visual_editor_links_selected_words_and_refuses_what_is_not_prose(editor, stub):
    text = changed(STUB, ("yellow solid", "[[Colour|yellow]] solid, see https://a.example or\n{|\n|cell\n|}\nthe rest"))
    editor.start(stub(text), VISUAL).open_panel()
    for words in None, "yel", "Use", "a.exa", "cel":  # unplaced, and in a link, a heading, an address and a table
        if words:
            editor.put_cursor_after(words)
        editor.click("Links", "Scheelite", "Insert")
        expect(editor.panel.get_by_role("status")).to_contain_text("only go in running text")
    editor.put_cursor_after("taste", selecting=True)
    editor.click("Links", "Scheelite", "Insert")
    editor.put_cursor_after("in tex")
    editor.click("Links", "Wolframite", "Insert")

    assert editor.save()["text"] == changed(text, ("taste", "[[Scheelite|taste]]"), ("tiles", "tiles [[Wolframite]]"))


@pytest.mark.parametrize("mode", [SOURCE, VISUAL])
def test_keys_clicks_and_a_closed_save_dialog_change_only_what_was_meant(editor, stub, mode):
    page = editor.start(stub(), mode).open_panel().page
    editor.put_cursor_after("yellow")
    editor.tab("Mentions").get_by_role("button", name="Link mordant").press("Enter")
    page.wait_for_timeout(300)  # the editor would take the focus after a moment
    page.keyboard.press("Enter")
    page.wait_for_timeout(300)
    page.keyboard.press("Enter")
    editor.tab("Sections").get_by_role("button", name="Add the section Safety").dblclick()
    page.keyboard.type("x")
    page.keyboard.press("Backspace")
    editor.open_save_dialog().press("Escape")
    expect(page.locator(".ve-ui-mwSaveDialog")).to_be_hidden()
    expect(page.locator(".ve-ce-attachedRootNode").first).to_be_focused()
    page.keyboard.type("It is mild.")

    saved = editor.save()

    text = changed(STUB, LINKED_MORDANT, ("textiles", "[[Textile|textiles]]"), WITH_SAFETY)
    assert (saved["text"], saved["comment"]) == (text, NOTE)

    # The page has not been loaded again, and the gadget has no part in this next edit.
    page.locator("html.ve-active").wait_for(state="detached")
    page.evaluate("window.isSamePage = true")
    page.locator("#ca-ve-edit a" if mode == VISUAL else "#ca-edit a").click()
    editor.wait_until_ready()
    editor.type_after("yellow", "ish")
    assert page.evaluate("window.isSamePage")
    assert editor.save("Colour")["comment"] == "Colour"


def submit(editor, button):
    with editor.page.expect_navigation():
        editor.page.locator(button).click()


def test_a_preview_keeps_the_panel_and_the_waiting_heading_but_a_quick_save_has_none(editor, stub):
    page = editor.start(stub()).open_panel().page
    editor.click("Mentions", "Mordant", "Link")
    editor.add_section("Safety")
    editor.add_section("History")
    page.locator("#wpSummary").fill("Added")
    submit(editor, "#wpPreview")

    expect(editor.panel.get_by_role("tab", name="Sections")).to_have_text("Sections 1")
    expect(page.locator("#wpSummary")).to_have_value("Added")
    editor.type_after("== Safety ==\n", "It is mild.")
    editor.block(SCRIPTS)
    submit(editor, "#wpDiff")
    saved = editor.save()

    assert (saved["text"], saved["comment"]) == (changed(STUB, LINKED_MORDANT, WITH_SAFETY), f"Added {NOTE}")


def test_an_empty_heading_is_the_gadgets_after_redo_and_forward_but_not_once_the_editor_types_it(editor, stub):
    editor.go_away()
    page = editor.start(stub()).open_panel().page
    editor.add_section("History")
    editor.undo()
    editor.type_after("textiles.", "\n\n== History ==")
    editor.add_section("Safety")
    editor.undo()
    page.keyboard.press("Control+Shift+z")
    page.go_back()
    page.go_forward()
    expect(page.locator("#wpTextbox1")).to_have_value(re.compile("== Safety =="))
    editor.wait_until_ready()

    saved = editor.save()

    assert (saved["text"], saved["comment"]) == (changed(STUB, ("textiles.", "textiles.\n\n== History ==")), "")


@pytest.mark.parametrize("mode", [WIKIEDITOR, CODEMIRROR, VISUAL])
def test_after_back_or_a_switch_a_save_before_any_script_has_no_empty_heading(editor, stub, mode):
    page = editor.start(stub(), mode).open_panel().page
    editor.add_section("Safety", "It is mild.")
    editor.add_section("History")
    editor.block(SCRIPTS)
    if mode == VISUAL:
        with page.expect_navigation(url=re.compile("action=submit")):
            editor.ask_for(WIKIEDITOR)
    else:
        editor.go_away()
        page.go_back()
    assert page.evaluate("window.mw") is None

    saved = editor.save()

    assert (saved["text"], saved["comment"]) == (changed(STUB, WITH_SAFETY), NOTE)


def test_an_edit_check_that_is_backed_out_of_leaves_the_waiting_heading_to_write_under(editor, stub):
    page = editor.start(stub(), VISUAL, ecenable="1").open_panel().page
    claim = "It is made by boiling the ore in a strong acid for a day and a night."
    editor.add_section("Preparation")
    page.keyboard.insert_text(claim)
    editor.add_section("Safety")
    page.locator(".ve-ui-toolbar-saveButton").click()
    page.locator(".oo-ui-tool-name-editCheckBack a").click()

    expect(page.locator(".ve-ui-editCheck-toolbar")).to_have_count(0)
    expect(page.locator(".ve-ce-surface h2")).to_have_text(["Preparation", "Uses", "Safety", "References"])


@pytest.mark.parametrize(("first", "then", "query"), [(WIKIEDITOR, VISUAL, {}), (VISUAL, WIKIEDITOR, {"section": "1"})])
def test_empty_headings_follow_a_switch_of_editor_and_leave_the_blank_lines_alone(editor, stub, first, then, query):
    text = changed(STUB, ("\n\n== Ref", "\n\n== Ref" if query else "\n\n\n== Ref"))
    editor.start(stub(text), first, **query).open_panel()
    for heading in "Preparation", "Safety", "History":
        editor.add_section(heading)
    editor.switch_to(then)
    expect(editor.panel.get_by_role("tab", name="Sections")).to_have_text("Sections 0")
    editor.click("Mentions", "Mordant", "Link")

    assert editor.save()["text"] == changed(text, LINKED_MORDANT)


@pytest.mark.parametrize("mode", [VISUAL, SOURCE])
def test_what_is_typed_before_a_busy_browser_runs_its_timers_is_kept(editor, stub, mode):
    """Under load, a browser handles keys before timers, and VisualEditor learns of its focus from one."""
    editor.start(stub(), mode, section="1").open_panel()
    editor.add_section("Preparation")
    editor.tab("Sections")
    editor.page.locator(".ve-ce-surface-focused").wait_for(state="detached")
    editor.page.evaluate("""() => {
        const {setTimeout} = window;
        window.setTimeout = (call, delay, ...more) => setTimeout(call, delay || 1500, ...more);
        window.release = () => { window.setTimeout = setTimeout; };
    }""")
    editor.add_section("Safety", "It is mild.")
    editor.page.evaluate("release()")
    assert editor.save()["text"] == changed(STUB, WITH_SAFETY)
