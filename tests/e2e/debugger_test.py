"""`sinew debug`, going forwards: breakpoints, steps, stacks, variables, errors, and editors that misbehave."""

import json
import random
import shutil
import signal
from pathlib import Path

from debug_client import DebugTest, Editor
from support import PATIENCE, SINEW, main

GAME = """
    local total, ball = 0, sinew.physics.body{ shape = sinew.physics.sphere(1), name = "ball" }
    local function add(amount)
      total = total + amount
      return total
    end
    local function add_twice(amount)
      add(amount)
      return add(amount)
    end

    function sinew.update(dt)
      add(1)
      add_twice(2)
      ball.data.seen = total
    end
"""

TASKS = """
    local function nap(ticks)
      sinew.wait_ticks(ticks)
    end
    local function guard(name)
      while true do
        nap(3)
        local step = coroutine.wrap(function()
          coroutine.yield(name)
        end)
        step()
      end
    end
    sinew.task(guard, "north")
    sinew.task(guard, "south")
    function sinew.update()
      local _ = 1
    end
"""

# Stands in for VS Code, and prints the command that the extension would have it start.
ASK_EXTENSION = """
    const vscode = {
      DebugAdapterExecutable: function (command, args) { console.log(JSON.stringify([command, ...args])); },
      debug: { registerDebugAdapterDescriptorFactory: (_, made) => made.createDebugAdapterDescriptor({ configuration: {} }) },
    };
    const modules = require("module"), load = modules._load;
    modules._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
    require(process.argv[1]).activate({ subscriptions: [] });
"""


def values(variables):
    return {name: variable["value"] for name, variable in variables.items()}


class Breakpoints(DebugTest):
    def test_a_breakpoint_stops_with_its_stack(self):
        editor = self.debug(GAME, 3)
        self.assertEqual(editor.stopped(), 3)
        self.assertEqual(editor.stop["reason"], "breakpoint")
        self.assertEqual(editor.go("continue"), 3)
        self.assertEqual([(frame["name"], frame["line"]) for frame in editor.frames],
                         [("add", 3), ("add_twice", 7), ("sinew.update", 13)])
        self.assertEqual(editor.frames[0]["source"]["path"], str(self.folder / "game/main.lua"))
        part = editor.request("stackTrace", threadId=1, startFrame=1, levels=1)
        self.assertEqual(([frame["line"] for frame in part["stackFrames"]], part["totalFrames"]), ([7], 3))

    def test_it_moves_to_a_line_with_code_or_says_why_not(self):
        editor = self.connect("-- a comment\nlocal function f()\n\n  -- another\n  return 1\nend\n\n\n")
        first, second, late, bad = editor.set_breakpoints(3, 5, 8, (5, "x =="))
        self.assertEqual([(found["verified"], found["line"]) for found in (first, second)], [(True, 5)] * 2)
        self.assertIn("no code", late["message"])
        self.assertIn("condition:1:", bad["message"])
        self.assertFalse(editor.set_breakpoints(1, name="missing.lua")[0]["verified"])

    def test_files_are_told_apart_and_links_are_followed(self):
        editor = self.connect({"main.lua": "local a = require('a.mod')\nrequire('b.mod')", "a/mod.lua": "return 1",
                               "b/mod.lua": "return 2"})
        (self.folder / "link").symlink_to("game")
        editor.set_breakpoints(1, name="b/mod.lua")
        editor.request("configurationDone")
        editor.request("launch", game="link", headless=True)
        editor.stopped()
        self.assertEqual([frame["source"]["path"] for frame in editor.frames],
                         [str(self.folder / "link/b/mod.lua"), str(self.folder / "link/main.lua")])

    def test_conditions(self):
        for condition, total in (("total > 100 and amount == 1", "105"), ("sinew.tick() == 7 and amount == 2", "36")):
            editor = self.debug(GAME, (3, condition))
            editor.stopped()
            self.assertEqual(editor.value("total"), total)
        editor = self.debug(GAME, (3, "amount.size"))
        editor.stopped()
        self.assertIn("main.lua:3: the breakpoint's condition failed", editor.output["console"])

    def test_hit_counts(self):
        for wanted, totals in (("3", ["3"]), ("> 3", ["5", "6"]), (">= 3", ["3", "5"]), ("% 3", ["3", "8"])):
            editor = self.debug(GAME, {"line": 3, "hitCondition": wanted})
            editor.stopped()
            self.assertEqual(editor.value("total"), totals[0])
            for total in totals[1:]:
                editor.go("continue")
                self.assertEqual(editor.value("total"), total)
        refused = editor.set_breakpoints({"line": 3, "hitCondition": "often"}, {"line": 3, "logMessage": "{1 +}"})
        self.assertIn("a hit count is written as", refused[0]["message"])
        self.assertIn("message:1:", refused[1]["message"])

    def test_a_logpoint_prints_and_goes_on(self):
        editor = self.debug(GAME, {"line": 3, "logMessage": '"{total}" at {sinew.tick() > 99}, {#{1, 2}}'}, (3, "total == 5"))
        editor.stopped()
        self.assertEqual(editor.output["console"].splitlines()[-3:], [f'main.lua:3: "{n}" at false, 2' for n in (1, 3, 5)])

    def test_a_breakpoint_survives_a_save(self):
        editor = self.debug(GAME, 4)
        editor.stopped()
        self.edit("total + amount", "total + 100 * amount")
        editor.set_breakpoints((4, "amount == 1"))
        self.assertEqual((editor.go("continue"), editor.value("total")), (4, "105"))
        self.edit("local function add(", "\n\nlocal function add(")
        editor.set_breakpoints(14)
        editor.go("continue")  # the rest of this tick runs the old code
        self.assertEqual((editor.go("continue"), editor.go("stepIn"), editor.value("total")), (14, 5, "505"))

    def test_lines_may_count_from_zero(self):
        editor = self.connect(GAME, linesStartAt1=False)
        self.assertEqual(editor.set_breakpoints(2)[0]["line"], 2)
        editor.request("launch", game="game", headless=True)
        editor.request("configurationDone")
        self.assertEqual((editor.stopped(), editor.value("total")), (2, "0"))


