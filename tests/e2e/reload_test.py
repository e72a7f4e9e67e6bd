"""Saves that fail, saves in great numbers, and saves together with errors and rewinding."""

import os
import random
import shutil
import time
import wave

from live_game import LiveGame, LiveTest
from support import SOURCE, main

BUSY = """
    local physics = sinew.physics
    local SPEED = 5
    local state = { score = 0 }
    local zone = physics.body{ name = "zone", type = "static", sensor = true, shape = physics.sphere(1), position = { 0, 0, 9 } }
    for i = 1, 49 do physics.body{ type = "static", shape = physics.box(1, 1, 1), position = { 2 * i, 0, 0 } } end
    entered, beats = 0, 0
    zone:on("enter", function() entered = entered + 1 end)
    sinew.task(function() while true do sinew.wait_ticks(1) beats = beats + 1 end end)
    function sinew.load() state.score = 37 held = function() return SPEED end end
    -- middle
    function report() return state.score, held(), #physics.bodies(), state.nested and state.nested.deep end
    function probe() entered, beats = 0, 0 physics.body{ shape = physics.sphere(0.1), position = { 0, 0, 9 } } end
    -- Lua's table of strings grows with garbage, which is collected by the clock, and is halved only when under a
    -- quarter full. Overgrown first, it always shrinks to the same size.
    local function overgrow() local all = {} for i = 1, 50000 do all[i] = "s" .. i end end
    function memory()
      overgrow()
      repeat local before = collectgarbage("count") collectgarbage() until collectgarbage("count") >= before
      return collectgarbage("count") // 1 | 0
    end
"""


