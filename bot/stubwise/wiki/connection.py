"""The one place that sets pywikibot up and calls a wiki's API.

pywikibot's `Page` is not used: given a title with an interwiki prefix, it calls that other wiki.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, quote, urlsplit

import pywikibot
import requests
from pywikibot import config
from pywikibot.comms import http
from pywikibot.data import api
from pywikibot.family import AutoFamily
from pywikibot.login import LoginStatus

from stubwise.errors import StubwiseError
from stubwise.wiki import transport
from stubwise.wiki.account import Account, find_account
from stubwise.wiki.replies import api_answer, describe
from stubwise.wiki.transport import NoAnswer, Transport, WikiUnavailable
from stubwise.wiki.url import find_api, parse_url

__all__ = ["ApiError", "LoginFailed", "Wiki", "WikiUnavailable", "connect"]

log = logging.getLogger(__name__)

HOW_TO_LOG_IN = "Set STUBWISE_USERNAME and STUBWISE_PASSWORD, or write a user-config.py (docs/operating.md)."
SITEINFO = "general", "namespaces", "namespacealiases", "interwikimap", "magicwords", "extensions"
READ_ACTIONS = "query", "parse", "compare", "expandtemplates"
MAXLAG = 5  # seconds of database lag at which we step back, for reads as for writes
RATE_WINDOW = 60  # seconds over which MediaWiki counts edits, unless the wiki names another span
RATE_TRIES = 8  # a quarter of the window apart: a sliding window may take two spans to drain


class ApiError(StubwiseError):
    """The wiki understood a request and refused it."""

    def __init__(self, code: str, info: str) -> None:
        self.code, self.info = code, " ".join(info.split())
        super().__init__(f"The wiki refused a request ({code}): {self.info}")


class LoginFailed(StubwiseError):
    pass


def connect(url: str, data: Path, *, contact: str | None = None, need_login: bool = False) -> Wiki:
    """Finds the API at a pasted URL, and logs in if the operator has given an account."""
    pasted = parse_url(url)
    account = find_account(pasted)
    _configure(data, account)
    has_oauth = len(http.get_authentication(pasted.geturl()) or ()) == 4
    if need_login and not (account.password or has_oauth):
        lacking = f"user-config.py has no password for {account.name}" if account.name else "Editing needs a login"
        raise LoginFailed(f"{lacking}. {HOW_TO_LOG_IN}")
    line = Transport(pasted.hostname or "", _user_agent(pasted, account, contact))
    site = _Site(find_api(pasted, line), account, line)
    wiki = Wiki(site)
    if account.password or has_oauth:
        site.login()
    wiki.siteinfo  # noqa: B018 - a private wiki shows itself now, not in the middle of a job
    return wiki


class Wiki:
    """Replies are in `formatversion=2`. A list is sent as one parameter; None and False are left out."""

    def __init__(self, site: _Site) -> None:
        self._site = site
        self.api_url = site.api_url
        self._guests: list[Transport] = []

    def request(self, **parameters: Any) -> dict:
        """One call. An expired session is renewed. A read is retried after a fault, and a write never is."""
        assertion = {"assert": "user"} if self.user else {}
        return self._site.call(**assertion, **parameters)

    def query(self, **parameters: Any) -> Iterator[dict]:
        """The `query` part of each reply, for as long as the wiki has more. One page may be spread over several."""
        position: dict | None = {}
        while position is not None:
            reply = self.request(action="query", **parameters | position)
            yield reply.get("query", {})
            position = reply.get("continue")

    @contextmanager
    def optional(self, signal: str) -> Iterator[None]:
        """Ends the block with a warning if the wiki fails in it, unless the wiki then answers nothing at all."""
        try:
            yield
        except (ApiError, WikiUnavailable) as error:
            if isinstance(error, WikiUnavailable):
                self.request(action="query")
            log.warning("Going on without %s. %s", signal, error)

    def visit(self, likely_api: str | None, page_url: str) -> Wiki:
        """Another wiki, read as a guest: neither our login nor our cookies go there."""
        url = parse_url(page_url)
        line = Transport(url.hostname or "", self._site.line.user_agent, guest=True)
        self._guests.append(line)
        return Wiki(_Site(find_api(url, line, likely_api), Account(), line))

    @cached_property
    def siteinfo(self) -> dict:
        return self.request(action="query", meta="siteinfo", siprop=SITEINFO)["query"]

    @property
    def user(self) -> str | None:
        return self._site.user()

    @property
    def rights(self) -> frozenset[str]:
        return frozenset(self._site.userinfo["rights"] if self.user else ())

    @property
    def edit_token(self) -> str:
        return self._site.tokens["csrf"]

    @property
    def batch_size(self) -> int:
        """How many titles one request may name."""
        return 500 if "apihighlimits" in self.rights else 50

    @property
    def requests(self) -> int:
        """How many have been sent, with retries."""
        return self._site.line.requests

    @property
    def requests_elsewhere(self) -> int:
        """How many have been sent to the wikis that were visited."""
        return sum(line.requests for line in self._guests)


def _configure(data: Path, account: Account) -> None:
    # Nothing that we use writes a file. If a later pywikibot does, it lands in the data folder.
    config.base_dir = str(data.absolute() / "pywikibot")
    config.authenticate = account.authenticate
    config.max_retries = len(transport.PAUSES)
    logging.getLogger("pywiki").disabled = True  # it logs the parameters of a failed request, passwords too


def _user_agent(url: SplitResult, account: Account, contact: str | None) -> str:
    user = f"{url.hostname}; User:{http.user_agent_username(account.name)}" if account.name else None
    about = quote("; ".join(filter(None, [contact, user])), safe=" !#$%&'*+,/:;=?@[]") or "no contact given"
    products = http.USER_AGENT_PRODUCTS
    return f"Stubwise/{version('stubwise')} ({about}) {products['pwb']} {products['http_backend']}"


class _Site(pywikibot.site.APISite):  # type: ignore[misc]
    """A site that never prompts, and keeps neither cookies nor pickled replies on disk."""

    def __init__(self, api_url: str, account: Account, line: Transport) -> None:
        self.api_url, self.account, self.line = api_url, account, line
        super().__init__("stubwise", AutoFamily("stubwise", api_url))

    def call(self, **parameters: Any) -> dict:
        return self._request(parameters={"formatversion": 2, **parameters}).submit()

    def _request(self, **options: Any) -> _Request:
        parameters = {"maxlag": MAXLAG, **options["parameters"]}
        return _Request(self, parameters=parameters, throttle=False, use_get=parameters["action"] in READ_ACTIONS)

    def simple_request(self, **parameters: Any) -> _Request:
        return self._request(parameters=parameters)

    def is_oauth_token_available(self) -> bool:
        return not self.line.guest and super().is_oauth_token_available()

    def has_extension(self, name: str) -> bool:
        return False  # or pywikibot would ask for site info again, to add ProofreadPage's data to every query

    def get_tokens(self, types: list[str]) -> dict[str, str]:
        return super().get_tokens(types or ["csrf"])

    def login(self, autocreate: bool = False, user: str | None = None, *, cookie_only: bool = False) -> None:
        """pywikibot calls this again when a session has expired."""
        if cookie_only:
            return
        account, host = self.account, self.line.host
        if self.line.guest:
            raise LoginFailed(f"{host} is private.")
        self._loginstatus = LoginStatus.IN_PROGRESS
        if not self.is_oauth_token_available():
            if not account.password:
                raise LoginFailed(f"{host} is private, so reading it needs a login. {HOW_TO_LOG_IN}")
            if urlsplit(self.api_url).scheme == "http" and not transport.is_loopback(host):
                log.warning("%s does not use https, so the password is sent unencrypted.", host)
            token = self.get_tokens(["login"])["login"]
            reply = self.call(action="login", lgname=account.login_name, lgpassword=account.password, lgtoken=token)
            if reply["login"]["result"] != "Success":
                reason = " ".join(str(reply["login"].get("reason", reply["login"]["result"])).split())
                raise LoginFailed(f"{host} refused the login of {account.login_name}: {reason}")
        del self.userinfo
        name = self.userinfo["name"]
        if "anon" in self.userinfo or (not account.password and account.name not in ("", name)):
            raise LoginFailed(f"{host} takes us for {name}, not for {account.name or 'the bot'}. Check the login.")
        self._username = name
        self._loginstatus = LoginStatus.AS_USER


class _Request(api.Request):  # type: ignore[misc]
    """Fails with a StubwiseError, and never repeats a write that may have gone through."""

    site: _Site
    last_error: dict

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._pauses, self._rate_tries = iter(transport.PAUSES), iter(range(RATE_TRIES))

    def submit(self) -> dict:
        try:
            return super().submit()
        except pywikibot.exceptions.APIError as error:
            raise ApiError(error.code, error.info) from None
        except pywikibot.exceptions.NoUsernameError as error:  # how pywikibot reports bad OAuth keys
            raise LoginFailed(str(error)) from None

    def _http_request(
        self, use_get: bool, uri: str, data: Any, headers: Any, paramstring: str
    ) -> tuple[requests.Response, bool]:
        url, form = (f"{self.site.api_url}?{paramstring}", None) if use_get else (self.site.api_url, paramstring)
        pauses = () if self.write else transport.PAUSES
        return self.site.line.send(url, form, pauses=pauses, is_read=self.action in READ_ACTIONS), use_get

    def _json_loads(self, response: requests.Response) -> dict | None:
        if (answer := api_answer(response, self.action)) is not None:
            return answer
        message = f"{self.site.api_url} did not answer as MediaWiki does, but with {describe(response)}"
        if response.status_code >= HTTPStatus.MULTIPLE_CHOICES:  # turned away, and asking again would not help
            raise WikiUnavailable(message)
        transport.pause(iter(()) if self.write else self._pauses, NoAnswer(message))
        return None

    def _ratelimited(self) -> None:
        """Waits out a limit such as a new account's 8 edits a minute. One that is counted by the hour ends the run."""
        limits = self.site.userinfo.get("ratelimits", {}).get(self.action, {}).values()
        window = max((limit["seconds"] for limit in limits), default=RATE_WINDOW)
        pause = min(window, transport.LONGEST_WAIT) / 4
        transport.pause((pause for _ in self._rate_tries), WikiUnavailable(self._take_error()))

    def wait(self, delay: int | None = None, **options: Any) -> None:
        """pywikibot calls this after an error that may pass: a read-only wiki, a busy search, a database fault."""
        if self.write and self.last_error["code"] != "readonly":
            raise NoAnswer(self._take_error())
        transport.pause(self._pauses, WikiUnavailable(self._take_error()))

    def _take_error(self) -> str:
        """Clears it too, since pywikibot gives up on meeting the same error twice."""
        code, info = self.last_error["code"], " ".join(str(self.last_error["info"]).split())
        self.last_error = dict.fromkeys(["code", "info"])
        return f"{self.site.line.host} is not taking requests ({code}): {info}"
