"""Rolling resistance, conveyors, mass offsets and impact speeds: they rewind, and a save changes them in place."""

from live_game import LiveTest
from support import main

GAME = """
local physics = sinew.physics
physics.body{ type = "static", shape = physics.box(60, 1, 4), position = { 0, -0.5, 0 } }
belt = physics.body{ name = "belt", type = "static", shape = physics.box(60, 1, 4), position = { 0, -0.5, 10 },
  surface_velocity = { 1, 0, 0 } }
crate = physics.body{ shape = physics.box(1, 1, 1), position = { 0, 0.5, 10 } }
ball = physics.body{ name = "ball", shape = physics.sphere(0.25), position = { 0, 0.25, 1 },
  velocity = { 2, 0, 0 }, angular_velocity = { 0, 0, -8 }, rolling_resistance = 0.01 }
toy = physics.body{ name = "toy", shape = physics.sphere(0.25), position = { -5, 0.25, 0 },
  mass_offset = { 0, -0.1, 0 } }
bouncer = physics.body{ name = "bouncer", shape = physics.sphere(0.25), position = { -9, 0.5, 0 },
  restitution = 1, impact_speed = 5 }
blows = 0
bouncer:on("impact", function() blows = blows + 1 end)
"""
SET_ALL = ("belt.surface_velocity, ball.rolling_resistance, toy.mass_offset, bouncer.impact_speed = "
           "{ -2, 0, 0 }, 0.25, { 0.125, 0, 0 }, 1")
PLACES = "crate.position, ball.position, toy.position, bouncer.position, sinew.stats().bodies"
STATE = ("belt.surface_velocity, ball.rolling_resistance, toy.mass_offset, bouncer.impact_speed, "
         "crate.position, ball.position, toy.rotation, blows, sinew.hash()")


class BodyOptions(LiveTest):
    def edited(self, old, new):
        """The game after half a second and a save."""
        game = self.play(GAME)
        game.do(":step 30")
        places = game.value(PLACES)
        self.assertEqual(game.save(old, new), "")
        self.assertEqual(game.value(PLACES), places)
        return game

    def test_a_seek_finds_the_values_and_the_motion_of_that_tick(self):
        game = self.play(GAME + f"local n = 0\nfunction sinew.update() n = n + 1 if n == 40 then {SET_ALL} end end")
        states = {}
        for tick in range(13, 131, 13):
            game.do(":step 13")
            states[tick] = game.value(STATE)
        self.assertEqual(game.value("ball.rolling_resistance, blows > 0"), "0.25 true")
        for tick in (26, 117, 39, 52, 13, 130):
            game.do(f":seek {tick}")
            self.assertEqual(game.value(STATE), states[tick])

    def test_an_edited_rolling_resistance_slows_the_rolling_ball(self):
        game = self.edited("rolling_resistance = 0.01", "rolling_resistance = 0.1")
        before = float(game.value("ball.velocity.x"))
        game.do(":step 60")
        self.assertAlmostEqual(before - float(game.value("ball.velocity.x")), 0.1 * 9.81 / 1.4, delta=0.01)

    def test_an_edited_belt_takes_its_crate_the_other_way(self):
        game = self.edited("surface_velocity = { 1, 0, 0 }", "surface_velocity = { -2, 0, 0 }")
        game.do(":step 60")
        self.assertAlmostEqual(float(game.value("crate.velocity.x")), -2, delta=0.01)

    def test_a_belt_whose_option_is_deleted_stops(self):
        game = self.edited("surface_velocity = { 1, 0, 0 }", "")
        game.do(":step 90")
        self.assertEqual(game.value("crate.awake"), "false")

    def test_an_edited_mass_offset_rolls_the_toy_towards_it(self):
        game = self.edited("mass_offset = { 0, -0.1, 0 }", "mass_offset = { 0.1, 0, 0 }")
        self.assertAlmostEqual(float(game.value("toy.center_of_mass.x")), -4.9, delta=1e-4)
        game.do(":step 20")
        self.assertGreater(float(game.value("toy.position.x")), -4.95)

    def test_an_edited_impact_speed_lets_softer_blows_be_heard(self):
        game = self.edited("impact_speed = 5", "impact_speed = 1")
        self.assertEqual(game.value("blows"), "0")
        game.do(":step 54")  # two bounces from 25 cm
        self.assertEqual(game.value("blows"), "2")


if __name__ == "__main__":
    main()