class SaveTest(LiveTest):
    def assert_one_of_each_hook(self, game):
        game.do(":step", "probe()", ":step 4")
        self.assertEqual(game.value("entered, beats"), "1 4")

    def test_every_holder_of_a_function_gets_its_new_code(self):
        game = self.play({
            "value.lua": "return { get = function() return 1 end }",
            "other.lua": "local get = require('value').get return function() return get() end",
            "main.lua": """
                local physics, get = sinew.physics, require("value").get
                other, instances = require("other"), {}
                function sinew.load()
                  local held = get
                  for i = 1, 100 do instances[i] = { get = get } end
                  floor = physics.body{ type = "static", shape = physics.box(9, 1, 9) }
                  floor:on("contact", function() from_contact = held() end)
                  sinew.task(function(f) while true do sinew.wait(0.01) from_timer = f() end end, get)
                  resume = coroutine.wrap(function(...) while true do coroutine.yield((...)()) end end)
                  resume(get)
                end
                function total() local sum = 0 for _, each in ipairs(instances) do sum = sum + each.get() end return sum end
            """})
        game.do(":step 2")
        self.assertNotIn("keeps its old code", game.save("return 1", "return 2", "value.lua"))
        game.do("_ = sinew.physics.body{ shape = sinew.physics.sphere(0.5), position = { 0, 0.99, 0 }, velocity = { 0, -1, 0 } }", ":step")
        self.assertEqual(game.value("other(), from_contact, from_timer, resume(), total()"), "2 2 2 2 200")

    def test_ten_saves_of_which_one_throws_halfway(self):
        game = self.play(BUSY)
        game.edit("SPEED = 5", "SPEED = 8")
        game.edit("score = 0", "score = 0, nested = { deep = 1 }")
        for save in range(10):
            if save == 4:
                before = game.value("sinew.hash(), report()")
                game.edit("SPEED = 8", "SPEED = 99")
                game.edit("1, 49", "1, 20")
                self.assertIn("main.lua:10: halfway", game.save("-- middle", "error('halfway') --"))
                self.assertEqual(game.value("sinew.hash(), report()"), before)
                game.edit("SPEED = 99", "SPEED = 8")
                game.edit("1, 20", "1, 49")
                game.edit("error('halfway') --", "-- middle")
            self.assertEqual(game.save("-- middle", f"-- middle {save}"), "")
            game.do(":step")
        self.assertEqual(game.value("report()"), "37 8 50 1")
        self.assert_one_of_each_hook(game)

    def test_a_thousand_saves_grow_neither_memory_nor_the_handlers(self):
        game = self.play(BUSY, "--history", "0")
        path = self.folder / "game" / "main.lua"
        text = path.read_text()
        memory = {}
        for save in range(1, 1001):
            helper = f"local function helper_{save}() return {save} end"
            path.write_text(text.replace("SPEED = 5", f"SPEED = {save}").replace("-- middle", helper).replace("sphere(1)", f"sphere({1 + save % 2})"))
            # A weak table keeps the room that its dead entries took, so they must not pile up for a slow collector.
            self.assertEqual(game.do(":reload", ":step", "_ = collectgarbage()"), "")
            if save in (100, 1000):
                memory[save] = int(game.value("memory()"))
        self.assertLessEqual(memory[1000], memory[100] + 8, "KiB")
        self.assertEqual(game.value("report()"), "37 1000 50 nil")
        self.assert_one_of_each_hook(game)

    def test_a_file_that_does_not_compile_holds_back_the_others_of_its_save(self):
        game = self.play({"a.lua": "a = 1", "main.lua": "require('a') b = 1"})
        game.edit("1", "2", "a.lua")
        self.assertIn("main.lua:1: unexpected symbol", game.save("b = 1", "b = = 2"))
        self.assertEqual(game.value("a, b"), "1 1")
        self.assertEqual(game.save("= =", "="), "")
        self.assertEqual(game.value("a, b"), "2 2")

    def test_a_top_level_prints_only_what_is_new(self):
        game = LiveGame(self, {"other.lua": "print('other')", "main.lua": "require('other') print('same') print('old')"})
        self.assertEqual(game.startup, "other\nsame\nold")
        self.assertEqual(game.save("old", "new"), "new")

    def test_once_and_watch_need_no_reloader(self):
        self.write("speed.txt", "7")
        self.write("main.lua", "sinew.once(function() sinew.watch('speed.txt', print) end)")
        self.assertEqual(self.sinew("run", ".", "--headless", "--ticks", 1).stdout, "7\n")

    def test_a_module_that_is_written_after_the_line_that_requires_it(self):
        game = self.play("-- nothing")
        self.assertIn("sinew: main.lua:1: module 'late' not found", game.save("-- nothing", "late = require('late')"))
        self.write("game/late.lua", "return 7")
        self.assertEqual(game.do(":reload"), "")
        self.assertEqual(game.value("late"), "7")

    def test_a_deleted_callback_takes_new_code_when_it_is_brought_back(self):
        line = "held = function() return 1 end"
        game = self.play(f"function sinew.load() {line} end")
        self.assertIn("keeps its old code", game.save(line, "--[[]]"))
        self.assertEqual(game.save("--[[]]", "--[[ ]]"), "")
        self.assertNotIn("keeps its old code", game.save("--[[ ]]", line.replace("1", "2")))
        self.assertEqual(game.value("held()"), "2")

    def test_no_callback_ever_gets_the_code_of_another(self):
        """Each save makes one random change to a list of callbacks, many of which are written in like calls."""
        chance, updated = random.Random(3), 0

        def text(callbacks):
            lines = [f"on({label}, function() return {identity}, {version} end)" for label, identity, version in callbacks]
            return "hooks = {} local function on(_, f) hooks[#hooks + 1] = f end function sinew.load()\n" + "\n".join(lines) + "\nend"

        def label():
            return chance.choice(('"a"', '"a"', '"b"', '"c"', "1", "2"))

        for _ in range(12):
            callbacks = [(label(), identity, 0) for identity in range(6)]
            game = self.play(text(callbacks))
            for save in range(1, 9):
                at, change = chance.randrange(len(callbacks)), chance.choice(("edit", "edit", "insert", "delete", "move"))
                if change == "edit":
                    callbacks[at] = (*callbacks[at][:2], save)
                elif change == "insert":
                    callbacks.insert(at, (label(), 10 + save, 0))
                elif change == "delete" and len(callbacks) > 1:
                    del callbacks[at]
                else:
                    callbacks.insert(chance.randrange(len(callbacks)), callbacks.pop(at))
                self.write("game/main.lua", text(callbacks))
                game.do(":reload")
                latest = {identity: version for _, identity, version in callbacks}
                for identity, line in enumerate(game.do("for _, hook in ipairs(hooks) do print(hook()) end").splitlines()):
                    seen, version = map(int, line.split())
                    self.assertEqual((seen, version), (identity, latest.get(identity, version)), text(callbacks))
                    updated += version == save
        self.assertGreater(updated, 10)

    def test_saving_a_demo_unchanged_does_not_disturb_it(self):
        for demo in sorted((SOURCE / "demos").glob("*/main.lua")):
            with self.subTest(demo.parent.name):
                shutil.rmtree(self.folder / "game", ignore_errors=True)
                shutil.copytree(demo.parent, self.folder / "game")
                game = LiveGame(self, {}, "--threads", 1)
                game.do(":step 30")
                expected = game.value("sinew.hash()")
                game.do(":rewind 10")
                for script in (self.folder / "game").glob("*.lua"):
                    script.write_text("local _ = 'a new first line'\n" + script.read_text())
                self.assertEqual(game.do(":reload", ":step 10"), "")
                self.assertEqual(game.value("sinew.hash()"), expected)

    def test_a_sound_is_loaded_again_and_a_damaged_one_changes_nothing(self):
        def write_sound(seconds):
            with wave.open(str(self.write("game/beep.wav", b"")), "wb") as sound:
                sound.setparams((1, 2, 8000, 0, "NONE", ""))
                sound.writeframes(bytes(16000 * seconds))

        length = "math.floor(sinew.audio.duration('beep.wav') + 0.5), saved"
        write_sound(1)
        game = self.play("function sinew.load() sinew.audio.play('beep.wav') end function sinew.reloaded(path) saved = path end")
        game.do(":step 5")
        write_sound(2)
        self.assertEqual(game.do(":reload"), "")
        self.assertEqual(game.value(length), "2 beep.wav")
        self.write("game/beep.wav", b"RIFF")
        self.assertIn('sinew: cannot load the sound "beep.wav"', game.do(":reload"))
        self.assertEqual(game.value(length), "2 beep.wav")
        self.assertEqual(game.do(":rewind 3"), "")
        self.assertEqual(game.value(length), "2 beep.wav")

    def test_a_game_that_changes_the_standard_library_still_reloads(self):
        game = self.play("""
            n, pairs, ipairs, table.sort, debug = 1, nil, false, false, nil
            setmetatable(_G, { __index = function(_, name) error("no global " .. name) end })
        """)
        self.assertEqual(game.save("= 1,", "= 2,"), "")
        self.assertEqual(game.value("n"), "2")

    def test_every_way_of_saving_is_seen_in_a_window(self):
        self.use_display("320x200")
        path = self.write("game/main.lua", "sinew.config{ width = 160, height = 100 } print('ready') local n = 10")
        running = self.start("run", "game")
        running.expect("ready")

        def text(number):
            return f"sinew.config{{ width = 160, height = 100 }} function sinew.reloaded() print('live', {number}) end"

        def by_rename(content):
            (path.parent / ".main.lua.swp").write_text("junk")
            (path.parent / "main.lua~").write_text(content)
            os.replace(path.parent / "main.lua~", path)

        def by_delete_and_create(content):
            path.unlink()
            time.sleep(0.05)
            path.write_text(content)

        def twice_at_one_size(content):
            path.write_text(text(99))
            path.write_text(content)

        for number, save in enumerate((path.write_text, by_rename, by_delete_and_create, twice_at_one_size), start=11):
            save(text(number))
            running.expect(f"live\t{number}")
        self.assertEqual([line for line in running.seen if "main.lua" in line and "reloaded" not in line], [])