class Stepping(DebugTest):
    def test_over_in_and_out(self):
        editor = self.debug(GAME, 12)
        editor.stopped()
        editor.set_breakpoints()
        self.assertEqual(editor.walk("next", 5), [13, 14, 15, 12, 13])
        self.assertEqual(editor.walk("stepIn", 3), [7, 3, 4])
        self.assertEqual(editor.go("stepOut"), 8)
        self.assertEqual(editor.go("next"), 14)  # over a tail call
        self.assertEqual((editor.stop["reason"], editor.value("total, sinew.tick()")), ("step", "10, 1"))

    def test_from_the_first_line_it_sees_only_the_game(self):
        editor = self.debug({"main.lua": "local m = require('mod')\nrequire('sinew.timer')\nfunction sinew.update() end\n",
                             "mod.lua": "local n = 1\nreturn n\n"}, stopOnEntry=True)
        self.assertEqual((editor.stopped(), editor.stop["reason"], editor.frames[0]["name"]), (1, "entry", "the top level"))
        places = [(editor.go("stepIn"), editor.frames[0]["source"]["name"]) for _ in range(5)]
        self.assertEqual(places, [(1, "mod.lua"), (2, "mod.lua"), (2, "main.lua"), (3, "main.lua"), (3, "main.lua")])

    def test_over_an_error_that_is_caught(self):
        editor = self.debug("local function f()\n  error('no')\nend\npcall(f)\nlocal after = 1\n", 2)
        editor.stopped()
        self.assertEqual(editor.go("next"), 5)

    def test_tasks_are_threads_and_a_step_follows_one_through_its_wait(self):
        editor = self.debug(TASKS, (8, "name == 'south'"))
        editor.stopped()
        self.assertEqual([frame["line"] for frame in editor.frames], [8, 10])
        main_thread, north, south = editor.request("threads")["threads"]
        self.assertEqual((main_thread["name"], north["name"], south["id"]), ("main", "task main.lua:4", editor.thread))
        waiting = editor.request("stackTrace", threadId=north["id"])["stackFrames"]
        self.assertEqual([frame["line"] for frame in waiting], [2, 6])
        self.assertEqual(values(editor.scope("Locals", waiting[1])), {"name": '"north"'})
        editor.set_breakpoints((6, "name == 'south'"))
        editor.go("continue")
        tick = int(editor.value("sinew.tick()"))
        editor.set_breakpoints()
        editor.go("next")
        self.assertEqual((editor.thread, editor.value("name, sinew.tick()")), (south["id"], f'"south", {tick + 3}'))

    def test_pause_stops_a_loop_and_a_game_with_no_lua_running(self):
        editor = self.debug("sinew.config{ script_timeout = 0 } print('in')\nwhile true do local _ = 1 end")
        editor.wait_for_output("stdout", "in")
        self.assertEqual((editor.go("pause"), editor.stop["reason"]), (2, "pause"))
        editor = self.debug("answer = 42 print('in')")
        editor.wait_for_output("stdout", "in")
        while editor.request("evaluate", expression="sinew.tick()")["result"] == "0":
            pass
        self.assertEqual((editor.go("pause"), editor.value("answer")), (None, "42"))

    def test_a_games_own_hook_sees_the_same_with_the_debugger(self):
        game = """
            local events = 0
            debug.sethook(function() events = events + 1 end, "crl")
            function sinew.update()
              math.abs(events)
            end
            function sinew.quitting() print(events) end
        """
        editor = self.debug(game, (4, "math.abs(events) > 0"), options=["--ticks", "5"])
        editor.stopped()
        editor.walk("next", 3)
        editor.run_to_end()
        self.assertEqual(editor.output["stdout"], self.sinew("game", "--headless", "--console", stdin=":step 5").stdout)


