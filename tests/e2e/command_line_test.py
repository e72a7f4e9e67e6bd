"""The `sinew` command's usage, exit codes and messages, and how a run ends."""

import json
import os
import pty
import re
import signal
import subprocess

from support import PATIENCE, SINEW, SOURCE, SinewTest, main

COUNTER = """
    function sinew.load(args) print("load", sinew.tick(), table.concat(args, "|")) end
    function sinew.update() end
    function sinew.quitting() print("quitting", sinew.tick()) end
"""


class Usage(SinewTest):
    def refuses(self, *arguments, code, message):
        result = self.sinew(*arguments, code=code)
        self.assertEqual(result.stdout, "")
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertIn(message, result.stderr)

    def test_version_and_help_go_to_standard_output(self):
        self.assertRegex(self.sinew("--version").stdout, r"^sinew \d+\.\d+\.\d+ simulation \d+\n$")
        for command in ("run", "demo", "new", "test", "info", "view", "pack"):
            self.assertIn(f"sinew {command} ", self.sinew("--help").stdout)
            self.assertIn(f"usage: sinew {command} ", self.sinew(command, "--help").stdout)
        self.assertIn("usage", self.sinew(code=2).stderr)

    def test_wrong_usage_gives_one_line_and_exit_code_2(self):
        self.write("main.lua", "")
        for arguments, message in (
            (["run"], "usage: sinew run GAME"),
            (["run", ".", "--headles"], 'did you mean "--headless"'),
            (["run", ".", "--ticks"], "--ticks needs a value"),
            (["run", ".", "--ticks", "-1"], "0 or more"),
            (["run", ".", "--ticks", "1.5"], "whole number"),
            (["run", ".", "--threads", "0"], "from 1 to"),
            (["run", ".", "--simd", "mmx"], "one of scalar|sse2"),
            (["run", ".", "--headless", "--fps", "nan"], "--fps takes a number"),
            (["run", ".", "--fps", "30"], "--fps needs --headless"),
            (["run", ".", "extra"], 'unexpected "extra"'),
            (["rnu", "."], 'did you mean "run"'),
            (["demo", "playgruond"], 'did you mean "playground"'),
            (["new"], "usage: sinew new DIR"),
            (["pack", "."], "-o FILE"),
        ):
            with self.subTest(arguments):
                self.refuses(*arguments, code=2, message=message)

    def test_a_game_that_cannot_start_gives_one_line_and_exit_code_1(self):
        self.write("empty/notes.txt", "")
        self.write("broken/main.lua", "local x = 1\nlocal = 2\n")
        self.write("fine.lua", "")
        self.refuses("run", "missing", code=1, message="cannot find the game missing")
        self.refuses("missing.lua", code=1, message="cannot find the game missing.lua")
        self.refuses("run", "empty", code=1, message="no main.lua")
        self.refuses("run", "broken", "--headless", code=1, message="main.lua:2:")
        self.refuses("run", "fine.lua", code=1, message="--headless")
        for option in ("--screenshot", "--record", "--trace"):
            self.refuses("fine.lua", "--headless", option, "nowhere/file", code=1, message="nowhere/file")

    def test_the_manual_and_the_man_page_name_every_option(self):
        helps = [self.sinew(command, "--help").stdout for command in ("demo", "test", "pack")]
        options = set(re.findall(r"--[a-z]+", "".join(helps))) | {"--version", "--licences"}
        for page in ("docs/command-line.md", "cmake/package/sinew.1.in"):
            text = (SOURCE / page).read_text().replace("\\-", "-")
            self.assertEqual(set(re.findall(r"--[a-z]+", text)), options, page)

    def test_completion_offers_commands_options_choices_and_demos(self):
        script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _sinew; echo "${COMPREPLY[@]}"'
        for words, expected in ((["pa"], "pack"), (["run", "--headl"], "--headless"), (["test", "--f"], "--filter"),
                                (["run", "--simd", "s"], "scalar sse2"), (["demo", "playg"], "playground")):
            result = self.run_command("bash", "-c", script, "bash", SOURCE / "cmake/package/completion.bash", SINEW, *words)
            self.assertEqual(result.stdout.strip(), expected)


