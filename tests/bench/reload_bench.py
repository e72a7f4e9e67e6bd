#!/usr/bin/env python3
"""The time to apply a save to a game of 5,000 lines with a 10 MB heap, snapshot included."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LINES, SAVES = 5000, 15

FUNCTION = """function M.think_{n}(actor, dt)
  local speed = SPEED * {n}
  if actor.hp > 0 then
    actor.x = actor.x + speed * dt
  else
    actor.on_death = function() return actor.name .. {n} end
  end
  return speed
end

"""

MAIN = """
function sinew.load()
  world = {}
  repeat
    for _ = 1, 1000 do
      local actor = { name = "actor " .. #world, hp = #world % 10, x = 0, place = sinew.vec3(1, 2, 3), bag = { 1, 2, 3 } }
      actor.state = "idle"
      M.think_1(actor, 0)
      world[#world + 1] = actor
    end
  until collectgarbage() and collectgarbage("count") > 10 * 1024
end
function speed() return world[2].state == "idle" and M.think_1(world[2], 0) or 0 end
"""


def module(lines, speed):
    return f"local M = {{}}\nlocal SPEED = {speed}\n" + "".join(FUNCTION.format(n=n + 1) for n in range(lines // 10))


def measure(sinew, file_count, renames, copies):
    """Returns the milliseconds of each save of the main file, on the clock and of the processor."""
    with tempfile.TemporaryDirectory() as name:
        folder, lines = Path(name), LINES // file_count
        game_text = MAIN.replace("x = 0,", "x = 0, top_speed = SPEED,") if copies else MAIN
        requires = "".join(f"require('part_{n}')\n" for n in range(1, file_count))
        for n in range(1, file_count):
            (folder / f"part_{n}.lua").write_text(module(lines, 1) + "return M")
        (folder / "main.lua").write_text(requires + module(lines, 1) + game_text)
        command = [sinew, "run", folder, "--headless", "--console", "--threads", "1"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              text=True, bufsize=1) as game:

            def ask(lines):
                game.stdin.write(lines + "\nspeed(), os.clock()\n")
                return [float(word) for word in game.stdout.readline().split()]

            times = []
            for speed in range(2, SAVES + 2):
                _, used = ask(":step 10")
                main_text = game_text.replace("idle", f"idle{speed}") if renames else game_text
                (folder / "main.lua").write_text(requires + module(lines, speed) + main_text)
                start = time.perf_counter()
                seen, used_after = ask(":reload")
                times.append((1000 * (time.perf_counter() - start), 1000 * (used_after - used)))
                if seen != speed:
                    sys.exit("the save did not take effect")
            return times


def main():
    for file_count, renames, copies in ((1, False, False), (10, False, False), (1, True, False), (10, True, False),
                                        (1, False, True)):
        clock, processor = zip(*measure(Path(sys.argv[1]) / "sinew", file_count, renames, copies))
        print(f"{LINES} lines in {file_count:2} file(s){', renaming a string' if renames else ''}"
              f"{', with a copy of the setting in every actor' if copies else ''}: "
              f"median {statistics.median(clock):.0f} ms, "
              f"worst {max(clock):.0f} ms; processor time {statistics.median(processor):.0f} ms")


if __name__ == "__main__":
    main()