class ErrorTest(LiveTest):
    def test_a_failing_tick_is_undone_and_the_next_save_goes_on(self):
        game = self.play("""
            n = 0
            local function step() n = n + 1 if n == 5 then return n + nil end end
            function sinew.update() step() end
        """)
        said = game.do(":step 10")
        self.assertIn("main.lua:2: attempt to perform arithmetic", said)
        self.assertIn("main.lua:3: in function 'sinew.update'", said)
        self.assertEqual(game.value("sinew.tick(), n"), "4 4")
        game.save("n + nil", "n")
        game.do(":step 2")
        self.assertEqual(game.value("sinew.tick(), n"), "6 6")

    def test_an_endless_loop_is_stopped_at_its_line(self):
        loops = {
            "plain": "while true do end",
            "under pcall": "while true do pcall(function() while true do end end) end",
            "in a task": "sinew.task(function() while true do end end)",
            "in a coroutine": "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
            "calling the engine": "while true do sinew.hash() end",
            "as a coroutine is closed": "local co = coroutine.create(function() local _ <close> = setmetatable({}, "
                                        "{ __close = function() while true do end end }) coroutine.yield() end) "
                                        "coroutine.resume(co) coroutine.close(co) print()",
            "under a line hook": "debug.sethook(function() end, 'l') while true do end",
            "under a count hook": "debug.sethook(function() end, '', 1e9) while true do pcall(function() while true do end end) end",
            "as a task is cancelled": "sinew.task(function() local _ <close> = setmetatable({}, { __close = function() "
                                      "while true do end end }) sinew.wait(1) end):cancel() print()",
        }
        for name, loop in loops.items():
            with self.subTest(name):
                self.write("main.lua", f"sinew.config{{ script_timeout = 0.05 }}\nfunction sinew.update()\n{loop}\nend")
                result = self.sinew("run", ".", "--headless", "--ticks", 1, code=1)
                self.assertIn("main.lua:3: stopped after 0.05 seconds", result.stderr)

    def test_an_endless_loop_in_a_save_changes_nothing(self):
        game = self.play("sinew.config{ script_timeout = 0.2 } n = 1")
        self.assertIn("endless loop", game.save("n = 1", "n = 2 repeat until false"))
        self.assertEqual(game.value("n"), "1")

    def test_time_inside_the_engine_does_not_count(self):
        self.write("main.lua", """
            sinew.config{ script_timeout = 0.2 }
            local row, heights = {}, {}
            for i = 1, 400 do row[i], heights[i] = i % 3, row end
            function sinew.update()
              local stop = os.clock() + 0.6
              repeat sinew.physics.heightfield{ heights = heights } until os.clock() > stop
            end
        """)
        self.sinew("run", ".", "--headless", "--ticks", 1, "--threads", 1)

    def test_the_allowance_is_for_each_tick(self):
        self.write("main.lua", """
            sinew.config{ script_timeout = 0.2 }
            function sinew.update() local stop = os.clock() + 0.02 repeat until os.clock() > stop end
        """)
        self.sinew("run", ".", "--headless", "--ticks", 20, "--threads", 1)

    def test_a_start_that_fails_does_not_spoil_rewinding(self):
        game = self.play("n = 0 function sinew.update() n = n + 1 end")
        game.do(":step 5")
        game.edit("n = 0", "n = = 0")
        self.assertIn("unexpected symbol", game.do(":restart"))
        self.assertEqual(game.do(":rewind 2"), "")
        self.assertEqual(game.value("n"), "3")


