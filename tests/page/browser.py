"""Headless Chromium, driven by the DevTools protocol over a pair of pipes."""

import base64
import contextlib
import json
import os
import select
import signal
import subprocess

import harness

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
KEY_CODES = {
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
COMPLAINTS = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")


class Browser:
    """One tab. Use it in a `with` statement. `profile` is a folder for all that Chromium writes."""

    def __init__(self, profile):
        flags = [*FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(
            # Chromium reads commands from descriptor 3 and answers on 4.
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env=os.environ | {"XDG_CONFIG_HOME": str(profile), "XDG_CACHE_HOME": str(profile)},
            start_new_session=True,
        )
        self.unread = b""
        self.command_count = 0
        self.session = {}
        self.events = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """Chromium quits when its pipe closes. Then whatever remains of its group is ended."""
        with self.process:
            self.process.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(10)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def receive(self):
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], harness.TIMEOUT_SECONDS)
            chunk = ready and self.process.stdout.read(1 << 16)
            if not chunk:
                raise AssertionError("Chromium does not answer")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message and message.get("sessionId") == self.session.get("sessionId"):
            self.events.append(message)
        return message

    def send(self, method, **params):
        self.command_count += 1
        command = {"id": self.command_count, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.command_count:
            pass
        if "error" in answer:
            raise AssertionError(f"{method}: {answer['error']}")
        return answer["result"]

    def reported(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, url, width=1400, height=900, scheme="light"):
        """Loads `url` in a new tab, which replaces the last."""
        if self.session:
            self.send("Page.close")
        self.session = {}
        tab = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.send("Emulation.setEmulatedMedia", features=features)
        self.send("Page.setLifecycleEventsEnabled", enabled=True)
        self.events.clear()
        loader = self.send("Page.navigate", url=url)["loaderId"]
        while not any(
            (step["name"], step["loaderId"]) == ("load", loader)
            for step in self.reported("Page.lifecycleEvent")
        ):
            self.receive()

    def complaints(self):
        """Exceptions, console messages and policy violations since the page was opened."""
        return self.reported(*COMPLAINTS)

    def requests(self):
        return [each["request"]["url"] for each in self.reported("Network.requestWillBeSent")]

    def evaluate(self, script):
        answer = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise AssertionError(f"{script}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def each(self, selector, expression):
        """The value of an expression in `node` for each match."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map((node) => {expression})")

    def texts(self, selector):
        return self.each(selector, "node.textContent.trim()")

    @contextlib.contextmanager
    def navigation(self):
        """Waits until the page has dealt with the change of address that the block causes."""
        self.evaluate("void (globalThis.moved = new Promise((done) => (onhashchange = done)))")
        yield
        self.evaluate("moved.then(() => true)")

    def point_at(self, selector):
        box = self.evaluate(f"""{{
            const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: "nearest"}});
            node.getClientRects()[0].toJSON();
        }}""")
        centre = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.send("Input.dispatchMouseEvent", type="mouseMoved", **centre)
        return centre

    def click(self, selector):
        centre = self.point_at(selector)
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **centre)

    def press(self, *keys):
        """Each key is a character, or a name from KEY_CODES."""
        for key in keys:
            text = "\r" if key == "Enter" else "" if key in KEY_CODES else key
            stroke = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **stroke)
            self.send("Input.dispatchKeyEvent", type="keyUp", **stroke)

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])