class Runs(SinewTest):
    def test_a_run_takes_arguments_and_stops_after_its_ticks(self):
        self.write("game/main.lua", COUNTER)
        for game in (["run", "game"], ["game"], ["game/main.lua"]):
            result = self.sinew(*game, "--headless", "--ticks", 7, "--", "a b", "--ticks")
            self.assertEqual((result.stdout, result.stderr), ("load\t0\ta b|--ticks\nquitting\t7\n", ""))
        self.assertIn("quitting\t0", self.sinew("game", "--headless", "--ticks=0").stdout)

    def test_quit_finishes_the_tick_and_gives_its_code(self):
        self.write("main.lua", COUNTER + "function sinew.update() if sinew.tick() == 4 then sinew.quit(42) end end")
        self.assertIn("quitting\t5", self.sinew(".", "--headless", code=42).stdout)
        self.write("main.lua", COUNTER + "function sinew.load() sinew.quit() end")
        self.assertEqual(self.sinew(".", "--headless").stdout, "quitting\t0\n")

    def test_an_error_in_any_callback_gives_its_place_and_exit_code_1(self):
        for callback in ("load", "update", "draw", "quitting"):
            self.write("main.lua", f"local function fail() error('no good') end\nfunction sinew.{callback}() fail() end")
            result = self.sinew(".", "--headless", "--ticks", 3, "--fps", 60, code=1)
            self.assertEqual(result.stderr.count("main.lua:1: no good"), 1, result.stderr)
            self.assertIn("main.lua:2", result.stderr)

    def test_an_endless_loop_is_stopped_at_its_line(self):
        self.write("main.lua", "sinew.config{ script_timeout = 0.1 }\nfunction sinew.update()\nwhile true do end end")
        self.assertRegex(self.sinew(".", "--headless", code=1).stderr, r"main.lua:3: .*endless loop")

    def test_frames_feed_the_accumulator(self):
        self.write("main.lua", """
            local frames = 0
            function sinew.load(args) sinew.set_time_scale(tonumber(args[1])) end
            function sinew.draw() frames = frames + 1 end
            function sinew.quitting() print(frames, sinew.tick()) end
        """)
        # At 5 frames a second 12 ticks are due in each, of which the cap lets 8 run.
        for fps, scale, frames in ((60, 1, 120), (240, 1, 480), (144, 1, 288), (20, 1, 40), (5, 1, 15), (60, 0.25, 480)):
            result = self.sinew(".", "--headless", "--ticks", 120, "--fps", fps, "--", scale)
            self.assertEqual(result.stdout, f"{frames}\t120\n")

    def test_drawing_is_interpolated_between_ticks(self):
        self.write("main.lua", """
            local physics = sinew.physics
            local ball = physics.body{ shape = physics.sphere(1), gravity_scale = 0, velocity = { 6, 0, 0 } }
            function sinew.draw() if sinew.tick() > 0 then print(ball.position.x) end end
        """)
        xs = [float(line) for line in self.sinew(".", "--headless", "--ticks", 10, "--fps", 240).stdout.split()]
        self.assertEqual(len(xs), 37)
        for before, after in zip(xs, xs[1:]):
            self.assertAlmostEqual(after - before, 6 / 240, places=4)

    def test_a_run_saves_pictures_and_a_trace(self):
        self.write("main.lua", "sinew.config{ width = 64, height = 48 }")
        self.sinew(".", "--ticks", 6, "--fps", 30, "--frames", "frames", "--screenshot", "last.png", "--trace", "t.json")
        self.assertEqual(sorted(os.listdir(self.folder / "frames")), ["000001.png", "000002.png", "000003.png"])
        self.assertEqual((self.folder / "last.png").read_bytes()[16:24], bytes([0, 0, 0, 64, 0, 0, 0, 48]))
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        self.assertEqual(sum(event["name"] == "tick" for event in events), 6)

    def test_ctrl_c_lets_the_game_save_and_leaves_a_whole_recording(self):
        self.write("main.lua", COUNTER + "function sinew.update() if sinew.tick() == 3 then print('up') io.flush() end end")
        game = self.start(".", "--headless", "--record", "run.rec")
        game.expect("up")
        game.process.send_signal(signal.SIGINT)
        ticks = game.expect("quitting").split()[1]
        self.assertEqual(game.finish(), 130)
        replay = self.sinew(".", "--headless", "--replay", "run.rec")
        self.assertEqual(replay.stderr, f"sinew: the replay matches the recording, through all its {ticks} ticks\n")

    def test_output_that_cannot_be_written_is_an_error(self):
        self.write("main.lua", COUNTER)
        result = self.run_command("sh", "-c", 'ulimit -f 0; "$0" . --headless --ticks 1 >out.txt', SINEW, code=1)
        self.assertIn("could not be written", result.stderr)

    def test_a_long_run_shows_progress_on_a_terminal(self):
        self.write("main.lua", "")
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        game = subprocess.Popen([SINEW, ".", "--headless", "--ticks", str(10**12)], cwd=self.folder, stderr=terminal)
        self.addCleanup(game.kill)
        os.close(terminal)
        self.assertRegex(os.read(reader, 100).decode(), r"tick \d+ of 1000000000000")
        game.terminate()
        self.assertEqual(game.wait(PATIENCE), 130)


if __name__ == "__main__":
    main()
