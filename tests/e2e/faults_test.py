"""Kills, Ctrl-C and stalls. A kill in the very middle of a write is in tests/unit/platform/file_test.c."""

import os
import signal
import time
from pathlib import Path

from support import PATIENCE, SinewTest, main

ANNOUNCE = 'function say(...) print(...) io.flush() end\nfunction sinew.quitting() say("quitting") end\n'


def has_open(process, start):
    try:
        return any(os.readlink(link).startswith(str(start)) for link in Path(f"/proc/{process.pid}/fd").iterdir())
    except OSError:
        return False


class Kills(SinewTest):
    def kill_while_writing(self, running, start):
        """Once it has a file open whose path starts so, or just after, if the moment is missed."""
        deadline = time.monotonic() + PATIENCE
        while running.process.poll() is None and not has_open(running.process, start.resolve()):
            self.assertLess(time.monotonic(), deadline)
        running.kill()

    def test_a_kill_during_a_save_leaves_a_whole_one(self):
        self.write("quest/main.lua", ANNOUNCE + """
            function sinew.load(args)
              if args[1] then print(#assert(sinew.storage.load("slot")).padding) end
            end
            function sinew.update()
              sinew.storage.save("slot", { padding = ("x"):rep(1000000) })
              say("saved")
            end
        """)
        for _ in range(5):
            game = self.start("quest", "--headless")
            game.expect("saved")
            self.kill_while_writing(game, self.folder / "data")
            self.assertIn("1000000", self.sinew("quest", "--headless", "--ticks", 0, "--", "check").stdout)

    def test_a_kill_during_a_pack_leaves_one_that_runs(self):
        self.write("quest/main.lua", "print('whole')")
        (self.folder / "out").mkdir()
        self.sinew("pack", "quest", "-o", "out/game")
        self.write("quest/padding", bytes(8 << 20))
        nameless = self.folder / "out/#"  # how the system shows a file that has no name yet
        for _ in range(3):
            self.kill_while_writing(self.start("pack", "quest", "-o", "out/game"), nameless)
            self.assertEqual(self.run_command("out/game", "--headless", "--ticks", 0).stdout, "whole\n")

    def test_a_kill_during_a_recording_keeps_the_earlier_one(self):
        self.write("main.lua", ANNOUNCE + "function sinew.update() if sinew.tick() == 3 then say('up') end end")
        self.sinew(".", "--headless", "--ticks", 2, "--record", "run.rec")
        earlier = (self.folder / "run.rec").read_bytes()
        game = self.start(".", "--headless", "--record", "run.rec")
        game.expect("up")
        game.kill()
        self.assertEqual((self.folder / "run.rec.old").read_bytes(), earlier)


class Interrupts(SinewTest):
    def assert_recording_is_finished(self):
        self.assertNotIn("not finished", self.sinew(".", "--headless", "--replay", "run.rec", "--ticks", 1).stderr)

    def test_ctrl_c_or_a_request_to_end_closes_a_window_or_an_idle_console(self):
        self.use_display()
        self.write("main.lua", ANNOUNCE + "sinew.config{ width = 64, height = 64 }")
        for number, options in (signal.SIGINT, ()), (signal.SIGTERM, ()), (signal.SIGINT, ("--headless",)):
            with self.subTest(number=number, options=options):
                game = self.start(".", "--console", "--record", "run.rec", *options)
                game.evaluate("1")
                game.process.send_signal(number)
                game.expect("quitting")
                self.assertEqual(game.process.wait(PATIENCE), 130)
                self.assert_recording_is_finished()

    def test_a_second_ctrl_c_breaks_into_a_tick_that_does_not_end(self):
        self.write("main.lua", ANNOUNCE + """
            function sinew.update()
              if sinew.tick() < 3 then return end
              say("stuck")
              io.read()
              say("still")
              while true do end
            end
        """)
        game = self.start(".", "--headless", "--record", "run.rec")
        game.expect("stuck")
        game.process.send_signal(signal.SIGINT)
        game.send("go on")
        game.expect("still")
        game.process.send_signal(signal.SIGINT)
        game.expect("quitting")
        self.assertEqual((game.finish(), game.seen), (130, ["stuck", "still", "quitting"]))
        self.assert_recording_is_finished()


class Stalls(SinewTest):
    def test_a_window_that_was_frozen_runs_no_more_ticks_than_a_frame_may(self):
        """At 1,000 ticks a second, this freeze is as many ticks as ten seconds at 60."""
        self.use_display()
        self.write("main.lua", ANNOUNCE + """
            sinew.config{ width = 64, height = 64, tick_rate = 1000 }
            frames, most, last = 0, 0, 0
            function sinew.draw()
              frames, most, last = frames + 1, math.max(most, sinew.tick() - last), sinew.tick()
              if frames == 2 then say("up") end
            end
        """)
        game = self.start(".", "--console")
        game.expect("up")
        game.process.send_signal(signal.SIGSTOP)
        time.sleep(0.6)
        game.process.send_signal(signal.SIGCONT)
        frames = int(game.evaluate("frames"))
        while int(game.evaluate("frames")) < frames + 3:
            time.sleep(0.01)
        self.assertEqual(game.evaluate("most"), "8")


if __name__ == "__main__":
    main()