class Looking(DebugTest):
    def test_variables(self):
        editor = self.debug("""
            local ball = sinew.physics.body{ shape = sinew.physics.sphere(1), name = "ball", position = { 1, 2, 3 } }
            local function show(text, ...)
              local list, none = {}, nil
              for i = 1, 300 do list[i] = i * i end
              local record = setmetatable({ 5, name = "orc", [true] = { 1 } }, {})
              record.self, list.extra = record, show
              local odd = setmetatable({}, { __tostring = function() error("broken", 0) end })
              return ball
            end
            show('a "b"\\n\\255', 7)
        """, 8)
        editor.stopped()
        found = editor.scope("Locals", editor.frames[0])
        self.assertEqual(values(found), {
            "text": r'"a \"b\"\n?"', "list": "{ 1, 4, 9, 16, 25, 36, ... }", "none": "nil", "...[1]": "7",
            "record": '{ 5, name = "orc", self = {...}, [true] = {...} }', "odd": "(__tostring failed: broken)"})
        self.assertEqual(list(editor.parts(found["record"])), ["[1]", "name", "self", "[true]", "(metatable)"])
        self.assertEqual(found["list"]["indexedVariables"], 300)
        self.assertEqual(values(editor.parts(found["list"], filter="indexed", start=100, count=2)),
                         {"[101]": "10201", "[102]": "10404"})
        self.assertEqual(values(editor.parts(found["list"], filter="named")), {"extra": "function main.lua:2"})
        ball = editor.scope("Upvalues", editor.frames[0])["ball"]
        self.assertEqual(ball["value"], 'body "ball"')
        self.assertEqual(values(editor.parts(editor.parts(ball)["position"])), {"x": "1.0", "y": "2.0", "z": "3.0"})
        self.assertIn("sinew", editor.scope("Globals", editor.frames[0]))

    def test_evaluation_sees_its_frame_and_leaves_nothing_behind(self):
        editor = self.debug("amount = 'global'" + GAME.replace("\n", " ", 1), 3)
        editor.stopped()
        self.assertEqual((editor.value("amount + 1"), editor.value("amount, dt == 1 / 60", frame=1)), ("2", '"global", true'))
        self.assertIn("undone", editor.value("total, amount, fresh = 50, 60, 70 print('said', total) sinew.quit(3)"))
        self.assertEqual((editor.value("total, amount, fresh"), editor.output["stdout"]), ("50, 60, 70", "said\t50\n"))
        table = editor.request("evaluate", expression="{ x = total }", frameId=editor.frames[0]["id"])
        self.assertEqual(values(editor.parts(table)), {"x": "50"})
        for expression, problem in (("1 +", "near"), ("nothing.here", "index a nil"), ("while true do end", "endless loop"),
                                    ("coroutine.yield()", "yield"), ("local function f() return f() + 1 end f()", "overflow")):
            self.assertIn(problem, editor.refusal("evaluate", expression=expression))
        self.assertEqual((editor.go("next"), editor.value("total, amount, fresh")), (4, "1, 1, nil"))
        self.assertEqual(editor.go("continue"), 3)

    def test_file_level_locals_are_seen_by_functions_that_do_not_use_them(self):
        editor = self.debug("local lives = 3\nlocal function f()\n  return 1\nend\nf()\nsinew.update = f", (3, "lives == 3"))
        self.assertEqual((editor.stopped(), editor.value("lives")), (3, "3"))
        self.assertEqual((editor.go("continue"), editor.value("lives")), (3, "3"))
        self.assertEqual(values(editor.scope("File", editor.frames[0])), {"lives": "3", "f": "function main.lua:2"})
        self.assertEqual(editor.request("evaluate", expression="lives")["result"], "3")

    def test_output_arguments_and_the_exit_code(self):
        editor = self.debug("""
            function sinew.load(args)
              print(args[1], args[2], io.read("a") == "") io.write("\\0\\200é\\n") io.stderr:write("oh") os.execute("echo child")
              sinew.quit(4)
            end
        """, args=["--first", "two words"])
        self.assertEqual(editor.ended(), 4)
        self.assertEqual(sorted(editor.output["stdout"].splitlines()), ["--first\ttwo words\ttrue", "??é", "child"])
        self.assertEqual(editor.output["stderr"], "oh")
        editor = self.debug("print('last') os.exit(0)")
        editor.event("terminated")
        self.assertEqual(editor.output["stdout"], "last\n")


