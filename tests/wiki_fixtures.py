"""Real MediaWikis on loopback, and a real browser."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from scripts import install
from scripts.sandbox import Sandbox, login
from tests.shared_folders import built_once


@pytest.fixture(autouse=True)
def no_login_of_the_developer(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in ("STUBWISE_USERNAME", "STUBWISE_PASSWORD", "PYWIKIBOT_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def bot_login(no_login_of_the_developer: None, monkeypatch: pytest.MonkeyPatch) -> None:
    """Stubwise logs in as StubBot, in this process and in those that it starts."""
    for name, value in login().items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def used_wikis() -> Iterator[list[Sandbox]]:
    """Those of earlier tests, still served."""
    wikis: list[Sandbox] = []
    yield wikis
    for wiki in wikis:
        wiki.stop()


@pytest.fixture
def make_wiki(tmp_path_factory: pytest.TempPathFactory, used_wikis: list[Sandbox]) -> Iterator[Callable[..., Sandbox]]:
    """`make_wiki(*settings, language="en", like=None)` starts a wiki that lasts for this test."""
    made = []

    def make(*settings: str, **options) -> Sandbox:
        while used_wikis and not used_wikis[-1].is_idle:
            used_wikis.pop().stop()  # a late request must not reach the next test's wiki
        create = used_wikis.pop().hand_over if used_wikis else Sandbox.create
        made.append(create(tmp_path_factory.mktemp("wiki"), *settings, **options).__enter__())
        return made[-1]

    yield make
    used_wikis += made


@pytest.fixture
def sandbox(make_wiki: Callable[..., Sandbox]) -> Sandbox:
    """An empty wiki for this test alone."""
    return make_wiki()


@pytest.fixture(scope="session")
def sample_original(sample_dump: Path, tmp_path_factory: pytest.TempPathFactory) -> Sandbox:
    """The sample dump, imported once for all workers. It is not served: copy it with `like=`."""
    folder = built_once(tmp_path_factory, "sample-wiki", lambda draft: Sandbox.create(draft).import_dump(sample_dump))
    return Sandbox(folder)


@pytest.fixture
def sample_sandbox(make_wiki: Callable[..., Sandbox], sample_original: Sandbox) -> Sandbox:
    """A wiki with the sample dump's pages, for this test alone."""
    return make_wiki(like=sample_original)


def chromium_options() -> dict:
    """For Playwright to launch a Chromium that can reach loopback only."""
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    return {"executable_path": install.chromium(), "args": [*offline, "--disable-gpu"]}


@pytest.fixture(scope="module")
def browser() -> Iterator:
    """Playwright's `Browser`."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**chromium_options())
