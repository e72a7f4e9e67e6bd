"""Grips and getting up, through rewinds and saves."""

import support

GAME = """
local physics = sinew.physics
physics.body{ type = "static", shape = physics.box(40, 1, 40), position = { 0, -0.5, 0 } }
hero = sinew.character{ model = require("sinew.mannequin"), feet = true }
faller = sinew.character{ model = require("sinew.mannequin"), feet = true, position = { 5, 0, 0 } }
grip = hero:grab("hand_r", { -0.2, 1.3, -0.3 }, { break_force = 9000 })
function sinew.update()
  hero:move{ 0, 0, 1 }
  if sinew.tick() == 1 then faller:ragdoll() end
  if sinew.tick() == 80 then faller:recover{ clip = "get_up_back" } end
  if sinew.tick() == 130 then grip.break_force = 100 end
end
"""


class Grips(support.SinewTest):
    def setUp(self):
        super().setUp()
        self.write("main.lua", GAME)
        self.game = self.start("run", ".", "--headless", "--console")

    def test_a_rewind_mends_a_broken_grip_and_the_same_ticks_follow(self):
        self.game.send(":step 160")
        self.assertEqual(self.game.evaluate("grip.alive"), "false")
        end = self.game.evaluate("sinew.hash()")
        self.game.send(":rewind 60")
        self.assertEqual(self.game.evaluate("grip.alive, faller.stance").split(), ["true", "rising"])
        self.game.send(":step 60")
        self.assertEqual(self.game.evaluate("sinew.hash()"), end)

    def test_a_save_changes_a_grip_and_ends_it(self):
        self.game.send(":step 60")
        self.game.send("first = grip")
        self.write("main.lua", GAME.replace("9000", "8000"))
        self.game.send(":reload")
        self.game.send(":step 20")
        self.assertEqual(self.game.evaluate("first == grip, first.alive").split(), ["true", "true"])
        self.assertEqual(self.game.evaluate("grip.break_force, hero.position.z < 0.6").split(), ["8000.0", "true"])
        self.write("main.lua", "\n".join(line for line in GAME.splitlines() if "grip" not in line))
        self.game.send(":reload")
        self.game.send(":step 60")
        self.assertEqual(self.game.evaluate("hero.position.z > 0.8"), "true")

    def test_a_save_moves_a_grip_or_drops_an_option_in_place_and_another_hand_makes_it_anew(self):
        self.game.send("first = grip")
        edited = GAME.replace("1.3", "1.5").replace(", { break_force = 9000 }", "")
        self.write("main.lua", edited)
        self.game.send(":reload")
        self.assertEqual(self.game.evaluate("first == grip, grip.point.y, grip.break_force").split(),
                         ["true", "1.5", "nil"])
        self.write("main.lua", edited.replace("hand_r", "hand_l"))
        self.game.send(":reload")
        self.assertEqual(self.game.evaluate("first.alive, grip.joint").split(), ["false", "hand_l"])


if __name__ == "__main__":
    support.main()