class Errors(DebugTest):
    def test_it_stops_at_an_error_and_goes_on_once_that_is_mended(self):
        editor = self.debug("""
            local function hurt(who)
              return who.health - 1
            end
            function sinew.update()
              pcall(error, "caught")
              if sinew.tick() == 3 then hurt{ name = "orc" } end
              if sinew.tick() == 5 then sinew.quit() end
            end
        """)
        self.assertEqual((editor.stopped(), editor.stop["reason"], editor.value("who.name")), (2, "exception", '"orc"'))
        self.assertIn("field 'health'", editor.request("exceptionInfo", threadId=1)["description"])
        editor.request("continue", threadId=1)
        editor.wait_for_output("stderr", "main.lua:2: attempt")
        self.edit("who.health", "(who.health or 0)")
        self.assertEqual(editor.ended(), 0)

    def test_errors_in_a_task_in_a_stage_while_loading_and_of_overflow(self):
        for line, game in (
            (2, "sinew.task(function() local n = 7 sinew.wait(0.1)\nerror('no') end)"),
            (2, "local p, n = sinew.physics, 7 p.body{ shape = p.sphere(1) }\n"
                "p.body{ shape = p.sphere(1) }:on('filter', function() error(n) end)"),
            (1, "local n = 7 error{}"),
            (1, "local function f(n) return f(n) + 1 end f(7)"),
            (2, "local n = 7 sinew.config{ script_timeout = 0.01 }\nwhile n do end"),
        ):
            with self.subTest(game):
                editor = self.debug(game)
                self.assertEqual((editor.stopped(), editor.stop["reason"], editor.value("n")), (line, "exception", "7"))
                editor.request("continue", threadId=editor.thread)
                editor.wait_for_output("stderr", "stack traceback")
                editor.request("terminate")
                editor.ended()

    def test_it_need_not_stop(self):
        editor = self.connect("error('no')")
        editor.request("setExceptionBreakpoints", filters=[])
        editor.request("launch", game="game", headless=True)
        editor.request("configurationDone")
        editor.wait_for_output("stderr", "main.lua:1: no")
        editor.request("terminate")
        self.assertEqual(editor.ended(), 1)
        self.assertEqual(self.debug(GAME, 3, noDebug=True, options=["--ticks", "3"]).ended(), 0)


class NewProjects(DebugTest):
    def test_vs_code_is_given_a_command_and_a_launch_that_work(self):
        if not shutil.which("node"):
            self.skipTest("needs node")
        self.sinew("new", "game")
        extension = self.folder / "game/.vscode/extensions/sinew-debug"
        manifest = json.loads((extension / "package.json").read_text())
        command = json.loads(self.run_command("node", "-e", ASK_EXTENSION, extension / manifest["main"]).stdout)
        self.assertEqual(command, [str(Path(SINEW).resolve()), "debug"])
        settings = (self.folder / "game/.vscode/launch.json").read_text().replace("${workspaceFolder}", "game")
        [launch] = json.loads(settings)["configurations"]
        self.assertEqual(launch["type"], manifest["contributes"]["debuggers"][0]["type"])
        self.assertEqual(self.debug({}, **{**launch, "headless": True, "options": ["--ticks", "5"]}).ended(), 0)


