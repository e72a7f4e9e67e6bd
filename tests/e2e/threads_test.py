"""Scenes large enough for every parallel stage, on 1, 2 and 8 threads. Under ThreadSanitizer a race fails the run."""

from support import SOURCE, SinewTest, main


class Threads(SinewTest):
    def assert_replays_on_any_threads(self, game, ticks):
        self.sinew("run", game, "--headless", "--threads", 1, "--ticks", ticks, "--record", "run.rec")
        for threads in (2, 8):
            said = self.sinew("run", game, "--headless", "--threads", threads, "--replay", "run.rec").stderr
            self.assertIn(f"all its {ticks} ticks", said, f"{threads} threads")

    def test_characters_ragdolls_and_bodies_on_hills(self):
        self.write("main.lua", """
            local physics, vec3 = sinew.physics, sinew.vec3
            local rows, walkers = {}, {}
            for z = 1, 41 do
              rows[z] = {}
              for x = 1, 41 do rows[z][x] = 0.3 * math.sin(x / 2) * math.cos(z / 3) end
            end
            physics.body{ type = "static", shape = physics.heightfield{ heights = rows, cell = 1 } }
            local shapes = { physics.sphere(0.2), physics.box(0.4, 0.3, 0.3),
              physics.capsule(0.1, 0.5), physics.cylinder(0.2, 0.3) }
            for i = 0, 399 do
              physics.body{ shape = shapes[i % 4 + 1], position = { i % 20 * 0.45 - 5, 1 + i % 3 * 0.6, i // 20 * 0.45 - 5 },
                velocity = { 0, -i % 30 - 30, 0 }, restitution = i % 5 // 4 * 0.5, bullet = i % 50 == 0 }
            end
            local moves = sinew.state_machine("walker", {
              params = { speed = 0 }, start = "idle",
              states = { idle = { clip = "idle" }, move = { blend = { by = "speed", { 1.4, "walk" }, { 4.5, "run" } } } },
              transitions = { { from = "idle", to = "move", when = function(self) return self.params.speed > 0 end } },
            })
            for i = 1, 64 do
              local walker = sinew.character{ model = require("sinew.mannequin"), machine = moves, feet = true,
                position = { i % 8 * 1.2 - 5, 0.4, i // 8 * 1.2 - 5 } }
              walker.params.speed, walkers[i] = 2, walker
              walker:ik{ type = "two_bone", root = "upper_arm_l", tip = "hand_l", target = { 0, 2, 0 } }
              if i % 3 == 0 then walker:ragdoll{ strength = i % 2 } end
            end
            function sinew.update()
              for i, walker in ipairs(walkers) do walker:move(vec3(math.sin(i), 0, math.cos(i)) * 2) end
            end
        """)
        self.assert_replays_on_any_threads(".", 40)

    def test_the_crowd_demo(self):
        self.assert_replays_on_any_threads(SOURCE / "demos" / "crowd", 20)


if __name__ == "__main__":
    main()
