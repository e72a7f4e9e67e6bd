"""The console, and what it drives: stepping, errors that do not end play, and rewinding."""

import random

from scenes import BUSY
from support import SinewTest, main

WALKER = """
    local SPEED = 1
    distance = 0
    function sinew.load() loaded_with = SPEED end
    function sinew.update()
      if sinew.input.down("w") then distance = distance + SPEED end
    end
"""

FRAGILE = """
    local physics = sinew.physics
    count = 0
    function sinew.load() ball = physics.body{ shape = physics.sphere(1) } end
    function sinew.update()
      count = count + 1
      physics.body{ shape = physics.sphere(1), position = { count * 3, 0, 0 } }
      if count == 40 then error("no good") end
    end
"""


class ConsoleTest(SinewTest):
    def console(self, *lines, options=(), code=0):
        return self.sinew(".", "--headless", "--console", *options, stdin="\n".join(lines) + "\n", code=code)

    def start_console(self, script, *options):
        self.write("main.lua", script)
        game = self.start(".", "--headless", "--console", *options)
        game.evaluate(1)
        return game

    def drive(self, game, *lines):
        for line in lines:
            game.send(line)
        return game.evaluate("sinew.tick()")


class Console(ConsoleTest):
    def test_lines_are_expressions_or_statements(self):
        self.write("main.lua", WALKER)
        result = self.console("1 + 1, nil, 'a'", "x = 5", "", "x * 2", "print(sinew.tick())", "for i = 1, 2 do print(i) end")
        self.assertEqual((result.stdout, result.stderr), ("2\tnil\ta\n10\n0\n1\n2\n", ""))

    def test_a_script_saved_on_windows_works(self):
        self.write("main.lua", WALKER)
        self.assertEqual(self.console("\ufeff:step 2\r", "sinew.tick()\r").stdout, "2\n")

    def test_it_goes_on_after_any_mistake(self):
        self.write("main.lua", WALKER)
        mistakes = {"1 +": "console:1:", "error('oops')": "oops", ":stpe": 'did you mean ":step"',
                    ":step -1": "usage: :step [N]", ":step 1x": "usage: :step [N]", ":rewind": "usage: :rewind N",
                    ":quit now": "usage: :quit", ":screenshot": "usage: :screenshot FILE", ":": "no console command",
                    "sinew.wait(1)": "task", ":rewind 5": "now at tick 0"}
        for line, message in mistakes.items():
            result = self.console(line, "sinew.tick()")
            self.assertEqual(result.stdout, "0\n", line)
            self.assertIn(message, result.stderr)

    def test_it_steps_plays_and_quits(self):
        self.write("main.lua", WALKER + "function sinew.quitting() print('end', sinew.tick()) end")
        result = self.console(":step", "sinew.tick()", "  :step 9  ", ":step 0", ":quit", "print('too late')")
        self.assertEqual(result.stdout, "1\nend\t10\n")
        game = self.start(".", "--headless", "--console", "--ticks", 500)
        game.send(":play")
        self.assertEqual(game.expect("end"), "end\t500")

    def test_saved_files_wait_for_reload(self):
        game = self.start_console(WALKER)
        self.write("main.lua", WALKER.replace("SPEED = 1", "SPEED = 10"))
        self.drive(game, "sinew.input.press('w')", ":step 2", ":reload", ":step 3")
        self.assertEqual(game.evaluate("distance, loaded_with"), "32\t1")
        self.assertEqual(self.drive(game, ":restart"), "0")
        self.assertEqual(game.evaluate("distance, loaded_with"), "0\t10")


class Errors(ConsoleTest):
    def test_a_failed_tick_is_undone_and_the_next_save_resumes(self):
        game = self.start_console(FRAGILE)
        self.drive(game, ":step 39")
        before = game.evaluate("count, sinew.hash(), #sinew.physics.bodies()")
        for _ in range(2):
            game.send(":step 10")
            self.assertIn("main.lua:7:", game.expect("no good"))
            self.assertEqual(game.evaluate("count, sinew.hash(), #sinew.physics.bodies()"), before)
        self.write("main.lua", FRAGILE.replace("40", "-1"))
        self.assertEqual(self.drive(game, ":reload", ":step 10"), "49")
        fresh = self.console(":step 49", "count, sinew.hash()").stdout.strip()
        self.assertEqual(game.evaluate("count, sinew.hash()"), fresh)
        self.assertEqual(game.finish(), 0)

    def test_an_error_from_inside_any_stage_undoes_its_tick(self):
        failures = {
            "task": "sinew.task(function() sinew.wait_ticks(9) error('no good') end)",
            "contact": "ball:on('contact', function() ball:destroy() error('no good') end)",
            "filter": "ball:on('filter', function() error('no good') end)",
            "pose": "hero:on('pose', function() assert(sinew.tick() < 9, 'no good') end)",
            "loop": "function sinew.update() while sinew.tick() == 9 do end end",
        }
        scene = """
            local physics = sinew.physics
            sinew.config{ script_timeout = 0.2 }
            physics.body{ type = "static", shape = physics.box(9, 1, 9), position = { 0, -0.5, 0 } }
            ball = physics.body{ shape = physics.sphere(0.5), position = { 2, 0.7, 0 } }
            hero = sinew.character{ model = require("sinew.mannequin") }
            hero:play("walk")
        """
        for name, failure in failures.items():
            with self.subTest(name):
                self.write("main.lua", scene + failure)
                result = self.console(":step 60", "sinew.tick(), sinew.hash(), ball.alive", "ball.mass = 2")
                self.assertEqual(result.stderr.count("sinew: "), 1, result.stderr)
                tick = int(result.stdout.split()[0])
                self.assertIn(tick, range(5, 20))
                self.write("main.lua", scene)
                self.assertEqual(self.console(f":step {tick}", "sinew.tick(), sinew.hash(), true").stdout, result.stdout)

    def test_a_quit_is_undone_with_its_tick(self):
        self.write("main.lua", "function sinew.update() sinew.quit(7) error('no good') end")
        self.assertEqual(self.console(":step", "sinew.tick()").stdout, "0\n")

    def test_a_game_that_fails_to_start_waits_for_a_save(self):
        for broken in ("local = 1", "function sinew.load() error('no good') end"):
            game = self.start_console(broken)
            game.send(":step")
            game.expect("not running")
            self.write("main.lua", WALKER)
            self.assertEqual(self.drive(game, ":reload", ":step 3"), "3")
            self.assertEqual(game.finish(), 0)
        self.write("main.lua", "local = 1")
        self.console("", code=1)

    def test_a_restart_that_fails_leaves_the_game_as_it_was(self):
        game = self.start_console(WALKER)
        self.drive(game, "sinew.input.press('w')", ":step 20")
        self.write("main.lua", WALKER + "error('no good')")
        for command in (":restart", ":rerun", ":reload"):
            self.assertEqual(self.drive(game, command, ":rewind 5", ":step 5"), "20")
            self.assertEqual(game.evaluate("distance"), "20", command)

    def test_without_history_an_error_waits_for_a_restart(self):
        game = self.start_console(FRAGILE, "--history", 0)
        game.send(":step 50")
        game.expect("no good")
        self.assertEqual(self.drive(game, ":reload", ":step 2"), "2")


