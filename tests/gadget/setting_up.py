import os
import subprocess
import sys

from scripts.sandbox import ADMIN, EDITOR, login, password
from tests.gadget.pages import SUPPORT

NO_POPUPS = ("hidebetawelcome", "hideusered", "hidetabdialog", "hidesourceswitchpopup", "hidevisualswitchpopup")
SETTINGS = (
    "$wgVisualEditorEnableVisualSectionEditing = true;",
    # With modules kept in localStorage, each page asks for another set of the rest, which the browser cannot cache.
    "$wgResourceLoaderStorageEnabled = false;",
    "$wgAPIModules['stashedit'] = ApiDisabled::class;",  # it parses the text at each pause, to save a moment later
)


def stubwise(*arguments, user=None, check=True):
    command = [sys.executable, "-m", "stubwise", *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | (login(user) if user else {}), capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return done


def install_gadget(wiki, data, *options, user=ADMIN):
    return stubwise("install-gadget", "--wiki", wiki.url, "--data", data, "--post", *options, user=user)


def add_support(wiki):
    wiki.import_pages(SUPPORT)
    for prefix in "elsewhere", "de":
        wiki.sql("INSERT INTO interwiki VALUES (?, 'http://127.0.0.1/$1', '', '', 0, 0)", prefix)


def add_discussion_tools(wiki):
    no_second_parse = "$wgLinterParseOnDerivedDataUpdate = $wgDiscussionToolsEnablePermalinksBackend = false;"
    wiki.configure("wfLoadExtensions( [ 'Linter', 'DiscussionTools' ] );", no_second_parse)
    wiki.maintain("update", "--quick", "--quiet")


def opt_in(wiki, gadget=True):
    options = [f"visualeditor-{name}=1" for name in NO_POPUPS] + ["gadget-stubwise=1"] * gadget
    wiki.api(EDITOR, action="options", change="|".join(options), token=True)


def log_in(context, wiki, user):
    query = {"action": "query", "meta": "tokens|userinfo", "type": "login", "format": "json"}
    found = context.request.get(wiki.api_url, params=query).json()["query"]
    if found["userinfo"]["name"] == user:
        return
    token = found["tokens"]["logintoken"]
    account = {"username": user, "password": password(user), "logintoken": token, "loginreturnurl": wiki.url}
    context.request.post(wiki.api_url, form={"action": "clientlogin", "format": "json", **account})
