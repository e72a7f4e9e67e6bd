"""`sinew debug`, going back; and that nothing it does changes what a game does."""

import random

from debug_client import DebugTest
from support import main

COUNTER = """
    local total = 0
    local function add(amount)
      total = total + amount
    end
    function sinew.update()
      add(1)
      print("tick", sinew.tick())
      add(10)
    end
"""

# Its hash depends on the random stream, the order of objects, tasks, events and input from outside.
BUSY = """
    local physics, balls, digest = sinew.physics, {}, 0
    physics.body{ type = "static", shape = physics.box(50, 1, 50) }
    local function drop()
      local ball = physics.body{ shape = physics.sphere(0.3), position = { math.random(), 1, math.random() } }
      balls[{}] = ball
      ball:on("contact", function()
        digest = digest + math.random(100)
      end)
    end
    sinew.task(function()
      while true do
        drop()
        sinew.wait_ticks(4)
      end
    end)
    function sinew.update()
      for _, ball in pairs(balls) do
        ball:apply_force{ math.random() - 0.5, digest % 3, 0 }
      end
      digest = digest * 31 + tonumber(sinew.hash():sub(1, 8), 16)
    end
    function sinew.quitting() print(digest, sinew.hash()) end
"""
MEDDLING = ("(function() math.random() for k, b in pairs(balls or {}) do b:destroy() balls[k] = nil end "
            "sinew.physics.body{ shape = sinew.physics.sphere(1) } sinew.stats() collectgarbage() end)()")


class GoingBack(DebugTest):
    def test_step_back_undoes_a_line_at_a_time_through_ticks_and_loading(self):
        editor = self.debug(COUNTER, (8, "sinew.tick() == 1"))
        self.assertTrue(editor.capabilities["supportsStepBack"])
        editor.stopped()
        seen = [(editor.go("stepBack"), editor.value("total")) for _ in range(6)]
        self.assertEqual(seen, [(7, "12"), (6, "11"), (9, "11"), (8, "1"), (7, "1"), (6, "0")])
        self.assertEqual(editor.walk("stepBack", 6)[-2:], [1, 1])
        self.assertEqual((editor.frames[0]["name"], editor.stop["reason"]), ("the top level", "entry"))
        self.assertEqual(editor.output["stdout"], "tick\t0\ntick\t1\n")
        self.assertEqual((editor.go("continue"), editor.value("total")), (8, "12"))
        self.assertEqual((editor.output["stdout"], editor.output["stderr"]), ("tick\t0\ntick\t1\n" * 2, ""))

    def test_step_back_leaves_a_function_for_its_caller_and_follows_a_task(self):
        editor = self.debug(COUNTER, (3, "amount == 10"))
        editor.stopped()
        self.assertEqual(editor.go("stepBack"), 8)
        editor = self.debug("""
            local function later()
              local first = sinew.tick()
              sinew.wait_ticks(50)
              return first
            end
            function sinew.update()
              if sinew.tick() == 9 then sinew.task(later) end
            end
        """, 4)
        editor.stopped()
        self.assertEqual([(editor.go("stepBack"), editor.value("sinew.tick()")) for _ in range(3)],
                         [(3, "9"), (2, "9"), (7, "9")])

    def test_reverse_continue_finds_the_last_hit_of_any_breakpoint(self):
        editor = self.debug(COUNTER, (6, "sinew.tick() == 500"))
        editor.stopped()
        editor.set_breakpoints((3, "total % 1000 == 1"), (1, ""))
        expected = [total for tick in range(500) for total in (11 * tick, 11 * tick + 1) if total % 1000 == 1]
        for total in reversed(expected):
            self.assertEqual((editor.go("reverseContinue"), editor.stop["reason"]), (3, "breakpoint"))
            self.assertEqual(editor.value("total"), str(total))
        self.assertEqual((editor.go("reverseContinue"), editor.stop["reason"]), (1, "breakpoint"))
        editor.set_breakpoints()
        self.assertEqual((editor.go("reverseContinue"), editor.stop["reason"]), (1, "entry"))

    def test_back_from_an_error_to_its_cause(self):
        editor = self.debug("""
            local target = {}
            function sinew.update()
              if sinew.tick() == 20 then
                target = nil
              end
              if sinew.tick() == 90 then sinew.quit() return target.x end
            end
        """)
        editor.stopped()
        self.assertEqual(editor.walk("stepBack", 2), [6, 3])
        editor.set_breakpoints(4)
        self.assertEqual((editor.go("reverseContinue"), editor.value("target, sinew.tick()")), (4, "{}, 20"))
        self.assertEqual(editor.output["stderr"], "")
        self.assertEqual((editor.go("continue"), editor.stop["reason"]), (6, "exception"))

    def test_going_back_after_a_save_runs_todays_code(self):
        editor = self.debug(COUNTER, (6, "sinew.tick() == 3"))
        editor.stopped()
        self.edit("add(10)", "add(100)")
        editor.set_breakpoints(6)
        editor.go("continue")
        self.assertEqual((editor.value("total"), editor.go("stepBack"), editor.value("total")), ("44", 9, "134"))

    def test_a_search_leaves_the_ticks_before_a_save_alone_if_it_can(self):
        editor = self.debug(COUNTER, (6, "sinew.tick() == 99"))
        editor.stopped()
        self.edit("add(10)", "add(100)")
        editor.set_breakpoints((6, "sinew.tick() == 101 or sinew.tick() == 140"))
        editor.walk("continue", 2)
        self.assertEqual((editor.go("reverseContinue"), editor.value("total")), (6, str(100 * 11 + 101)))

    def test_it_is_refused_without_history_and_after_the_end(self):
        editor = self.debug(COUNTER, 6, options=["--history", "0"])
        editor.stopped()
        self.assertIn("--history 0", editor.refusal("stepBack", threadId=1))
        editor = self.debug("function sinew.quitting()\nlocal _ = 1\nend", 2, options=["--ticks", "1"])
        editor.stopped()
        self.assertIn("has ended", editor.refusal("reverseContinue", threadId=1))

    def test_the_last_tick_of_a_run_can_be_gone_over(self):
        editor = self.debug(COUNTER, (8, "sinew.tick() == 2"), options=["--ticks", "3"])
        editor.stopped()
        self.assertEqual(editor.walk("stepBack", 2) + editor.walk("next", 1), [7, 6, 7])
        self.assertEqual(editor.run_to_end(), 0)


