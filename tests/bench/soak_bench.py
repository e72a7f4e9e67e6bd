#!/usr/bin/env python3
"""A bot plays the brawler while its files are saved and time is rewound. Usage: soak_bench.py BUILD [MINUTES]

It plays one simulated hour by default, and fails on any error, a NaN, a rewind that plays out differently, a game that
never ends, or memory that grows. It prints the processor time of a tick in each sixth of the run, to show any drift.
"""

import itertools
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

DEMO = Path(__file__).resolve().parents[2] / "demos" / "brawler"
ROUND_TICKS, PARTS = 600, 6
LONGEST_GAME = 30  # rounds
EDITS = (
    ("fighter.lua", r"(?<=damage = 2, push = )\d+", lambda: random.randint(250, 600)),
    ("fighter.lua", r'(?<="hit", speed = 1\.)\d', lambda: random.randint(0, 9)),
    ("hero.lua", r"(?<=4\.5, )\d+", lambda: random.randint(20, 40)),
    ("enemy.lua", r"(?<=1\.3, 0\.)\d", lambda: random.randint(6, 9)),
)
# A vector refuses NaN, so reading every body and joint is the check.
PROBE = """
function probe()
  for _, body in ipairs(sinew.physics.bodies()) do assert((body.position + body.velocity):length() < 1e5) end
  for _, character in ipairs(sinew.characters()) do
    for _, joint in ipairs(character.model.joints) do
      assert(character:joint(joint):distance(character.position) < 3, joint .. " has left its body")
    end
  end
  return sinew.stats().heap_bytes, require("game").score
end
"""


class Game:
    def __init__(self, sinew, folder):
        self.folder = folder / "brawler"
        self.edits = itertools.cycle(EDITS)  # so that the shortest run tries them all
        shutil.copytree(DEMO, self.folder)
        self.process = subprocess.Popen(
            [sinew, "run", self.folder, "--headless", "--console", "--threads", "1", "--", "bot"],
            env=dict(os.environ, XDG_DATA_HOME=str(folder / "data")), text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.ask(" ".join(PROBE.split()))

    def ask(self, command, values="0"):
        """Runs a console line, and returns what some Lua values print as afterwards."""
        self.process.stdin.write(f'{command}\nprint("answer", {values})\n')
        self.process.stdin.flush()
        said = []
        for line in self.process.stdout:
            if line.startswith("answer\t"):
                if any(re.search("error|warning(?!: sinew.load ran with)|traceback", other) for other in said):
                    break
                return line.split()[1:]
            said.append(line)
            if "traceback" in line:
                break
        sys.exit(f"after {command}:\n{''.join(said)}")

    def edit(self):
        name, pattern, value = next(self.edits)
        text, count = re.subn(pattern, str(value()), (self.folder / name).read_text())
        if count != 1:
            sys.exit(f"{name} no longer has the number that the soak edits")
        (self.folder / name).write_text(text)
        self.ask(":reload")

    def processor_seconds(self):
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def resident_mib(self):
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    def play_round(self):
        """Returns milliseconds a tick, MiB of heap, MiB resident, and the score."""
        start = self.processor_seconds()
        first = self.ask(f":step {ROUND_TICKS}", "sinew.tick(), sinew.hash()")
        milliseconds = 1000 * (self.processor_seconds() - start) / ROUND_TICKS
        back = random.randint(1, ROUND_TICKS // 2)
        again = self.ask(f":rewind {back}\n:step {back}", "sinew.tick(), sinew.hash()")
        if again != first:
            sys.exit(f"after a rewind of {back} ticks, the tick and hash {first} came out as {again}")
        self.edit()
        # The figure is that of the last tick, and would otherwise count whatever garbage the collector had not reached.
        heap, score = self.ask("collectgarbage()\n:step 1", "probe()")
        return milliseconds, int(heap) / 2**20, self.resident_mib(), int(score)


def soak(game, round_count):
    rounds, games, game_started = [], 0, 0
    for index in range(round_count):
        rounds.append(game.play_round())
        if index > 0 and rounds[-1][3] < rounds[-2][3]:
            games, game_started = games + 1, index
        if index - game_started > LONGEST_GAME:
            sys.exit(f"the bot is stuck, {index * ROUND_TICKS} ticks in")
    size = round_count // PARTS
    parts = [[statistics.median(figures) for figures in zip(*rounds[i * size:(i + 1) * size])] for i in range(PARTS)]
    print("| sixth | ms a tick | heap, MiB | resident with history, MiB |\n| --- | --- | --- | --- |")
    for index, (milliseconds, heap, resident, _) in enumerate(parts):
        print(f"| {index + 1} | {milliseconds:.3f} | {heap:.2f} | {resident:.0f} |")
    print(f"\n{games} games finished, with {round_count} reloads and as many rewinds")
    if parts[-1][1] > parts[1][1] + 0.5:
        sys.exit("the heap grew")


def main():
    minutes = int(sys.argv[2]) if len(sys.argv) > 2 else 60
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        game = Game(Path(sys.argv[1]).resolve() / "sinew", Path(folder))
        try:
            soak(game, minutes * 3600 // ROUND_TICKS)
        finally:
            game.process.kill()
            game.process.wait()


if __name__ == "__main__":
    main()
