"""A game under --console that a test edits while it runs."""

from support import SinewTest


class LiveGame:
    def __init__(self, test, files, *options):
        self.test, self.summary = test, ""
        for name, text in ({"main.lua": files} if isinstance(files, str) else files).items():
            test.write(f"game/{name}", text)
        self.running = test.start("run", "game", "--headless", "--console", *options)
        self.startup = self.do()

    def do(self, *lines):
        """Sends console lines, and returns all that they printed. The line that sums up a save goes to `summary`."""
        first = len(self.running.seen)
        for line in (*lines, 'print("<" .. "done>")'):
            self.running.send(line)
        self.running.expect("<done>")
        said = self.running.seen[first:-1]
        self.summary = next((line for line in said if line.startswith("sinew: reloaded ")), self.summary)
        return "\n".join(line for line in said if not line.startswith("sinew: reloaded "))

    def value(self, expression):
        """What the values of an expression print as, with spaces between them."""
        return self.do(f"print({expression})").replace("\t", " ")

    def edit(self, old, new, name="main.lua"):
        """With no old text it writes the whole file, and with no new text either it deletes it."""
        path = self.test.folder / "game" / name
        if old is None:
            self.test.write(f"game/{name}", new) if new is not None else path.unlink()
            return
        text = path.read_text()
        self.test.assertIn(old, text)
        path.write_text(text.replace(old, new, 1))

    def save(self, old, new, name="main.lua"):
        """Edits a file and applies it. Returns the warnings and errors."""
        self.edit(old, new, name)
        return self.do(":reload")


class LiveTest(SinewTest):
    def play(self, files, *options):
        game = LiveGame(self, files, *options)
        self.assertEqual(game.startup, "")
        return game