RESTLESS = """
    local physics = sinew.physics
    physics.body{ type = "static", shape = physics.box(30, 1, 30), position = { 0, -0.5, 0 } }
    local PUSH = 3
    local balls, sum = {}, 0
    local numbers = coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(math.sin(i)) end end)
    function sinew.load()
      sinew.task(function()
        while true do
          local ball = physics.body{ shape = physics.sphere(0.4), mass = 1, position = { math.random(), 2, math.random() } }
          balls[ball] = sinew.task(function() sinew.wait(1 + math.random()) balls[ball] = nil ball:destroy() end)
          ball:on("contact", function(_, _, contact) sum = sum + contact.speed end)
          sinew.wait(0.1)
        end
      end)
    end
    function sinew.update()
      for ball in pairs(balls) do ball:apply_force({ numbers() * PUSH, sinew.input.down("space") and 20 or 0, 0 }) end
    end
    function digest() return sinew.tick(), sinew.hash(), ("%a"):format(sum) end
"""


class RewindTest(LiveTest):
    def record(self, game, ticks):
        """Plays with some input, and returns the digest at each tick."""
        digests = [game.value("digest()")]
        for tick in range(ticks):
            key = {20: "sinew.input.press('space')", 50: "sinew.input.release('space')"}.get(tick % 100, "")
            digests.append(game.do(key, ":step", "print(digest())").replace("\t", " "))
        return digests

    def test_any_tick_is_reached_again_with_the_same_state(self):
        game = self.play(RESTLESS)
        digests = self.record(game, 300)
        self.assertEqual(len(set(digest.split()[1] for digest in digests[1:])), 300)
        chance = random.Random(1)
        for _ in range(40):
            tick, more = chance.randrange(280), chance.randrange(20)
            game.do(f":seek {tick}", f":step {more}")
            self.assertEqual(game.value("digest()"), digests[tick + more])

    def test_a_save_that_changes_nothing_leaves_every_hash_alone(self):
        game = self.play(RESTLESS)
        digests = self.record(game, 120)
        game.do(":rewind 110")
        for tick in range(20, 121, 10):
            self.assertEqual(game.save("local PUSH", "\nlocal PUSH") + game.do(":step 10"), "")
            self.assertEqual(game.value("digest()"), digests[tick])

    def test_recorded_input_plays_through_an_edit_of_the_past(self):
        game = self.play("""
            local STEP = 1
            n = 0
            function sinew.update() if sinew.input.down("space") then n = n + STEP end end
        """)
        game.do(":step 10", "sinew.input.press('space')", ":step 5", "sinew.input.release('space')", ":step 5", ":rewind 8")
        self.assertEqual(game.value("n"), "2")
        game.save("STEP = 1", "STEP = 100")
        game.do(":step 8")
        self.assertEqual(game.value("n"), "302")
        game.do(":rewind 20", ":step 20")  # to before the save: the code stays today's
        self.assertEqual(game.value("n"), "500")
        game.save("STEP = 100", "STEP = 7")
        game.do(":rerun")
        self.assertEqual(game.value("sinew.tick(), n"), "20 35")

    def test_the_rewind_demo_clears_the_gap_after_the_edit_it_suggests(self):
        game = self.play((SOURCE / "demos" / "rewind" / "main.lua").read_text())
        game.do(":step 300")
        self.assertEqual(game.value("sinew.characters()[1].state"), "down")
        game.do(":rewind 240")
        self.assertEqual(game.save("JUMP_SPEED = 3", "JUMP_SPEED = 6.5") + game.do(":step 240"), "")
        self.assertEqual(game.value("sinew.characters()[1].state"), "stand")

    def test_a_tick_that_runs_again_prints_and_writes_nothing(self):
        game = LiveGame(self, """
            local log = assert(io.open("log.txt", "w"))
            function sinew.update() print("tick") log:write(sinew.tick(), " ") log:flush() end
        """)
        self.assertEqual(game.do(":step 6").count("tick"), 6)
        self.assertEqual(game.do(":rewind 2"), "")
        game.do(":step 3")
        self.assertEqual((self.folder / "game" / "log.txt").read_text(), "0 1 2 3 4 5 6 ")


if __name__ == "__main__":
    main()
