"""A throwaway MediaWiki on loopback, for the demo and the tests.

    python -m scripts.sandbox [--language CODE] [--port N] [--setting PHP] [DUMP]

The accounts are Admin, Editor and StubBot; `password` gives their passwords and `login` their bot passwords.
"""

import argparse
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Self
from xml.sax.saxutils import escape

import requests
import smart_open

from scripts import install

ADMIN, EDITOR, BOT = "Admin", "Editor", "StubBot"
BOT_PASSWORD = "0123456789abcdef0123456789abcdef"
GRANTS = "basic,highvolume,editpage,createeditmovepage,editmycssjs"
SETTINGS = Path(__file__).resolve().with_suffix(".php")
PHP = (
    "php",
    "-dopcache.enable=1",  # in memory only: with `opcache.file_cache`, PHP 8.2's server dropped connections
    "-dopcache.optimization_level=0",  # it takes longer than it saves in a server's short life
    "-dapc.enabled=0",  # with APCu the server would miss what maintenance scripts change
    "-dmemory_limit=1G",
    "-ddisplay_errors=0",
)
START_TIMEOUT = 30  # seconds; PHP listens within a tenth of one unless the machine is overloaded


class SandboxError(Exception):
    pass


def password(user: str) -> str:
    return f"{user}-sandbox-password"


def login(user: str = BOT) -> dict[str, str]:
    """The environment variables with which Stubwise logs in as this user."""
    return {"STUBWISE_USERNAME": f"{user}@sandbox", "STUBWISE_PASSWORD": BOT_PASSWORD}


