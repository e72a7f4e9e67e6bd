#!/usr/bin/env python3
"""Times the crowd of animation/crowd.lua, beside ozz-animation if it was built. Usage: crowd_bench.py BUILD"""

import statistics
import subprocess
import sys
from pathlib import Path

ROUNDS = 5
GAME = Path(__file__).resolve().parent / "animation" / "crowd.lua"
SCENES = {
    "crowd": ["1000"],
    "crowd with two-bone IK": ["1000", "ik"],
    "crowd of 10,000": ["10000"],
    "crowd of 20": ["20"],
}


def medians(commands):
    """The programs take turns, so that a noisy spell falls on all of them alike."""
    rounds = [[float(subprocess.check_output(command)) for command in commands] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds)]


def main():
    build = Path(sys.argv[1])
    ozz = build / "bench" / "ozz_run"
    print(f"Microseconds per character per tick. Medians of {ROUNDS} interleaved rounds.\n")
    print("| scene | threads | sinew | ozz | ratio |\n| --- | --- | --- | --- | --- |")
    for scene, arguments in SCENES.items():
        for threads in ("1", "2"):
            commands = [[build / "sinew", "run", GAME, "--headless", "--threads", threads, "--", *arguments]]
            ours, *theirs = medians(commands + ([[ozz, threads, *arguments]] if ozz.exists() else []))
            peer = f"{theirs[0]:.2f} | {ours / theirs[0]:.3f}" if theirs else "- | -"
            print(f"| {scene} | {threads} | {ours:.2f} | {peer} |", flush=True)


if __name__ == "__main__":
    main()
