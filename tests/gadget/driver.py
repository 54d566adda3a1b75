"""Uses the gadget as an editor does, in any of the editing modes."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

from scripts.sandbox import EDITOR, Sandbox

WIKIEDITOR, CODEMIRROR, SOURCE, VISUAL = "wikieditor", "codemirror", "source", "visual"
MODES = WIKIEDITOR, SOURCE, VISUAL
NOTE = "(with Stubwise)"
WINDOW = {"width": 1400, "height": 900}

QUERIES = {
    WIKIEDITOR: {"action": "submit"},
    CODEMIRROR: {"action": "submit"},
    SOURCE: {"veaction": "editsource"},
    VISUAL: {"veaction": "edit"},
}
_with_codemirror: dict[Sandbox, bool] = {}  # the editor's preference on each wiki
BENCH = Path(__file__).with_name("bench.js").read_text(encoding="utf-8")


@dataclass
class Editor:
    page: Page
    wiki: Sandbox
    mode: str = WIKIEDITOR
    title: str = ""

    def start(self, title, mode=WIKIEDITOR, **query):
        self.title, self.mode = title, mode
        if _with_codemirror.get(self.wiki, False) != (mode == CODEMIRROR):
            _with_codemirror[self.wiki] = mode == CODEMIRROR
            self.wiki.api(EDITOR, action="options", change=f"usecodemirror={int(mode == CODEMIRROR)}", token=True)
        self.page.goto(self.wiki.page_url(title, **QUERIES[mode], **query))
        self.wait_until_ready()
        return self

    def go_away(self):
        self.page.goto(f"{self.wiki.url}/resources/assets/poweredby_mediawiki.svg")  # a blank page has another process

    def leave(self):
        """Makes the tab ready for another test."""
        self.go_away()
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.set_viewport_size(WINDOW)
        if "_network" in vars(self):
            self._network.detach()

    def block(self, *addresses):
        """From now on just these fail, with `*` for any text. A route would turn the browser's cache off."""
        self._network.send("Network.setBlockedURLs", {"urls": list(addresses)})

    @cached_property
    def _network(self):
        session = self.page.context.new_cdp_session(self.page)
        session.send("Network.enable")
        return session

    def wait_until_ready(self):
        if self.in_visual_editor:
            # It gets this class last, when it has placed the cursor and written a section's name in the summary.
            self.page.locator("html.ve-active").wait_for(state="attached")
            self.page.wait_for_function("ve.init.target.active && !ve.init.target.activating")
        elif self.mode == CODEMIRROR:
            self.page.locator(".cm-content").wait_for()
        self.button.wait_for()

    def switch_to(self, mode):
        self.ask_for(mode)
        self.wait_until_ready()

    def ask_for(self, mode):
        """Starts a switch between WikiEditor and the visual mode."""
        switch = ".ve-ui-toolbar-group-editMode" if self.in_visual_editor else ".ve-init-mw-editSwitch"
        self.page.locator(f"{switch} .oo-ui-popupToolGroup-handle").click()
        self.page.locator(f".oo-ui-tool-name-editMode{'Visual' if mode == VISUAL else 'Source'} a").click()
        self.mode = mode

    @property
    def in_visual_editor(self):
        return self.mode in (SOURCE, VISUAL)

    @property
    def button(self) -> Locator:
        return self.page.locator(".oo-ui-tool-name-stubwise a" if self.in_visual_editor else "[rel=stubwise] a")

    @property
    def panel(self) -> Locator:
        return self.page.locator(".stubwise-panel")

    def open_panel(self):
        self.button.click()
        expect(self.panel.locator("[aria-busy=false]")).to_be_attached()
        return self

    def tab(self, name) -> Locator:
        self.panel.get_by_role("tab", name=name).click()
        return self.panel.get_by_role("tabpanel")

    def offered(self, tab):
        return self.tab(tab).locator(".stubwise-card__title").all_inner_texts()

    def click(self, tab, name, button):
        title = self.page.locator(".stubwise-card__title").get_by_text(name, exact=True)
        self.tab(tab).locator(".stubwise-card", has=title).get_by_role("button", name=re.compile(f"^{button}")).click()

    def add_section(self, heading, text=""):
        self.click("Sections", heading, "Add")
        self.page.keyboard.type(text)

    def put_cursor_after(self, words, selecting=False):
        """`words` must be plain text that occurs once."""
        self.page.evaluate(
            """([words, selecting, mode]) => {
                const surface = mode === 'visual' && ve.init.target.getSurface();
                const box = $('#wpTextbox1');
                const text = surface
                    ? surface.getModel().getDocument().data.getText(true) : box.textSelection('getContents');
                const end = text.indexOf(words) + words.length, start = selecting ? end - words.length : end;
                const view = (mode === 'visual' || mode === 'source') && ve.init.target.getSurface().getView();
                if (view) { view.focus(); view.activate(); } else box.trigger('focus');
                if (surface) surface.getModel().setLinearSelection(new ve.Range(start, end));
                else box.textSelection('setSelection', {start, end});
            }""",
            [words, selecting, self.mode],
        )
        if self.in_visual_editor:
            self.page.locator(".ve-ce-surface-focused").wait_for()

    def type_after(self, words, text):
        self.put_cursor_after(words)
        self.page.keyboard.type(text)

    def bench(self, script, *arguments):
        """Runs an async function in the page, with the tools of bench.js as its first argument."""
        return self.page.evaluate(f"values => ({script})(({BENCH})(), ...values)", list(arguments))

    def undo(self):
        if self.in_visual_editor:  # it heeds no shortcut until it has noticed the focus
            self.page.locator(".ve-ce-surface-focused").wait_for()
        self.page.keyboard.press("Control+z")

    def open_save_dialog(self) -> Locator:
        self.page.locator(".ve-ui-toolbar-saveButton").click()
        summary = self.page.locator(".ve-ui-mwSaveDialog-summary textarea").first
        expect(summary).to_be_focused()
        return summary

    def save(self, summary=""):
        """Types a summary after any that is there, and returns the saved revision."""
        if self.in_visual_editor:
            self.open_save_dialog().press_sequentially(summary)
            save = self.page.locator(".ve-ui-mwSaveDialog .oo-ui-processDialog-actions-primary a")
            save.click()
            save.wait_for(state="hidden")
        else:
            if summary:
                self.page.locator("#wpSummary").press("End")
                self.page.keyboard.type(summary)
            with self.page.expect_response(lambda reply: reply.status == 302):
                self.page.locator("#wpSave").click()
        return self.wiki.history(self.title)[-1]
