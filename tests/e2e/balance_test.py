"""A stagger is the same after a rewind and on any number of threads, and a save changes it in place."""

from live_game import LiveTest
from support import main

CROWD = """
    local ASSIST = 0.2
    sinew.physics.body{ type = "static", shape = sinew.physics.box(200, 1, 200), position = { 0, -0.5, 0 } }
    local moves = sinew.state_machine("guard", { states = { idle = { clip = "idle", balance = { assist = ASSIST } } } })

    function sinew.load(args)
      for i = 1, tonumber(args[1] or 1) do
        sinew.character{ model = require("sinew.mannequin"), machine = moves, feet = true, position = { 3 * i, 0, 0 } }
      end
    end

    function sinew.update()
      for i, hero in ipairs(sinew.characters()) do
        if sinew.tick() == 5 then hero:apply_impulse({ 20 * (i - 1), 0, 110 }, (hero:joint("chest"))) end
      end
    end

    function sinew.quitting() print(sinew.hash()) end
"""
HERO = "sinew.characters()[1]"


class Balance(LiveTest):
    def test_a_rewind_into_a_stagger_plays_out_the_same(self):
        game = self.play(CROWD)
        game.do(":step 120")
        end = game.value(f"sinew.hash(), {HERO}.stance")
        self.assertIn("steady", end)
        game.do(":rewind 100")
        self.assertEqual(game.value(f"{HERO}.stance"), "staggering")
        game.do(":step 100")
        self.assertEqual(game.value(f"sinew.hash(), {HERO}.stance"), end)

    def test_a_save_in_a_stagger_changes_its_assist(self):
        game = self.play(CROWD)
        game.do(":step 120")
        with_little = float(game.value(f"{HERO}.position.z"))
        game.do(":rewind 113")
        self.assertEqual(game.save("ASSIST = 0.2", "ASSIST = 0"), "")
        self.assertEqual(game.value(f"{HERO}.stance"), "staggering")
        game.do(":step 113")
        self.assertGreater(float(game.value(f"{HERO}.position.z")), with_little + 0.3)

    def test_threads_change_nothing(self):
        self.write("main.lua", CROWD)
        hashes = [self.sinew(".", "--headless", "--ticks", 60, "--threads", threads, "--", 14).stdout for threads in (1, 3)]
        self.assertTrue(hashes[0].strip())
        self.assertEqual(hashes[0], hashes[1])


if __name__ == "__main__":
    main()
