"""A game's own debug.sethook, beside the reloader."""

from live_game import LiveTest
from support import main


class HooksTest(LiveTest):
    def test_a_hook_never_sees_the_reloader(self):
        self.write("mod.lua", "return { n = 1 }")
        self.write("main.lua", """
            debug.sethook(function() io.stderr:write(debug.getinfo(2, "S").short_src, "\\n") end, "crl", 7)
            function sinew.load()
              mod = require("mod")
            end
        """)
        edit = "io.open('mod.lua', 'w'):write('return { n = 2 }'):close()"
        result = self.sinew(".", "--headless", "--console", stdin=f"{edit}\n:reload\nmod.n")
        self.assertEqual(result.stdout.split()[-1], "2")
        sources = {line for line in result.stderr.splitlines() if not line.startswith("sinew: ")}
        self.assertEqual(sources, {"[C]", "console", "main.lua", "mod.lua"})

    def test_a_hook_that_limits_instructions_cannot_fail_a_save(self):
        game = self.play("n = 1 function sinew.load() debug.sethook(function() error('quota') end, '', 500) end")
        self.assertNotIn("quota", game.save("n = 1", "n = 2"))
        self.assertEqual(game.value("n"), "2")
        self.assertIn("quota", game.do("for i = 1, 1000 do end"))


if __name__ == "__main__":
    main()
