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


def session():
    """Runs about and throws things, and then goes to random ticks."""
    choose = random.Random(1)
    for _ in range(2 * SECONDS):
        keys = [choose.choice("wasd"), choose.choice(["space", "mouse:left", "f"])]
        yield from (f'sinew.input.press("{key}")' for key in keys)
        yield ":step 30"
        yield from (f'sinew.input.release("{key}")' for key in keys)
    yield "sinew.stats().history_bytes"
    yield from (f":seek {choose.randrange(60 * SECONDS)}" for _ in range(SEEKS))


def main(sinew):
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.json"
        result = subprocess.run([sinew, "demo", "playground", "--headless", "--console", "--trace", trace],
                                input="\n".join(session()), text=True, stdout=subprocess.PIPE, check=True)
        events = json.loads(trace.read_text())["traceEvents"]
    end_of_play = min(event["ts"] for event in events if event["name"] == "seek")

    def milliseconds(name, before=float("inf")):
        return [event["dur"] / 1000 for event in events if event["name"] == name and event["ts"] < before]

    ticks, history, seeks = milliseconds("tick", end_of_play), milliseconds("history", end_of_play), milliseconds("seek")
    print(f"history in the playground, over {SECONDS} s of play at {statistics.mean(ticks):.3f} ms a tick:")
    print(f"  {100 * sum(history) / sum(ticks):.1f}% of tick time; longest hitch {max(history):.2f} ms; "
          f"{int(result.stdout.split()[-1]) / 2**20:.1f} MiB")
    print(f"  seek: median {statistics.median(seeks):.1f} ms, longest {max(seeks):.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "sinew")