class Sandbox:
    """A wiki that lives in `folder`. As a context manager it is served on a free port."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.url = ""
        self._server: subprocess.Popen | None = None
        self._sessions: dict[str | None, requests.Session] = {}

    @classmethod
    def create(cls, folder: Path, *settings: str, language: str = "en", like: Sandbox | None = None) -> Self:
        """A new wiki: empty, or a copy of another. `settings` are lines of LocalSettings.php."""
        shutil.copytree((like or _blank()).folder / "data", folder / "data")
        (folder / "settings.php").write_text((like.folder / "settings.php").read_text() if like else "")
        wiki = cls(folder)
        wiki.configure(*([] if like else [f"$wgLanguageCode = {json.dumps(language)};"]), *settings)
        return wiki

    def hand_over(self, archive: Path, *settings: str, **options: Any) -> Self:
        """A new wiki on this one's server, which spares PHP a second of compiling. The old files go to `archive`."""
        for path in list(self.folder.iterdir()):
            if path.name != "server.log":
                path.move_into(archive)
        wiki = self.create(self.folder, *settings, **options)
        wiki.url, wiki._server, self._server = self.url, self._server, None
        self.stop()
        return wiki

    @property
    def is_idle(self) -> bool:
        """Whether it is served, and has no connection open."""
        if not self._server or self._server.poll() is not None:
            return False
        log = (self.folder / "server.log").read_text(errors="replace")
        return log.count(" Accepted\n") == log.count(" Closing\n")

    def configure(self, *settings: str) -> None:
        """Adds lines to LocalSettings.php. They hold from the next request on."""
        with (self.folder / "settings.php").open("a") as file:
            file.writelines(f"{line}\n" for line in settings)

    @property
    def api_url(self) -> str:
        return f"{self.url}/api.php"

    def page_url(self, title: str, **query: str) -> str:
        return str(requests.Request("GET", f"{self.url}/index.php", params={"title": title, **query}).prepare().url)

    def start(self, port: int = 0) -> Self:
        log = self.folder / "server.log"
        with log.open("w") as output:
            self._server = subprocess.Popen(
                [*PHP, "-S", f"127.0.0.1:{port}", "-t", _mediawiki()],
                env=self._environment() | {"PHP_CLI_SERVER_WORKERS": "3"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # so that `stop` reaches the workers
            )
        deadline = time.monotonic() + START_TIMEOUT
        while not (started := re.search(r"\((http://[\d.:]+)\) started", log.read_text())):
            if self._server.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise SandboxError(f"PHP's server did not start: {log.read_text().strip()}")
            time.sleep(0.02)
        self.url = started[1]
        return self

    def stop(self) -> None:
        for session in self._sessions.values():
            session.close()
        self._sessions.clear()
        if self._server:
            with suppress(ProcessLookupError):
                os.killpg(self._server.pid, signal.SIGTERM)
            self._server.wait()
            self._server = None

    def __enter__(self) -> Self:
        return self if self._server else self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def maintain(self, script: str, *arguments: str | Path) -> str:
        """Runs one of MediaWiki's maintenance scripts, such as `runJobs`."""
        compiled = "-dopcache.enable_cli=1", f"-dopcache.file_cache={_shared()}", "-dopcache.file_cache_only=1"
        command = [*PHP, *compiled, _mediawiki() / "maintenance/run.php", script, *arguments]
        done = subprocess.run(command, env=self._environment(), capture_output=True, text=True, input="")
        if done.returncode:
            raise SandboxError(f"{script} failed: {done.stdout[-2000:]}{done.stderr[-2000:]}")
        return done.stdout

    def sql(self, statement: str, *values: object, database: str = "wiki") -> list[tuple]:
        with closing(sqlite3.connect(self.folder / f"data/{database}.sqlite", timeout=30)) as connection, connection:
            return connection.execute(statement, values).fetchall()

    def import_dump(self, dump: Path) -> None:
        """Loads an XML dump, compressed or not, with its history and its dates."""
        plain = self.folder / "import.xml"
        with smart_open.open(dump, "rb") as source, plain.open("wb") as target:
            shutil.copyfileobj(source, target)
        self._import(plain)

    def import_pages(self, pages: Mapping[str, str], timestamp: str = "2020-01-01T00:00:00Z") -> None:
        """Loads new pages, by title, as if Editor had written them long ago."""
        plain = self.folder / "import.xml"
        records = "".join(
            f"<page><title>{escape(title)}</title><revision><timestamp>{timestamp}</timestamp>"
            f"<contributor><username>{EDITOR}</username></contributor><text>{escape(text)}</text></revision></page>"
            for title, text in pages.items()
        )
        plain.write_text(f'<mediawiki version="0.11">{records}</mediawiki>', encoding="utf-8")
        self._import(plain)

    def _import(self, plain: Path) -> None:
        ((last_page,),) = self.sql("SELECT coalesce(max(page_id), 0) FROM page")
        self.maintain("importDump", "--no-updates", "--quiet", plain)
        plain.unlink()
        # Only now are all the templates there that add categories and links.
        self.maintain("refreshLinks", "--quiet", str(last_page + 1))
        self.maintain("rebuildtextindex", "--quiet")
        self.maintain("initSiteStats", "--update", "--quiet")

    def api(self, user: str | None = None, /, **parameters: Any) -> dict:
        """One API call, as `user` or anonymously. `token=True` stands for the user's edit token."""
        if user not in self._sessions:
            self._sessions[user] = requests.Session()
            self._sessions[user].trust_env = False  # no proxy
            if user:
                token = self.api(user, action="query", meta="tokens", type="login")["query"]["tokens"]["logintoken"]
                account = {"username": user, "password": password(user), "logintoken": token}
                self.api(user, action="clientlogin", loginreturnurl=self.url, **account)
        if parameters.get("token") is True:
            parameters["token"] = self.api(user, action="query", meta="tokens")["query"]["tokens"]["csrftoken"]
        reply = self._sessions[user].post(self.api_url, {"format": "json", "formatversion": 2, **parameters}).json()
        if "error" in reply:
            raise SandboxError(f"{reply['error']['code']}: {reply['error']['info']}")
        return reply

    def edit(self, title: str, text: str, user: str = EDITOR, **parameters: Any) -> int:
        """Saves a page, and returns the new revision's id (0 if nothing changed)."""
        reply = self.api(user, action="edit", title=title, text=text, assertuser=user, token=True, **parameters)
        if reply["edit"]["result"] != "Success":
            raise SandboxError(f"{title} was not saved: {reply}")
        return reply["edit"].get("newrevid", 0)

    def history(self, title: str) -> list[dict]:
        """Oldest first, each with its `revid`, `user`, `comment`, `timestamp`, `minor` and `text`."""
        wanted = {"rvprop": "ids|user|comment|timestamp|flags|content", "rvslots": "main", "rvdir": "newer"}
        reply = self.api(ADMIN, action="query", prop="revisions", titles=title, rvlimit="max", **wanted)
        revisions = reply["query"]["pages"][0].get("revisions", [])
        return [revision | {"text": revision["slots"]["main"].get("content")} for revision in revisions]

    def text(self, title: str) -> str | None:
        """The page's wikitext, or None if there is no such page."""
        history = self.history(title)
        return history[-1]["text"] if history else None

    def _environment(self) -> dict[str, str]:
        own = {"MW_CONFIG_FILE": SETTINGS, "STUBWISE_SANDBOX": self.folder, "STUBWISE_SANDBOX_CACHE": _shared()}
        return os.environ | {name: str(path) for name, path in own.items()}


_mediawiki = cache(install.mediawiki)


@cache
def _shared() -> Path:
    """Holds what all sandboxes share: the blank wiki, and compiled messages, styles and scripts."""
    recipe = bytes(_mediawiki()) + SETTINGS.read_bytes() + Path(__file__).read_bytes()
    folder = install.CACHE / f"sandbox-{sha256(recipe).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _blank() -> Sandbox:
    """The installed wiki of which the others are copies."""
    folder = _shared() / "blank"
    with install.cache_lock():
        if not folder.exists():
            draft = Path(tempfile.mkdtemp(dir=_shared()))
            _install(Sandbox(draft))
            draft.rename(folder)
    return Sandbox(folder)


def _install(wiki: Sandbox) -> None:
    options = {
        "dbtype": "sqlite", "dbname": "wiki", "dbpath": wiki.folder / "data", "confpath": wiki.folder,
        "server": "http://127.0.0.1", "scriptpath": "/", "skins": "Vector", "extensions": "AbuseFilter",
        "pass": password(ADMIN),
    }  # fmt: skip
    command = [*PHP, _mediawiki() / "maintenance/run.php", "install"]
    command += [*(f"--{name}={value}" for name, value in options.items()), "Sandbox", ADMIN]
    # The installer refuses to run if it finds settings, as it would in a MediaWiki folder that is in use.
    environment = os.environ | {"MW_CONFIG_FILE": str(wiki.folder / "LocalSettings.php")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SandboxError(f"MediaWiki's installer failed: {done.stdout[-2000:]}{done.stderr[-2000:]}")
    wiki.configure()
    wiki.sql("DELETE FROM interwiki")  # every row names another host
    wiki.maintain("createAndPromote", "--bot", BOT, password(BOT))
    wiki.maintain("createAndPromote", EDITOR, password(EDITOR))
    for user, grants in {BOT: GRANTS, EDITOR: GRANTS, ADMIN: f"{GRANTS},editinterface,editsiteconfig"}.items():
        wiki.maintain("createBotPassword", "--appid=sandbox", f"--grants={grants}", user, BOT_PASSWORD)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.sandbox", description="Serve a throwaway MediaWiki.")
    parser.add_argument("dump", nargs="?", type=Path, help="an XML dump to load")
    parser.add_argument("--language", default="en", help="the content language")
    parser.add_argument("--port", type=int, default=0, help="default: a free one")
    parser.add_argument("--setting", action="append", default=[], metavar="PHP", help="a line of LocalSettings.php")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="stubwise-sandbox-") as folder:
        wiki = Sandbox.create(Path(folder), *arguments.setting, language=arguments.language)
        if arguments.dump:
            wiki.import_dump(arguments.dump)
        with wiki.start(arguments.port):
            print(f"{wiki.url}/index.php\nLog in as {EDITOR} with {password(EDITOR)}. For Stubwise:")
            print("export", *(f"{name}={value}" for name, value in login().items()))
            print("Ctrl-C stops the wiki and deletes it.", flush=True)
            signal.pause()


if __name__ == "__main__":
    try:
        main()
    except (SandboxError, install.MissingError, OSError) as error:
        sys.exit(f"sandbox: {error}")