class BadEditors(DebugTest):
    def test_a_launch_that_is_wrong_is_refused_and_may_be_tried_again(self):
        editor = self.connect(GAME)
        for arguments, problem in (
            ({}, '"game"'), ({"game": "absent"}, "cannot find"), ({"game": "game", "args": [1]}, "list of strings"),
            ({"game": "game", "headless": "yes"}, "true or false"), ({"game": "game", "options": ["--tick"]}, "--ticks"),
            ({"game": "game", "options": ["--console"]}, "--console"),
        ):
            self.assertIn(problem, editor.refusal("launch", **arguments))
        editor.request("launch", game="game", headless=True)
        self.assertIn("already", editor.refusal("launch", game="game"))

    def test_a_message_that_makes_no_sense_is_complained_about(self):
        editor = self.debug(GAME, 3)
        editor.stopped()
        for content in b"", b"{", b"[]", b"\xff\0", b'{"type":"request","seq":1}', b"[" * 100000:
            editor.send_content(content)
        self.assertIn("no request", editor.refusal("dance"))
        self.assertEqual(editor.output["important"].count("a message to the debugger"), 6)
        self.assertEqual(editor.go("next"), 4)

    def test_any_arguments_get_a_response(self):
        chance = random.Random(1)
        commands = ("initialize launch setBreakpoints setExceptionBreakpoints threads evaluate stackTrace scopes variables "
                    "exceptionInfo continue next stepIn stepOut stepBack reverseContinue pause").split()
        names = "threadId frameId variablesReference start count filter startFrame levels expression source breakpoints".split()
        path = {"path": str(self.folder / "game/main.lua")}
        choices = [None, True, 0, 1, 2, 3, 4, 5, -1, -4, 2**31, -1e300, 0.5, "", "indexed", "_G", [], {}, path,
                   [1, {"line": 8}, {"line": 2**40}, {"line": 16, "condition": "name()"}]]
        editor = self.debug(TASKS, 8)
        for _ in range(1500):
            arguments = {name: chance.choice(choices) for name in names}
            editor.response_to(chance.choice(commands), arguments if chance.random() < 0.9 else chance.choice(choices))
        editor.request("disconnect")
        self.assertEqual(editor.process.wait(PATIENCE), 0)

    def test_broken_framing_ends_the_session_with_an_error(self):
        for data in (b"hello\r\n\r\n", b"Content-Length: -1\r\n\r\n", b"Content-Length: 1x\r\n\r\n{", b"x" * 5000,
                     b"Content-Length: 99999999999999999999\r\n\r\n", b"Content-Length: 10\r\n\r\n{"):
            editor = Editor(self)
            editor.send_bytes(data)
            editor.process.stdin.close()
            self.assertEqual(editor.process.wait(PATIENCE), 1, data)
            self.assertIn(b"a message to the debugger", editor.process.stderr.read())

    def test_an_editor_that_goes_away_ends_the_game(self):
        quitting = " function sinew.quitting() io.open('bye', 'w'):close() end"
        stuck = "sinew.config{ script_timeout = 0 } function sinew.update() print('in') while true do pcall(math.abs) end end"
        for game, breakpoints in (("function sinew.update() print('in') end", []), (stuck, []),
                                  ("function sinew.update() print('in')\nlocal _ = 1\nend", [2])):
            for leave, code in ((lambda process: process.stdin.close(), 0),
                                (lambda process: process.send_signal(signal.SIGTERM), 130)):
                with self.subTest(game=game, code=code):
                    editor = self.debug(game + quitting, *breakpoints)
                    editor.wait_for_output("stdout", "in")
                    leave(editor.process)
                    self.assertEqual(editor.process.wait(PATIENCE), code)
                    (self.folder / "game/bye").unlink()
        self.assertEqual(self.sinew("debug").stdout.count("Content-Length"), 1)  # that it has terminated


if __name__ == "__main__":
    main()
