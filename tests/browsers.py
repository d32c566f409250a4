"""Chromium and Firefox behind the same few calls. Playwright cannot drive a stock Firefox, so that speaks BiDi."""

import json
import re
import subprocess
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from programs import program
from websockets.sync.client import connect

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
# Under remote control Firefox turns off its updates and reports by itself. Without names it can reach no host either.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "browser.shell.checkDefaultBrowser": False}
KEYS = {
    "Enter": "\ue007",
    "Shift": "\ue008",
    "Escape": "\ue00c",
    "Space": " ",
    "PageUp": "\ue00e",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


class Tab:
    """`faults` gathers errors, and requests for anything but local files."""

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not self.js(condition):
            assert time.monotonic() < deadline, condition
            time.sleep(0.03)

    def text(self, selector):
        return self.js(f"document.querySelector({selector!r}).textContent")

    def click(self, selector, across=0.5):
        box = self.js(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        assert box["width"] > 1, f"{selector} is not on screen"
        self.click_at(round(box["x"] + across * box["width"]), round(box["y"] + box["height"] / 2))

    def note_request(self, address):
        if not address.startswith(("file:", "blob:", "data:", "about:")):
            self.faults.append(address)


class ChromiumTab(Tab):
    def __init__(self, browser, script, size, **options):
        self.faults = []
        self.page = page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        page.on("request", lambda request: self.note_request(request.url))
        page.add_init_script(script)
        self.open, self.js, self.reload, self.close = page.goto, page.evaluate, page.reload, page.close
        self.click_at = page.mouse.click

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)


class FirefoxTab(Tab):
    def __init__(self, socket, script, size):
        self.faults, self._socket = [], socket
        self._context = self.send("browsingContext.create", type="tab")["context"]
        only = {"contexts": [self._context]}
        self.send("script.addPreloadScript", functionDeclaration=f"() => {{{script}}}", **only)
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"], **only)
        self.tell("browsingContext.setViewport", viewport={"width": size[0], "height": size[1]})

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60)))["type"] == "event":
            event = message["params"]
            if "request" in event:
                self.note_request(event["request"]["url"])
            elif event["level"] == "error":
                self.faults.append(event["text"])
        assert message["type"] == "success", message
        return message["result"]

    def tell(self, method, **params):
        return self.send(method, context=self._context, **params)

    def open(self, address):
        self.tell("browsingContext.navigate", url=address, wait="complete")

    def reload(self):
        self.tell("browsingContext.reload", wait="complete")

    def close(self):
        self.tell("browsingContext.close")

    def js(self, expression):
        wrapped = f"JSON.stringify(({expression}) ?? null)"
        answer = self.send("script.evaluate", expression=wrapped, target={"context": self._context}, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def press(self, keys):
        actions = []
        for chord in keys.split():
            held = [KEYS.get(key, key) for key in chord.split("+")]
            actions += [{"type": "keyDown", "value": key} for key in held]
            actions += [{"type": "keyUp", "value": key} for key in reversed(held)]
        self.tell("input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def click_at(self, x, y):
        buttons = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "x": x, "y": y}, *buttons]
        self.tell("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])


@contextmanager
def chromium():
    """Gives a function that opens a tab, with a script to run before each page's own."""
    path = program("Chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--mute-audio"])
        yield lambda *given, **options: ChromiumTab(browser, *given, **options)


@contextmanager
def firefox(profile):
    settings = PREFERENCES | {"media.volume_scale": "0.0"}
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program("Firefox"), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    log = profile / "log.txt"
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            with connect(f"{_address(process, log)}/session", proxy=None, max_size=None) as socket:
                socket.send(json.dumps({"id": 0, "method": "session.new", "params": {"capabilities": {}}}))
                assert json.loads(socket.recv(60))["type"] == "success"
                yield lambda *given: FirefoxTab(socket, *given)
        finally:
            process.terminate()


def _address(process, log):
    deadline = time.monotonic() + 60
    while not (found := re.search(r"listening on (ws://\S+)\n", log.read_text())):
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.1)
    return found[1]
