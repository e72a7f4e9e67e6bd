"""What the `sinew` command has to do on every system and processor. SINEW is the command under test."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "e2e"), str(TESTS / "golden")]

import golden  # noqa: E402
from debug_client import Editor  # noqa: E402
from support import SINEW  # noqa: E402


class AnyTarget:
    def test_the_golden_hashes_hold(self):
        self.assertEqual(golden.run("check", SINEW, TESTS / "golden"), [])

    def test_an_endless_loop_is_stopped_at_its_line(self):
        self.write("main.lua", "sinew.config{ script_timeout = 0.1 }\nfunction sinew.update()\nwhile true do end\nend")
        errors = self.sinew(".", "--headless", "--threads", 3, code=1).stderr
        self.assertIn("main.lua:3: stopped after 0.1 seconds", errors)

    def test_the_game_rewinds_and_reloads_at_the_console(self):
        script = "count = 0\nfunction sinew.update() count = count + 1 end"
        self.write("main.lua", script)
        game = self.start(".", "--headless", "--console")
        game.send(":step 10")
        at_ten = game.evaluate("count, sinew.hash()")
        game.send(":step 5\n:rewind 5")
        self.assertEqual(game.evaluate("count, sinew.hash()"), at_ten)
        self.write("main.lua", script.replace("+ 1", "+ 100"))
        game.send(":reload\n:step 2")
        self.assertEqual(game.evaluate("count"), "210")
        self.assertEqual(game.finish(), 0)

    def test_a_saved_script_takes_effect_by_itself(self):
        script = "function sinew.update() if sinew.tick() % 1000 == 1 then print('old') end end"
        self.write("game/main.lua", script)
        editor = Editor(self)  # of the runs without a window, only a debugger's watches files
        editor.request("initialize", adapterID="sinew")
        editor.request("launch", game="game", headless=True)
        editor.request("configurationDone")
        editor.wait_for_output("stdout", "old")
        self.write("game/main.lua", script.replace("old", "new"))
        editor.wait_for_output("stdout", "new")
        self.write("game/main.tmp", script.replace("old", "yet")).replace(self.folder / "game/main.lua")
        editor.wait_for_output("stdout", "yet")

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