class Hashes(DebugTest):
    def meddle(self, editor, seed, moves=60):
        chance = random.Random(seed)
        editor.stopped()
        editor.set_breakpoints(7, 12, (18, MEDDLING), (20, "digest % 5 == 0"))
        for _ in range(moves):
            editor.go(chance.choice(("next", "stepIn", "stepOut", "continue", "stepBack", "reverseContinue")))
            editor.response_to("evaluate", {"expression": MEDDLING, "frameId": editor.frames[0]["id"]})
            for variable in editor.scope("Upvalues", editor.frames[0]).values():
                if variable["variablesReference"]:
                    editor.parts(variable)

    def test_debugging_changes_no_hash(self):
        self.write("game/main.lua", BUSY)
        expected = self.sinew("game", "--headless", "--ticks", 120, "--record", "plain.rec").stdout
        for seed, options in enumerate((["--record", "debugged.rec"], ["--replay", "plain.rec"], ["--fps", "23"])):
            with self.subTest(options):
                editor = self.debug(BUSY, (20, "sinew.tick() == 30"), options=["--ticks", "120", *options])
                self.meddle(editor, seed)
                self.assertEqual((editor.run_to_end(), editor.output["stdout"]), (0, expected))
        self.assertIn("through all its 120 ticks", self.sinew("game", "--headless", "--replay", "debugged.rec").stderr)

    def test_demos_replay_whatever_is_looked_at_on_any_of_their_lines(self):
        for seed, name in enumerate(("playground", "brawler", "ik", "ragdoll")):
            with self.subTest(name):
                chance = random.Random(seed)
                self.sinew("demo", name, "--copy", name)
                self.sinew(name, "--headless", "--ticks", 200, "--record", f"{name}.rec")
                sources = sorted((self.folder / name).glob("*.lua"))
                editor = self.debug({}, game=name, options=["--replay", f"{name}.rec"], stopOnEntry=True)
                editor.stopped()
                for source in sources:
                    lines = [(line, f"sinew.tick() == {chance.randrange(20, 40)}") for line in range(1, 300, 3)]
                    editor.set_breakpoints(*lines, name=source)
                editor.go("continue")
                for _ in range(15):
                    editor.go(chance.choice(("next", "stepIn", "stepIn", "stepOut", "stepBack")))
                    for variable in editor.scope("File", editor.frames[0]).values():
                        if variable["variablesReference"]:
                            editor.parts(variable)
                for source in sources:
                    editor.set_breakpoints(name=source)
                self.assertEqual(editor.run_to_end(), 0)
                self.assertIn("through all its 200 ticks", editor.output["stderr"])

    def test_going_back_from_inside_the_step(self):
        game = """
            local physics, calls = sinew.physics, 0
            local hero = sinew.character{ model = require("sinew.mannequin"), position = { 0, 1, 0 } }
            physics.body{ type = "static", shape = physics.box(9, 1, 9) }
            hero:on("pose", function()
              calls = calls + 1
            end)
            physics.body{ shape = physics.sphere(1), position = { 3, 2, 0 } }:on("filter", function()
              return calls > 0
            end)
            function sinew.quitting() print(calls, sinew.hash()) end
        """
        editor = self.debug(game, 8, options=["--ticks", "60"])
        editor.stopped()
        editor.set_breakpoints(5)
        self.assertEqual(editor.walk("reverseContinue", 2), [5, 5])
        editor.parts(editor.scope("File", editor.frames[0])["hero"])
        editor.run_to_end()
        self.assertEqual(editor.output["stdout"], self.sinew("game", "--headless", "--ticks", 60).stdout)

    def test_with_a_window(self):
        self.use_display()
        game = BUSY + "function sinew.draw()\n  local _ = digest\nend\nsinew.config{ width = 320, height = 200 }"
        self.write("game/main.lua", game)
        expected = self.sinew("game", "--headless", "--ticks", 60).stdout
        editor = self.debug(game, (20, "sinew.tick() == 10"), headless=False, options=["--ticks", "60", "--seed", "0"])
        self.meddle(editor, 5, moves=15)
        editor.set_breakpoints((24, "sinew.tick() > 0"))
        self.assertEqual((editor.go("continue"), editor.frames[0]["name"]), (24, "sinew.draw"))
        tick = int(editor.value("sinew.tick()"))
        editor.go("stepBack")
        self.assertEqual(editor.value("sinew.tick()"), str(tick - 1))
        self.assertEqual((editor.run_to_end(), editor.output["stdout"]), (0, expected))

    def test_a_key_that_was_pressed_is_pressed_again_on_the_way_back(self):
        self.use_display()
        editor = self.debug("""
            sinew.config{ width = 320, height = 200, title = "debugged" }
            function sinew.update()
              print("running")
              if sinew.input.pressed("space") then
                pressed_at = sinew.tick()
              end
              if pressed_at and sinew.tick() == pressed_at + 5 then
                print("later")
              end
            end
        """, 8, headless=False)
        editor.wait_for_output("stdout", "running")
        window = self.xdotool("search", "--sync", "--name", "debugged")
        self.xdotool("windowfocus", "--sync", window, "key", "space")
        editor.stopped()
        tick = editor.value("pressed_at")
        editor.set_breakpoints(5, 8)
        self.assertEqual((editor.go("reverseContinue"), editor.value("sinew.tick(), pressed_at")), (5, f"{tick}, nil"))
        self.assertEqual((editor.go("continue"), editor.value("pressed_at")), (8, tick))


if __name__ == "__main__":
    main()
