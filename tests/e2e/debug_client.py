"""An editor's side of the Debug Adapter Protocol, for the tests of `sinew debug`."""

import json
import queue
import subprocess
import threading

from support import PATIENCE, SINEW, SinewTest


class Editor:
    def __init__(self, test):
        self.test = test
        self.process = subprocess.Popen([SINEW, "debug"], cwd=test.folder, env=test.environment,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        test.addCleanup(self._kill)
        self.events = []  # those not yet waited for
        self.output = {"stdout": "", "stderr": "", "console": "", "important": ""}
        self.thread = 1
        self._sequence = 0
        self._messages = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _kill(self):
        self.process.kill()
        self._reader.join()
        with self.process:
            pass

    def _read(self):
        try:
            while header := self.process.stdout.readline():
                self.process.stdout.readline()
                text = self.process.stdout.read(int(header.removeprefix(b"Content-Length:"))).decode()
                self._messages.put(json.loads(text))
        finally:
            self._messages.put(None)

    def _receive(self):
        message = self._messages.get(timeout=PATIENCE)
        if message is None:
            self.test.fail(f"the debugger has ended: {self.process.stderr.read()} after {self.output}")
        if message.get("event") == "output":
            self.output[message["body"]["category"]] += message["body"]["output"]
        elif message["type"] == "event":
            self.events.append(message)
        return message

    def send_bytes(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send_content(self, content):
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))

    def response_to(self, command, arguments):
        self._sequence += 1
        request = {"seq": self._sequence, "type": "request", "command": command, "arguments": arguments}
        self.send_content(json.dumps(request).encode())
        while (message := self._receive()).get("request_seq") != self._sequence:
            pass
        return message

    def request(self, command, **arguments):
        response = self.response_to(command, arguments)
        self.test.assertTrue(response["success"], response)
        return response["body"]

    def refusal(self, command, **arguments):
        response = self.response_to(command, arguments)
        self.test.assertFalse(response["success"], response)
        return response["message"]

    def event(self, name):
        """The next event, which must be of this kind."""
        while not self.events:
            self._receive()
        event = self.events.pop(0)
        self.test.assertEqual(event["event"], name, (event, self.output))
        return event["body"]

    def wait_for_output(self, category, text):
        while text not in self.output[category]:
            self._receive()

    def set_breakpoints(self, *lines, name="main.lua"):
        """Each is a line, a line and a condition, or all the fields of a breakpoint."""
        wanted = [{"line": line} if isinstance(line, int) else line if isinstance(line, dict)
                  else {"line": line[0], "condition": line[1]} for line in lines]
        source = {"path": str(self.test.folder / "game" / name)}
        return self.request("setBreakpoints", source=source, breakpoints=wanted)["breakpoints"]

    def stopped(self):
        """Waits for the next stop, and returns the line that it is on."""
        self.stop = self.event("stopped")
        self.thread = self.stop["threadId"]
        self.frames = self.request("stackTrace", threadId=self.thread)["stackFrames"]
        return self.frames[0]["line"] if self.frames else None

    def go(self, command):
        self.request(command, threadId=self.thread)
        return self.stopped()

    def walk(self, command, count):
        return [self.go(command) for _ in range(count)]

    def value(self, expression, frame=0):
        where = {"frameId": self.frames[frame]["id"]} if self.frames else {}
        return self.request("evaluate", expression=expression, **where)["result"]

    def parts(self, holder, **paging):
        variables = self.request("variables", variablesReference=holder["variablesReference"], **paging)["variables"]
        return {variable["name"]: variable for variable in variables}

    def scope(self, name, frame):
        [scope] = [scope for scope in self.request("scopes", frameId=frame["id"])["scopes"] if scope["name"] == name]
        return self.parts(scope)

    def run_to_end(self):
        """Returns the game's exit code."""
        self.set_breakpoints()
        self.request("continue", threadId=self.thread)
        return self.ended()

    def ended(self):
        code = self.event("exited")["exitCode"]
        self.event("terminated")
        self.request("disconnect")
        self.test.assertEqual(self.process.wait(PATIENCE), 0)
        return code


class DebugTest(SinewTest):
    def connect(self, files="", **initialize):
        for name, text in ({"main.lua": files} if isinstance(files, str) else files).items():
            self.write(f"game/{name}", text)
        editor = Editor(self)
        editor.capabilities = editor.request("initialize", adapterID="sinew", **initialize)
        editor.event("initialized")
        return editor

    def debug(self, files, *breakpoints, **launch):
        editor = self.connect(files)
        editor.request("launch", **{"game": "game", "headless": True, **launch})
        editor.set_breakpoints(*breakpoints)
        editor.request("configurationDone")
        return editor

    def edit(self, old, new):
        path = self.folder / "game/main.lua"
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new, 1))
