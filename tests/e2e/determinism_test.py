"""One hash on every tick, whatever the process, threads, SIMD path, frame rate, compiler or window."""

import os

from scenes import BUSY_ALOUD
from support import SINEW, SinewTest, main

TICKS = 240

# Enough to be solved in pieces: stacks, two large islands, and cars that land one after another.
ISLANDS = """
    local physics = sinew.physics
    local cube, tyre, tops = physics.box(1, 1, 1), physics.sphere(0.3), {}
    physics.body{ type = "static", shape = physics.box(900, 1, 900), position = { 0, -0.5, 0 } }
    local function pyramid(x, z, layers)
      for y = 0, layers - 1 do
        for i = 0, (layers - y) ^ 2 - 1 do
          local at = { x + y / 2 + i % (layers - y), y + 0.5, z + y / 2 + i // (layers - y) }
          tops[x * 1000 + z] = { physics.body{ shape = cube, position = at }, layers - 0.5 }
        end
      end
    end
    for i = 0, 23 do pyramid(6 * i, 0, 4) end
    for i = 0, 1 do pyramid(20 * i, 10, 10) end
    for i = 1, 7 do
      local chassis = physics.body{ shape = cube, position = { 4 * i, 0.8 + i * i / 400, -9 } }
      for k = 0, 3 do
        local hub = chassis.position + sinew.vec3(k % 2 * 2 - 1, -0.5, k // 2 - 0.5)
        physics.joint{ type = "wheel", a = physics.body{ shape = tyre, position = hub }, b = chassis,
          spring = { hertz = 3 }, motor = { speed = 5 * i, max_force = 900 * i } }
      end
    end
    function sinew.update()
      for _, top in pairs(tops) do assert(math.abs(top[1].position.y - top[2]) < 0.02) end
      print(sinew.hash())
    end
"""


class Determinism(SinewTest):
    def setUp(self):
        super().setUp()
        self.write("main.lua", BUSY_ALOUD + "sinew.config{ width = 160, height = 90 }")

    def states(self, *options, program=SINEW, bodies=24, ticks=TICKS):
        lines = self.run_command(program, ".", "--ticks", ticks, *options, "--", bodies).stdout.splitlines()
        self.assertEqual(len(lines), ticks)
        return lines

    def assert_same(self, states, expected, what):
        for state, wanted in zip(states, expected):
            self.assertEqual(state, wanted, what)

    def test_the_scene_changes_on_every_tick_and_with_the_seed(self):
        states = [line.split() for line in self.states("--headless")]
        self.assertEqual(len({state[1] for state in states}), TICKS)
        self.assertEqual({state[4] for state in states}, {"move", "down", "get_up"})
        self.assertNotEqual(self.states("--headless", "--seed", 1)[-1].split()[1], states[-1][1])

    def test_threads_and_simd_paths_change_nothing(self):
        self.compare_threads_and_paths(bodies=400, ticks=100)

    def test_threads_and_simd_paths_change_nothing_for_many_islands(self):
        self.write("main.lua", ISLANDS)
        self.compare_threads_and_paths(ticks=15)

    def compare_threads_and_paths(self, **crowd):
        expected = self.states("--headless", "--threads", 1, "--simd", "scalar", **crowd)
        paths = [path for path in ("sse2", "avx2", "neon")
                 if self.sinew(".", "--headless", "--ticks", 0, "--simd", path, code=None).returncode == 0]
        for path in paths:
            for threads in (1, 3):
                states = self.states("--headless", "--threads", threads, "--simd", path, **crowd)
                self.assert_same(states, expected, f"{path}, {threads} threads")

    def test_frame_rates_change_nothing(self):
        expected = self.states("--headless")
        for fps in (7, 30, 144):
            self.assert_same(self.states("--headless", "--fps", fps), expected, f"{fps} fps")

    def test_keeping_history_changes_nothing(self):
        states = self.sinew(".", "--headless", "--console", stdin=f":step {TICKS}\n").stdout.splitlines()
        self.assertEqual(states, self.states("--headless"))

    def test_a_window_changes_nothing(self):
        expected = self.states("--headless", ticks=60)
        self.use_display()
        self.assert_same(self.states("--seed", 0, ticks=60), expected, "in a window")

    def test_another_compiler_changes_nothing(self):
        other = os.environ.get("SINEW_OTHER_BUILD")
        if not other:
            self.skipTest("needs SINEW_OTHER_BUILD, the path of a sinew from another compiler")
        self.assert_same(self.states("--headless", program=other), self.states("--headless"), other)

    def test_a_minute_of_pairs_and_random_impulses_replays_in_twenty_processes(self):
        self.write("main.lua", """
            local physics, entries = sinew.physics, {}
            for i = 1, 100 do
              local body = physics.body{ shape = physics.sphere(0.1), position = { i * 9, 0, 0 }, gravity_scale = 0 }
              entries[i % 3 == 0 and "entry " .. i or i % 3 == 1 and {} or body] = body
            end
            function sinew.update()
              if sinew.tick() % 600 ~= 0 then return end
              for _, body in pairs(entries) do
                body.linear_damping = 9
                body:apply_impulse{ math.random(), math.random(), math.random() }
              end
            end
        """)
        self.sinew(".", "--headless", "--ticks", 3600, "--seed", 5, "--record", "run.rec")
        for _ in range(20):
            self.assertIn("all its 3600 ticks", self.sinew(".", "--headless", "--replay", "run.rec").stderr)


if __name__ == "__main__":
    main()