class Rewind(ConsoleTest):
    def test_any_tick_can_be_reached_again_with_the_same_state(self):
        ticks, choose = 400, random.Random(6)
        self.write("main.lua", BUSY)
        play = []
        for _ in range(ticks // 50):
            play += [f"sinew.input.{choose.choice(('press', 'release'))}('{choose.choice('wak')}')", ":step 50"]
        stepwise = [line for part in play for line in ([":step", "state()"] * 50 if part[0] == ":" else [part])]
        expected = self.console("state()", *stepwise).stdout.splitlines()
        targets = [choose.randrange(ticks + 1) for _ in range(25)] + [0, ticks]
        seeks = [line for tick in targets for line in (f":seek {tick}", "state()")]
        self.assertEqual(self.console(*play, *seeks).stdout.splitlines(), [expected[tick] for tick in targets])

    def test_recorded_input_plays_forward_through_edited_code(self):
        game = self.start_console(WALKER)
        self.drive(game, ":step 10", "sinew.input.press('w')", ":step 10", "sinew.input.release('w')", ":step 10")
        self.assertEqual(self.drive(game, ":rewind 15"), "15")
        self.write("main.lua", WALKER.replace("SPEED = 1", "SPEED = 100"))
        self.drive(game, ":reload", ":step 15")
        self.assertEqual(game.evaluate("distance"), "505")
        self.drive(game, ":rewind 25", ":step 25")
        self.assertEqual(game.evaluate("distance"), "1000", "going back keeps today's code")

    def test_new_input_replaces_the_recorded_future(self):
        game = self.start_console(WALKER)
        self.drive(game, ":step 10", "sinew.input.press('w')", ":step 10", ":rewind 15")
        self.drive(game, "sinew.input.press('x')", ":step 15")
        self.assertEqual(game.evaluate("distance"), "0")

    def test_rerun_replays_the_input_on_a_new_load(self):
        game = self.start_console(WALKER)
        self.drive(game, ":step 10", "sinew.input.press('w')", ":step 10")
        self.write("main.lua", WALKER.replace("SPEED = 1", "SPEED = 7"))
        self.assertEqual(self.drive(game, ":rerun"), "20")
        self.assertEqual(game.evaluate("distance, loaded_with"), "70\t7")

    def test_a_console_edit_is_part_of_history(self):
        self.write("main.lua", WALKER)
        result = self.console(":step 10", "distance = 77", ":step 10", ":rewind 5", "distance", ":rewind 10", "distance")
        self.assertEqual(result.stdout, "77\n0\n")

    def test_going_back_prints_and_writes_nothing_twice(self):
        self.write("main.lua", """
            function sinew.update()
              print(sinew.tick())
              local log = assert(io.open("log.txt", "a"))
              log:write(sinew.tick(), " ")
              log:close()
            end
        """)
        self.assertEqual(self.console(":step 5", ":rewind 2", ":seek 5", ":rerun").stdout.split(), list("01234"))
        self.assertEqual((self.folder / "log.txt").read_text(), "0 1 2 3 4 ")

    def test_going_back_sees_the_timings_of_the_first_run(self):
        self.write("main.lua", "sum = 0\nfunction sinew.update() sum = sum + sinew.stats().physics_ms end")
        first, second = self.console(":step 50", "sum", ":seek 0", ":seek 50", "sum").stdout.split()
        self.assertGreater(float(first), 0)
        self.assertEqual(first, second)

    def test_history_keeps_within_its_budget_and_reaches_back_thirty_seconds(self):
        self.write("main.lua", """
            local rows, most = {}, 0
            function sinew.update()
              rows[sinew.tick() % 100] = string.rep(tostring(sinew.tick() % 10), 20000)
              most = math.max(most, sinew.stats().history_bytes)
            end
            function peak() return most end
        """)
        result = self.console(":step 9000", "peak()", ":rewind 1800", "sinew.tick()", options=("--history", 20))
        peak, tick = map(int, result.stdout.split())
        self.assertIn(peak, range(10 << 20, 20 << 20))
        self.assertEqual(tick, 7200)


if __name__ == "__main__":
    main()
