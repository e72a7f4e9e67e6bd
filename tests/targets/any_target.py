"""What the `sinew` command has to do on every system and processor. SINEW is the command under test."""

import sys
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "e2e"), str(TESTS / "golden")]

import golden  # noqa: E402
from support import PATIENCE, SINEW  # noqa: E402


class AnyTarget:
    def test_the_golden_hashes_hold(self):
        self.assertEqual(golden.run("check", SINEW, TESTS / "golden"), [])

    def test_an_endless_loop_is_stopped_at_its_line(self):
        self.write("main.lua", "sinew.config{ script_timeout = 0.1 }\nfunction sinew.update()\nwhile true do end\nend")
        errors = self.sinew(".", "--headless", "--threads", 3, code=1).stderr
        self.assertIn("main.lua:3: stopped after 0.1 seconds", errors)

    def test_a_saved_script_takes_effect_by_itself_and_the_game_rewinds(self):
        script = "count = 0\nfunction sinew.update() count = count + 1 end\nfunction word() return 'old' end"
        self.write("main.lua", script)
        game = self.start(".", "--headless", "--console")
        game.send(":step 10")
        at_ten = game.evaluate("count, sinew.hash()")
        game.send(":step 5")
        game.send(":rewind 5")
        self.assertEqual(game.evaluate("count, sinew.hash()"), at_ten)

        self.write("main.lua", script.replace("old", "new"))
        self.wait_until(game, "word() == 'new'")
        self.write("main.tmp", script.replace("old", "yet")).replace(self.folder / "main.lua")
        self.wait_until(game, "word() == 'yet'")
        self.assertEqual(game.evaluate("count"), "10")
        self.assertEqual(game.finish(), 0)

    def test_a_saved_game_replaces_the_one_before(self):
        self.write("quest/main.lua", """
            local saved = sinew.storage.load("slot") or { runs = 0 }
            print(saved.runs)
            sinew.storage.save("slot", { runs = saved.runs + 1 })
        """)
        self.assertEqual([self.sinew("quest", "--headless", "--ticks", 0).stdout for _ in range(3)], ["0\n", "1\n", "2\n"])
        self.assertEqual([path.name for path in (self.saves() / "quest").iterdir()], ["slot.save"])

    def saves(self):
        return self.folder / "data/sinew"

    def wait_until(self, game, condition):
        deadline = time.monotonic() + PATIENCE
        while game.evaluate(condition) != "true":
            self.assertLess(time.monotonic(), deadline, f"never true: {condition}")
            time.sleep(0.05)
