"""Runs tests/fuzz/api, with saves, exports, tuning and rewinds in between. No call may crash, hang or damage the engine.

For a long run, set SINEW_FUZZ_CALLS and SINEW_FUZZ_SEED. To list the calls of a seed, set SINEW_FUZZ_TRACE to a file.
A seed repeats exactly, unless SINEW_FUZZ_RESTLESS=1 has the collector run finalizers in the middle of other calls.
"""

import collections
import os
import random
import shutil
import struct
import wave
import zlib
from pathlib import Path

from levels import Level
from live_game import LiveGame
from support import SOURCE, SinewTest, main

CALLS = int(os.environ.get("SINEW_FUZZ_CALLS", 40_000))
FIRST_SEED = int(os.environ.get("SINEW_FUZZ_SEED", 1))
COLLECTOR = "restless" if os.environ.get("SINEW_FUZZ_RESTLESS") == "1" else "stopped"
TRACE = os.environ.get("SINEW_FUZZ_TRACE")

# A game ends after this many, since the calls leave its settings ever stranger.
ROUNDS_PER_GAME = 12

# Even the shortest run must call from each of these.
CONTEXTS = ("top level", "load", "update", "draw", "reloaded", "quitting", "console", "task", "coroutine", "finalizer",
            "contact", "filter", "pose")

# What is typed after `:tune NAME`.
TUNED = ("0.5", "2", "-1e30", "nan", "true", "#f80", "default")


def is_fault(line):
    """Any error that reaches the console is one, but for those that the fuzzer raises on purpose."""
    if line.startswith("sinew: warning:"):
        return "__gc" in line or "old code" in line
    is_error = line.startswith("sinew:") and ".lua:" in line and "a planned error" not in line
    return is_error or line.startswith("FINDING") or "damaged" in line


def one_pixel_png():
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(b"\0\x80"), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def level_file(chance):
    """A floor and a gallery, with a lift up and a jump down. Each export moves the crate, and may leave it out."""
    level = Level()
    level.box("Floor", (0, -0.5, 0), (12, 1, 12))
    level.box("Gallery", (0, 0.5, 4.5), (6, 1, 3))
    level.keys(level.box("Lift", (0, -0.1, 2), (2, 0.2, 2)), "translation", [0, 0.2, 0.5, 0.7, 1],
               [(0, height - 0.1, 2) for height in (0, 0, 1, 1, 0)])
    level.keys(level.box("Gate", (-3, 1, 0), (2, 2, 0.2), loop=0), "translation", [0, 0.3], [(-3, 1, 0), (-3, 3, 0)])
    level.empty("Start", (2, 0, 0))
    level.empty("Bottom", (0, 0, 0.4), ride_to="Top", lift="Lift")
    level.empty("Top", (0, 1, 3.8), jump_to="Start")
    level.lamp("Lamp", (0, 3, 0))
    level.camera("View", (0, 2, -5), height=chance.choice([None, 8]))
    if chance.random() < 0.8:
        level.box("Crate", (chance.uniform(-3, 3), 0.3, -2), (0.6, 0.6, 0.6), body="dynamic")
    return level.binary()


class ApiFuzzTest(SinewTest):
    def write_game(self, chance):
        shutil.copytree(SOURCE / "tests" / "fuzz" / "api", self.folder / "game", dirs_exist_ok=True)
        self.write("game/triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n")
        self.write("game/dot.png", one_pixel_png())
        self.write("game/level.glb", level_file(chance))
        self.write("game/shader.glsl", "void surface(inout Surface s) {}\nvec3 effect(vec2 uv) { return scene(uv); }\n")
        with wave.open(str(self.folder / "game" / "tone.wav"), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(b"\0\x10\0\xf0" * 4000)

    def play(self, seed, counts):
        """Returns how many calls were made, leaving out those of ticks that ran twice or were undone."""
        chance, calls = random.Random(seed), 0
        self.write_game(chance)
        types = [*sorted((SOURCE / "scripts" / "types").glob("*.lua")), SOURCE / "scripts" / "menu.lua"]
        game = LiveGame(self, {}, "--fps", 60, "--threads", 1 + seed % 2, "--", *types, COLLECTOR, seed)
        self.addCleanup(lambda: TRACE and Path(TRACE).write_text("\n".join(game.running.seen)))
        self.assert_no_faults(game.startup, "in load")
        for number in range(ROUNDS_PER_GAME):
            said = game.do(f"fuzz.begin_round({seed * 100 + number}, {'true' if TRACE else 'false'})", ":step 7",
                           "fuzz.draw_next_tick()", ":step 1")
            if number == 1 or chance.random() < 0.3:
                said += "\n" + game.save("local SAVE = ", "local SAVE = 1 + ", "saved.lua")
            if number == 2 or chance.random() < 0.2:
                game.do("fuzz.drop_maps()")
                said += "\n" + game.save(None, level_file(chance), "level.glb")
            if chance.random() < 0.3:
                said += "\n" + game.do(f":tune {chance.choice('abc')} {chance.choice(TUNED)}")
            calls += int(game.value("fuzz.calls()").split()[-1])
            if chance.random() < 0.3:
                said += "\n" + game.do(f":rewind {chance.randrange(1, 6)}")
            self.assert_no_faults(said + "\n" + game.do("sinew.validate()"), f"in round {number}")
        first = len(game.running.seen)
        code = game.running.finish()
        game.running.expect("<counted>")
        self.assert_no_faults("\n".join(game.running.seen[first:]), "while quitting")
        self.assertEqual(code, 0)
        for line in game.running.seen[first:]:
            if line.startswith(("TARGET", "CONTEXT")):
                kind, name, count = line.split("\t")
                counts[kind][name] += int(count)
        return calls

    def assert_no_faults(self, said, when):
        self.assertFalse([line for line in said.splitlines() if is_fault(line)], when)

    def test_random_calls_leave_the_engine_whole(self):
        calls, seed, counts = 0, FIRST_SEED, collections.defaultdict(collections.Counter)
        while calls < CALLS:
            try:
                calls += self.play(seed, counts)
            except (AssertionError, OSError) as error:
                raise AssertionError(f"with SINEW_FUZZ_SEED={seed}: {error}") from None
            seed += 1
        accepted, contexts = counts["TARGET"], counts["CONTEXT"]
        usable = [title for title in accepted if not title.endswith("(read-only)")]
        refused = [title for title in usable if not accepted[title]]
        print(f"{calls} calls to {len(accepted)} functions, getters, setters and operators, to seed {seed - 1}.")
        print(f"Never accepted: {', '.join(refused)}")
        print("Called from: " + ", ".join(f"{name} {count}" for name, count in contexts.most_common()))
        self.assertLess(len(refused), len(usable) / 10, "the calls are not getting past the checks")
        self.assertGreater(accepted["sinew.config"], 0)
        self.assertEqual([title for title in accepted if title not in usable and accepted[title]], [])
        self.assertEqual([name for name in CONTEXTS if not contexts[name]], [])


if __name__ == "__main__":
    main()
