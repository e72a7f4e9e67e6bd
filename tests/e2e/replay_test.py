"""Recordings: making them, replaying them, and what becomes of them when things go wrong."""

import random

from scenes import BUSY
from support import SINEW, SOURCE, SinewTest, main

BALL = """
    local physics = sinew.physics
    local ball = physics.body{ shape = physics.sphere(1), velocity = { math.random(), 0, 0 } }
    function sinew.update()
      if sinew.input.down("w") then ball:apply_impulse{ 0, 0, 100 } end
    end
    function sinew.quitting() print(sinew.tick(), sinew.hash()) end
"""


class Replays(SinewTest):
    def record(self, *lines, options=(), **more):
        return self.sinew(".", "--headless", "--console", "--record", "run.rec", *options,
                          stdin="\n".join(lines) + "\n", **more)

    def replay(self, *options, **more):
        return self.sinew(".", "--headless", "--replay", "run.rec", *options, **more)

    def test_a_replay_has_the_input_seed_and_arguments_of_its_recording(self):
        self.write("main.lua", BUSY + "function sinew.quitting() print(state()) end")
        recorded = self.record(":step 20", "sinew.input.press('kick')", "sinew.input.set('move', 0.5, -0.25)",
                               ":step 100", options=("--seed", 99, "--", 12))
        self.assertEqual(self.replay().stdout, recorded.stdout)
        self.assertEqual(self.replay("--fps", 25, "--threads", 2, "--simd", "scalar").stdout, recorded.stdout)
        self.assertTrue(self.replay("--ticks", 50).stdout.startswith("50 "))
        self.assertTrue(self.replay("--ticks", 130).stdout.startswith("130 "))

    def test_a_minute_takes_under_40_kb(self):
        self.write("main.lua", BALL)
        self.record(":step 3600")
        self.assertLess((self.folder / "run.rec").stat().st_size, 40000)

    def test_a_diverged_replay_names_its_first_bad_tick(self):
        self.write("main.lua", BALL)
        self.record(":step 37", "sinew.input.press('w')", ":step 20")
        self.write("main.lua", BALL.replace("100", "101"))
        self.assertIn("diverges at tick 37\n", self.replay(code=3).stderr)
        self.write("main.lua", BALL + "ball.position = { 0, 1, 0 }")
        self.assertIn("diverges before tick 0", self.replay(code=3).stderr)
        self.write("main.lua", BALL + "sinew.task(function() sinew.wait_ticks(5) sinew.quit() end)")
        self.assertIn("diverges at tick", self.replay(code=3).stderr)

    def test_a_recording_follows_any_path_through_time(self):
        self.write("main.lua", BALL)
        for seed in range(15):
            choose = random.Random(seed)
            moves = [":step {}", ":step {}", ":rewind {}", ":seek {}", ":rerun", ":reload", "sinew.hash() and nil",
                     "sinew.input.press('w')", "sinew.input.release('w')"] * 4 + [":restart"]
            lines = [choose.choice(moves).format(choose.randrange(40)) for _ in range(60)]
            recorded = self.record(*lines, ":seek 99999", ":step")
            self.assertEqual(self.replay().stdout, recorded.stdout.replace("nil\n", ""), lines)

    def test_a_console_line_that_spoils_the_recording_is_warned_of(self):
        self.write("main.lua", BALL)
        result = self.record(":step", "sinew.hash()", "sinew.physics.bodies()[1].velocity = { 0, 9, 0 }", ":step")
        self.assertEqual(result.stderr.count("will diverge"), 1)
        self.assertIn("diverges at tick 1", self.replay(code=3).stderr)

    def test_a_replay_can_be_rewound(self):
        self.write("main.lua", BALL)
        recorded = self.record(":step 10", "sinew.input.press('w')", ":step 30")
        replayed = self.replay("--console", stdin=":step 30\n:rewind 25\n:step 35\n")
        self.assertEqual(replayed.stdout, recorded.stdout)
        self.assertIn("matches", replayed.stderr)

    def test_every_demo_replays_after_going_back(self):
        """It would not if some of its state were outside the heap."""
        keys = [f"sinew.input.press('{key}')\n:step 10\n" for key in ("return", "w", "space", "f")]
        for demo in sorted(path.parent.name for path in SOURCE.glob("demos/*/main.lua")):
            self.sinew("demo", demo, "--headless", "--console", "--record", "run.rec", stdin="".join(keys))
            replayed = self.sinew("demo", demo, "--headless", "--console", "--replay", "run.rec", "--fps", 25,
                                  stdin=":step 35\n:rewind 30\n:step 35\n")
            self.assertEqual(replayed.stderr, "sinew: the replay matches the recording, through all its 40 ticks\n", demo)

    def test_a_replay_repeats_the_error_that_ended_its_game(self):
        self.write("main.lua", BALL + "sinew.task(function() sinew.wait_ticks(20) error(sinew.hash()) end)")
        crash = self.sinew(".", "--headless", "--record", "run.rec", code=1)
        self.assertEqual(self.replay(code=1).stderr, crash.stderr)

    def test_the_recording_of_a_killed_game_replays_to_its_last_tick(self):
        self.write("main.lua", BALL)
        game = self.start(".", "--headless", "--console", "--record", "run.rec")
        game.send("sinew.input.press('w')")
        game.send(":step 45")
        last = game.evaluate("sinew.tick(), sinew.hash()")
        game.kill()
        result = self.replay()
        self.assertEqual(result.stdout.strip(), last)
        self.assertIn("not finished", result.stderr)

    def test_a_damaged_recording_is_refused(self):
        self.write("main.lua", BALL)
        self.record(":step 30")
        whole = (self.folder / "run.rec").read_bytes()
        for content, message in ((b"", "not a Sinew recording"), (b"print(1)" * 9, "not a Sinew recording"),
                                 (whole[:8] + b"\x09" + whole[9:], "version 9"), (whole[:15], "damaged"),
                                 (whole[:100] + bytes([whole[100] ^ 1]) + whole[101:], "damaged at byte"),
                                 (whole + b"more", "damaged")):
            self.write("run.rec", content)
            result = self.replay(code=1)
            self.assertIn(message, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_an_earlier_recording_survives_a_full_disk_and_a_game_that_does_not_start(self):
        self.write("main.lua", BALL)
        self.record(":step 5")
        earlier = (self.folder / "run.rec").read_bytes()
        result = self.run_command("sh", "-c", 'ulimit -f 1; "$0" . --headless --ticks 900 --record run.rec', SINEW, code=1)
        self.assertIn("cannot write the recording", result.stderr)
        self.write("main.lua", "error('no good')")
        self.sinew(".", "--headless", "--record", "run.rec", code=1)
        self.assertEqual((self.folder / "run.rec").read_bytes(), earlier)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["main.lua", "run.rec"])

    def test_keys_pressed_in_a_window_replay_without_one(self):
        self.use_display()
        self.write("main.lua", BALL + """
            sinew.config{ width = 160, height = 90, title = "keys" }
            sinew.task(function()
              while not sinew.input.down("w") do sinew.wait_ticks(1) end
              print("down")
              while sinew.input.down("w") do sinew.wait_ticks(1) end
              sinew.quit()
            end)
        """)
        game = self.start(".", "--record", "run.rec")
        self.xdotool("search", "--sync", "--onlyvisible", "--name", "keys", "windowfocus", "--sync", "keydown", "w")
        game.expect("down")
        self.xdotool("keyup", "w")
        last = game.expect("\t")
        self.assertEqual(game.finish(), 0)
        self.assertEqual(self.replay().stdout, f"down\n{last}\n")


if __name__ == "__main__":
    main()
