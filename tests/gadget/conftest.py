import itertools
import json

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.sandbox import ADMIN, EDITOR, Sandbox
from stubwise.gadget.installer import CONFIG, GADGET_HOME
from tests.gadget.driver import WINDOW, Editor
from tests.gadget.pages import STUB, post
from tests.gadget.setting_up import SETTINGS, add_discussion_tools, add_support, install_gadget, log_in, opt_in
from tests.serve.running import serving
from tests.shared_folders import built_once
from tests.wiki_fixtures import chromium_options

expect.set_options(timeout=60_000)
_numbers = itertools.count(1)

# A browser with no graphics card draws each frame of a progress bar or a sliding toolbar on the processor.
STILL = """* { animation: none !important; }
:not(.oo-ui-toolbar) { transition: none !important; }
.oo-ui-toolbar { transition-duration: 1ms !important; } /* VisualEditor waits for its end */"""


@pytest.fixture(scope="package")
def installed(sample_original, tmp_path_factory):
    """The sample wiki with the gadget and DiscussionTools, made once for all workers. It is not served."""

    def install(folder):
        with Sandbox.create(folder, *SETTINGS, like=sample_original) as wiki:
            add_support(wiki)
            add_discussion_tools(wiki)
            install_gadget(wiki, tmp_path_factory.mktemp("data"), "--to", "User:StubBot/Overview")
            wiki.edit("MediaWiki:Common.css", STILL, ADMIN)
            opt_in(wiki)

    return Sandbox(built_once(tmp_path_factory, "gadget-wiki", install))


@pytest.fixture(scope="package")
def wiki(installed, tmp_path_factory):
    """A copy of that, with no backend."""
    with Sandbox.create(tmp_path_factory.mktemp("wiki"), like=installed) as wiki:
        yield wiki


@pytest.fixture(scope="package")
def served_wiki(installed, tmp_path_factory):
    """Another, for the backend. Cookies take no notice of ports, so its own have other names."""
    with Sandbox.create(tmp_path_factory.mktemp("wiki"), "$wgCookiePrefix = 'served';", like=installed) as wiki:
        yield wiki


@pytest.fixture(scope="package")
def server(served_wiki, talkative):
    with serving(talkative, "--workers", "2", "--origin", served_wiki.url) as server:
        served_wiki.edit(GADGET_HOME + CONFIG, json.dumps({"backend": server.url, "overview": None}), ADMIN)
        yield server


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="package")
def tab(chromium, tmp_path_factory):
    """One tab for all tests. With a profile on disk the editors' scripts are compiled once, and not for each page."""
    profile = tmp_path_factory.mktemp("chromium")
    with chromium.launch_persistent_context(profile, viewport=WINDOW, **chromium_options()) as context:
        context.set_default_timeout(60_000)
        context.on("dialog", lambda dialog: dialog.accept())
        yield context.pages[0]


def is_our_deprecation(entry):
    return "deprecated" in entry.text and ("getAttachedRoot" in entry.text or "stubwise" in entry.location["url"])


@pytest.fixture
def editor(tab, wiki):
    errors = []
    listeners = {
        "pageerror": lambda error: errors.append(error.stack),
        "console": lambda entry: is_our_deprecation(entry) and errors.append(entry.text),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    log_in(tab.context, wiki, EDITOR)
    editor = Editor(tab, wiki)
    yield editor
    editor.leave()
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert errors == []


@pytest.fixture
def stub(wiki):
    """`stub(text, talk)` saves an article with the bot's post on its talk page, and returns its title."""

    def save(text=STUB, talk=post):
        title = f"Tungstic acid {next(_numbers)}"
        revision = wiki.edit(title, text) if text else 0
        if talk:
            wiki.edit(f"Talk:{title}", talk(revision), summary="Stubwise: suggestions")
        return title

    return save
