#!/usr/bin/env python3
"""What rewinding costs in the playground: its share of tick time, its longest hitch, and the time of a seek."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS, SEEKS = 120, 40


def play(choose):
    """Runs about, jumps, throws balls and is knocked over."""
    for _ in range(2 * SECONDS):
        keys = [choose.choice("wasd"), choose.choice(["jump", "throw"] * 8 + ["boulder"])]
        yield from (f'sinew.input.press("{key}")' for key in keys)
        yield ":step 30"
        yield from (f'sinew.input.release("{key}")' for key in keys)


def console(sinew, lines, *options):
    return subprocess.run([sinew, "demo", "playground", "--headless", "--console", *options], input="\n".join(lines),
                          text=True, capture_output=True, check=True).stdout


def main(sinew):
    choose = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        recording, trace = Path(folder) / "play.rec", Path(folder) / "trace.json"
        # Every console line forces a snapshot, so it is a replay that is timed.
        console(sinew, play(choose), "--record", recording)
        seeks = [f":seek {choose.randrange(60 * SECONDS)}" for _ in range(SEEKS)]
        size = console(sinew, [f":step {60 * SECONDS}", "sinew.stats().history_bytes", *seeks],
                       "--replay", recording, "--trace", trace)
        events = json.loads(trace.read_text())["traceEvents"]
    end_of_play = min(event["ts"] for event in events if event["name"] == "seek")

    def milliseconds(name, before=float("inf")):
        return [event["dur"] / 1000 for event in events if event["name"] == name and event["ts"] < before]

    ticks, history, seeks = milliseconds("tick", end_of_play), milliseconds("history", end_of_play), milliseconds("seek")
    print(f"history in the playground, over {SECONDS} s of play at {statistics.mean(ticks):.3f} ms a tick:")
    print(f"  {100 * sum(history) / sum(ticks):.1f}% of tick time; longest hitch {max(history):.2f} ms; "
          f"{int(size) / 2**20:.1f} MiB")
    print(f"  seek: median {statistics.median(seeks):.1f} ms, longest {max(seeks):.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "sinew")
