"""Drives an ordinary Firefox through WebDriver BiDi. Playwright needs commands that Debian's Firefox ESR lacks."""

import json
import re
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

from websockets.sync.client import connect

from scripts import install

CONTROL = "\ue009"
TIMEOUT = 40
# No name is looked up, so it reaches nothing but the wiki's address on loopback.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}
# Each spare process takes a second to start.
PREFERENCES |= {"browser.newtab.preload": False, "dom.ipc.processPrelaunch.enabled": False, "fission.autostart": False}


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers = socket, count()
        self._send("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": 1400, "height": 900})

    def _send(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv(TIMEOUT))).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def _perform(self, kind, actions):
        self._send("input.performActions", context=self._tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def wait_for(self, expression, timeout=TIMEOUT):
        """The value of a JavaScript expression, once it is neither false nor an error."""
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            reply = self._send(
                "script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=True
            )
            value = reply.get("result", {})
            if value.get("value"):
                return value
            time.sleep(0.05)
        raise AssertionError(f"Still false: {expression}")

    def click(self, selector, tries=20):
        """The panel may be drawn again between finding the element and moving to it."""
        element = self.wait_for(f"document.querySelector({json.dumps(selector)})")
        origin = {"type": "element", "element": {"sharedId": element["sharedId"]}}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        try:
            self._perform("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses])
        except AssertionError as error:
            if not tries or not re.search("out of bounds|no such (node|element)", str(error)):
                raise
            time.sleep(0.25)
            self.click(selector, tries - 1)

    def click_until(self, selector, expression):
        """A click misses if its element is still sliding into place, as VisualEditor's toolbar does."""
        for _ in range(5):
            self.click(selector)
            with suppress(AssertionError):
                return self.wait_for(expression, timeout=10)
        return self.wait_for(expression)

    def press(self, *keys):
        """Holds the keys down together."""
        downs = [{"type": "keyDown", "value": key} for key in keys]
        self._perform("key", downs + [{"type": "keyUp", "value": key} for key in reversed(keys)])

    def type(self, text):
        for letter in text:
            self.press(letter)


@contextmanager
def running(profile):
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in PREFERENCES.items()))
    command = [install.firefox(), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    log = profile / "log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            deadline = time.monotonic() + TIMEOUT
            while not (address := re.search(r"ws://127\.0\.0\.1:\d+(?=\n)", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            with connect(f"{address[0]}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
