"""Undo and the cursor are the browser's own, so they are tried in a second one."""

import json

import pytest

from scripts.sandbox import EDITOR, password
from tests.gadget.driver import BENCH, QUERIES, VISUAL, WIKIEDITOR
from tests.gadget.firefox import CONTROL, running
from tests.gadget.pages import STUB, changed


@pytest.fixture(scope="module")
def firefox(wiki, tmp_path_factory):
    with running(tmp_path_factory.mktemp("firefox")) as firefox:
        firefox.open(wiki.page_url("Special:BlankPage"))
        account = f"{json.dumps(EDITOR)}, {json.dumps(password(EDITOR))}"
        firefox.wait_for(f"Promise.resolve(mw.loader.using('mediawiki.api').then(() => new mw.Api().login({account})))")
        yield firefox


@pytest.mark.parametrize("mode", [WIKIEDITOR, VISUAL])
def test_undo_takes_back_each_action_and_typing_goes_on_at_the_cursor(firefox, wiki, stub, mode):
    def use(tab, label):
        button = f'.stubwise-card [aria-label^="{label}"]'
        firefox.click_until(f"#stubwise-tab-{tab}", f"document.querySelector('{button}')")
        firefox.click_until(button, f"!document.querySelector('{button}')")

    firefox.open(wiki.page_url(stub(), **QUERIES[mode]))
    if mode != WIKIEDITOR:
        firefox.wait_for("ve.init.target.active && !ve.init.target.activating && $('html.ve-active').length")
    tool = "[rel=stubwise] a" if mode == WIKIEDITOR else ".oo-ui-tool-name-stubwise a"
    firefox.click_until(tool, "document.querySelector('.stubwise-card')")
    use("mentions", "Link mordant")
    use("mentions", "Link textiles")
    use("sections", "Add the section History")
    for tab, count in ("sections", 3), ("mentions", 1):
        firefox.press(CONTROL, "z")
        firefox.wait_for(f"$('#stubwise-tab-{tab} .stubwise-count').text() === '{count}'")
    use("sections", "Add the section Safety")
    firefox.type("Like")
    use("links", "Insert a link to Scheelite")
    firefox.type(".")

    assert firefox.wait_for(f"({BENCH})().saved()")["value"] == changed(
        STUB,
        ("a mordant and a dye in", "a [[mordant]] and a dye in"),
        ("== Ref", "== Safety ==\nLike [[Scheelite]].\n\n== Ref"),
    )
