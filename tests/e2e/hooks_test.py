"""A game's own debug.sethook, beside the reloader."""

from live_game import LiveTest
from support import main


class HooksTest(LiveTest):
    def test_a_hook_never_sees_the_reloader(self):
        game = self.play({"mod.lua": "return { n = 1 }", "main.lua": """
            seen = {}
            debug.sethook(function() seen[debug.getinfo(2, "S").short_src] = true end, "crl", 7)
            mod = require("mod")
        """})
        self.assertEqual(game.value("seen['mod.lua']"), "true")
        self.assertNotIn("error", game.save("1", "2", "mod.lua"))
        self.assertEqual(game.value("mod.n"), "2")
        sources = game.do("debug.sethook() for source in pairs(seen) do print(source) end")
        self.assertEqual(set(sources.split()) - {"mod.lua"}, {"[C]", "console", "main.lua"})

    def test_a_hook_that_limits_instructions_cannot_fail_a_save(self):
        game = self.play("n = 1 function sinew.load() debug.sethook(function() error('quota') end, '', 500) end")
        self.assertNotIn("quota", game.save("n = 1", "n = 2"))
        self.assertEqual(game.value("n"), "2")
        self.assertIn("quota", game.do("for i = 1, 1000 do end"))


if __name__ == "__main__":
    main()
