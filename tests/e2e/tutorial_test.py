"""The tutorial, followed as a reader would: each step is saved into a game that is already running."""

import re

import support

WORLD, HERO, BOULDERS, _, _, WHOLE, TEST, _ = re.findall(
    r"```lua\n(.*?)```", (support.SOURCE / "docs/tutorial.md").read_text(), re.DOTALL)


class Tutorial(support.SinewTest):
    def test_each_step_takes_effect_without_a_restart(self):
        self.write("dodge/main.lua", WORLD)
        game = self.start("run", "dodge", "--headless", "--console")

        def save_and_play(text, ticks):
            game.evaluate("sinew.tick()")
            self.write("dodge/main.lua", text)
            game.send(":reload")
            game.send(f":step {ticks}")

        save_and_play(WORLD + HERO, 30)
        self.assertEqual(game.evaluate("#sinew.characters(), sinew.characters()[1].state"), "1\tmove")
        before = int(game.evaluate("#sinew.physics.bodies()"))
        save_and_play(WORLD + HERO + BOULDERS, 130)
        self.assertEqual(int(game.evaluate("#sinew.physics.bodies()")), before + 1)
        save_and_play(WHOLE, 1)
        game.send('seen = {} sinew.characters()[1]:on("state", function(_, state) seen[state] = true end)')
        game.send(":step 1200")
        self.assertEqual(game.evaluate("#sinew.characters(), seen.down, seen.get_up"), "1\ttrue\ttrue")

    def test_its_test_passes(self):
        self.write("dodge/main.lua", WHOLE)
        self.write("dodge/main_test.lua", TEST)
        self.assertIn("1 passed", self.sinew("test", "dodge").stdout)


if __name__ == "__main__":
    support.main()
