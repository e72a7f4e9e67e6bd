"""What the end-to-end tests share: a scratch folder, and running the `sinew` command in it."""

import os
import queue
import shutil
import subprocess
import sys
import tempfile
import textwrap
import threading
import unittest
from pathlib import Path

SINEW = os.environ["SINEW"]
SOURCE = Path(os.environ["SINEW_SOURCE"])
SHARED = Path(os.environ["SINEW_SHARED"])

# Only ends a hang: no test depends on how fast the machine is.
PATIENCE = 120
SKIPPED = 77


class Running:
    """A command that is still running, with its standard output and error as one stream of lines."""

    def __init__(self, command, folder, environment):
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, text=True, errors="replace",
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.seen = []
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as stream:
            for line in stream:
                self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def send(self, line):
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()

    def expect(self, text):
        """Reads up to the next line that contains the text, and returns that line."""
        while True:
            try:
                line = self._lines.get(timeout=PATIENCE)
            except queue.Empty:
                line = None
            if line is None:
                raise AssertionError(f"no line with {text!r} came after:\n" + "\n".join(self.seen[-30:]))
            self.seen.append(line)
            if text in line:
                return line

    def evaluate(self, expression):
        """What a Lua expression prints as, under --console."""
        self.send(f'print("<" .. "value>", {expression})')
        return self.expect("<value>").split("\t", 1)[1]

    def finish(self):
        """Ends its input, and returns its exit code."""
        self.process.stdin.close()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()


class SinewTest(unittest.TestCase):
    """Each test has its own folder, which is also where saved games go, and starts with no display."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="sinew-test-"))
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)
        self.environment = dict(os.environ, XDG_DATA_HOME=str(self.folder / "data"), SDL_AUDIODRIVER="dummy")
        self.environment.pop("DISPLAY", None)
        self.environment.pop("WAYLAND_DISPLAY", None)

    def write(self, name, content):
        """Writes bytes, or text without its common indentation, and returns the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def run_command(self, *command, code=0, stdin="", timeout=PATIENCE):
        """Runs a command to its end, and checks its exit code unless that is None."""
        result = subprocess.run(
            [str(part) for part in command], cwd=self.folder, env=self.environment, input=stdin,
            capture_output=True, text=True, errors="replace", timeout=timeout)
        if code is not None:
            self.assertEqual(result.returncode, code, f"{command}:\n{result.stdout[-3000:]}{result.stderr[-3000:]}")
        return result

    def sinew(self, *arguments, **options):
        return self.run_command(SINEW, *arguments, **options)

    def start(self, *arguments):
        running = Running([SINEW, *map(str, arguments)], self.folder, self.environment)
        self.addCleanup(running.kill)
        return running

    def use_display(self, size="960x540"):
        """Gives this test's commands an X server of their own."""
        if not (shutil.which("Xvfb") and shutil.which("xdotool")):
            self.skipTest("needs Xvfb and xdotool")
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{size}x24"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        self.environment["DISPLAY"] = ":" + server.stdout.readline().strip()

    def xdotool(self, *arguments):
        return self.run_command("xdotool", *arguments).stdout.strip()

    def shared_model(self, name):
        path = SHARED / "models" / name
        if not path.exists():
            self.skipTest(f"needs {path}")
        return path


def main():
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful() or result.testsRun == 0:
        sys.exit(1)
    sys.exit(SKIPPED if len(result.skipped) == result.testsRun else 0)
