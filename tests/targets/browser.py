"""Headless Chromium, driven through its DevTools protocol on a pipe, and a plain web server on localhost."""

import base64
import functools
import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from support import PATIENCE

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
    "--use-angle=swiftshader", "--enable-unsafe-swiftshader",  # WebGL without a graphics card
    *(["--no-sandbox"] if os.geteuid() == 0 else [])]


class Server(ThreadingHTTPServer):
    """Serves a folder. While `gate` is clear, game.pack stops half way."""

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            del self.headers["If-Modified-Since"]  # it counts whole seconds, and tests pack again sooner
            return super().send_head()

        def copyfile(self, source, destination):
            data = source.read()
            destination.write(data[:len(data) // 2])
            if self.path.endswith("game.pack"):
                self.server.gate.wait(PATIENCE)
            destination.write(data[len(data) // 2:])

        def log_message(self, *_):
            pass

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), functools.partial(self.Handler, directory=folder))
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.gate = threading.Event()
        self.gate.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Browser:
    """One tab. `lines` is what its page has written to the console, and `faults` what the browser objected to."""

    def __init__(self):
        self.profile = tempfile.mkdtemp(prefix="sinew-browser-")
        # The protocol is on descriptors 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", shutil.which("chromium"), *FLAGS,
             f"--user-data-dir={self.profile}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.lines, self.faults, self._replies, self._session = [], [], queue.Queue(), {}
        threading.Thread(target=self._read, daemon=True).start()
        self.wait(lambda: self._tabs(), "a tab")
        self._session = self.send("Target.attachToTarget", targetId=self._tabs()[0], flatten=True)
        for domain in ("Runtime", "Log", "Page"):
            self.send(f"{domain}.enable")

    def _tabs(self):
        return [target["targetId"] for target in self.send("Target.getTargets")["targetInfos"] if target["type"] == "page"]

    def _read(self):
        pending = b""
        while piece := self.process.stdout.read(1 << 16):
            *messages, pending = (pending + piece).split(b"\0")
            for message in map(json.loads, messages):
                self._take(message, message.get("method"), message.get("params"))

    def _take(self, message, method, details):
        if method is None:
            self._replies.put(message)
        elif method == "Runtime.consoleAPICalled":
            self.lines.append(" ".join(str(part.get("value", part.get("description"))) for part in details["args"]))
        elif method == "Runtime.exceptionThrown":
            self.faults.append(json.dumps(details["exceptionDetails"]))
        elif method == "Log.entryAdded" and any(word in details["entry"]["text"] for word in ("INVALID_", "WebGL:")):
            self.faults.append(details["entry"]["text"])

    def send(self, method, **details):
        self.process.stdin.write(json.dumps({"id": 1, "method": method, "params": details, **self._session}).encode() + b"\0")
        reply = self._replies.get(timeout=5 * PATIENCE)
        assert "error" not in reply, f"{method}: {reply}"
        return reply["result"]

    def close(self):
        self.process.stdin.close()  # at which it quits
        self.process.wait(PATIENCE)
        shutil.rmtree(self.profile, ignore_errors=True)

    def evaluate(self, code):
        result = self.send("Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in result, f"{code}: {result}"
        return result["result"].get("value")

    def wait(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"{what} never came:\n" + "\n".join(self.lines[-20:] + self.faults[-5:])
            time.sleep(0.1)
        return value

    def wait_for(self, code):
        return self.wait(lambda: self.evaluate(code), code)

    def expect(self, start):
        """The rest of the first line that starts so."""
        line = self.wait(lambda: next((line for line in self.lines if line.startswith(start)), None), repr(start))
        return line.removeprefix(start).strip()

    def open(self, address):
        self.lines.clear()
        self.send("Page.navigate", url=address)

    def resize(self, width, height):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def key(self, code, text="", kinds=("keyDown", "keyUp")):
        for kind in kinds:
            self.send("Input.dispatchKeyEvent", type=kind, code=code, key=text or code,
                      text=text if kind == "keyDown" else "", windowsVirtualKeyCode=ord(text.upper()) if text else 0)

    def move(self, x, y):
        self.send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def click(self, x, y):
        self.move(x, y)
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))
        return path
