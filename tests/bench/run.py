#!/usr/bin/env python3
"""Times Sinew beside whichever peers were built, and prints the tables as Markdown.

Physics scenes come from physics/scenes.lua. Every other benchmark is a file in this folder named
NAME_bench.c, NAME_bench.lua or NAME_bench.py, which prints its own figures.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
from operator import itemgetter
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEERS = ("box3d", "jolt", "bullet")
QUERY_SCENES = ("rays", "rays_level", "casts", "casts_level", "overlaps", "overlaps_level")
CONTROLLER_SCENES = ("controllers", "controllers_props")
SPEED_SCENES = (
    *("pyramid", "pile", "ragdolls", "net", "sleepers"),
    *("slide", "slide_bumpy", "rocks", "barrels", "compounds", "props", "drum", "walls", "rain", "cars", "level"),
    *CONTROLLER_SCENES,
    *QUERY_SCENES,
)
LACKS_FEATURE = 77  # a harness's exit status

# Figures that show whether the engines did like work.
WORK = {
    "hits": "hits",
    "mean_hit_distance": "mean distance to a hit, m",
    "walked": "mean distance walked, m",
    "climbed": "mean height climbed, m",
    "mean_move": "mean distance that a body moved, m",
}


def millimetres(key):
    return lambda figures: 1000 * figures[key]


def percent_off(measure, expected):
    return lambda figures: 100 * abs(measure(figures) / expected - 1)


def degrees_off(expected):
    return lambda figures: max(expected - figures["min_heading"], figures["max_heading"] - expected)


SLIDE = 0.5 * 9.81 * (math.sin(math.radians(20)) - 0.2 * math.cos(math.radians(20))) * 2**2

# Scene, what is measured, how, and the most that Sinew may show.
QUALITY = (
    ("stack:30", "drift, mm", millimetres("last_drift"), 10),
    ("stack:30", "sag, mm", millimetres("last_sag"), 240),
    ("mass_ratio:100", "sag, mm", millimetres("last_sag"), 32),
    ("mass_ratio:1000", "sag, mm", millimetres("last_sag"), 340),
    ("jenga", "farthest that a block moved, mm", millimetres("max_move"), 7.5),
    ("cards:20", "height lost, %", lambda figures: 100 * figures["last_sag"] / 0.00975, 10),
    ("off_centre:50", "speed after 10 s, mm/s", millimetres("max_speed"), 1),
    ("off_centre:1000", "speed after 10 s, mm/s", millimetres("max_speed"), 1),
    ("chain:100", "worst joint gap, mm", millimetres("worst_gap"), 57),
    ("arm", "tip's fastest vertical speed, m/s", lambda figures: figures["last_max_vy"], 0.37),
    ("jib:100", "farthest that a link moved, mm", millimetres("max_move"), 20),
    ("bridge:100", "worst joint gap, mm", millimetres("worst_gap"), 1),
    ("bullet:300", "passed through", lambda figures: figures["crossed"], 0),
    ("bullet:3000", "passed through", lambda figures: figures["crossed"], 0),
    ("ghost_box", "vertical speed, m/s", lambda figures: figures["last_max_vy"], 0.017),
    ("ghost_sphere", "vertical speed, m/s", lambda figures: figures["last_max_vy"], 0.017),
    ("tiles_box", "vertical speed, m/s", lambda figures: figures["last_max_vy"], 0.01),
    ("tiles_sphere", "vertical speed, m/s", lambda figures: figures["last_max_vy"], 0.01),
    ("near_miss:30", "change of velocity, m/s", lambda figures: figures["max_deflection"], 0),
    ("near_miss:2", "change of velocity, m/s", lambda figures: figures["max_deflection"], 0),
    ("cut_angle:3", "off the true angle, degrees", degrees_off(30), 2),
    ("bounce", "off the analytic height, %", percent_off(lambda figures: figures["last_apex_y"] - 0.25, 1.28), 1),
    ("slope:0.6", "creep, mm", millimetres("max_move"), 0.2),
    ("slope:0.2", "off the analytic slide, %", percent_off(lambda figures: figures["max_move"], SLIDE), 0.5),
    ("ragdolls", "limbs under the terrain", lambda figures: figures["fallen"], 0),
    ("ragdolls", "final joint gap, mm", millimetres("final_gap"), 7),
)


class Bench:
    def __init__(self, build, folder, peers):
        self.folder = Path(folder)
        programs = {name: build / "bench" / f"{name}_run" for name in ("sinew", *peers)}
        if not programs["sinew"].exists():
            sys.exit(f"{programs['sinew']} is missing: build the target 'benchmarks' first")
        self.programs = {name: path for name, path in programs.items() if path.exists()}

    def scene_file(self, scene):
        path = self.folder / scene
        if not path.exists():
            command = ["lua5.4", HERE / "physics" / "dump.lua", *scene.split(":")]
            dump = subprocess.run(command, stdout=subprocess.PIPE, check=False)
            if dump.returncode:
                sys.exit(f"there is no benchmark '{scene}'")
            path.write_bytes(dump.stdout)
        return path

    def run(self, engine, scene, threads=1):
        """No figures if the engine lacks what the scene needs."""
        command = [self.programs[engine], self.scene_file(scene), str(threads)]
        process = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if process.returncode == LACKS_FEATURE:
            return {}
        process.check_returncode()
        fields = dict(field.split("=") for field in process.stdout.split())
        return {key: float(value) for key, value in fields.items() if key not in ("peer", "scene")}

    def medians(self, scene, threads, rounds):
        """The engines take turns, so that a noisy spell falls on all of them alike."""
        runs = {engine: [] for engine in self.programs}
        for _ in range(rounds):
            for engine, results in runs.items():
                results.append(self.run(engine, scene, threads))
        return {
            engine: {key: statistics.median(run[key] for run in results) for key in results[0]}
            for engine, results in runs.items()
            if results[0]
        }


def print_row(*cells):
    print("| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True)


def print_head(title, *cells):
    print(f"\n{title}\n")
    print_row(*cells)
    print_row(*["---"] * len(cells))


def time_of(figures):
    return round(figures["query_ns"]) if "query_ns" in figures else figures["mean_ms"]


def speed_tables(bench, scenes, thread_counts, rounds):
    engines = list(bench.programs)

    def cells(figures, measure):
        return [measure(figures[engine]) if engine in figures else "-" for engine in engines]

    results = []
    title = f"Time: ms a step, or ns a query. Medians of {rounds} interleaved rounds."
    print_head(title, "scene", "threads", *engines, "ratio to fastest peer", "sinew p99 / mean")
    for scene in scenes:
        # The harnesses call queries, and Jolt's controllers, from one thread.
        is_serial = scene.split(":")[0] in QUERY_SCENES + CONTROLLER_SCENES
        for threads in thread_counts[:1] if is_serial else thread_counts:
            figures = bench.medians(scene, threads, rounds)
            results.append({"scene": scene, "threads": threads, "engines": figures})
            ours, *theirs = (time_of(each) for each in figures.values())
            spike = figures["sinew"]["p99_ms"] / ours if "p99_ms" in figures["sinew"] else "-"
            print_row(scene, threads, *cells(figures, time_of), ours / min(theirs) if theirs else "-", spike)
    firsts = {result["scene"]: result["engines"] for result in results if result["threads"] == thread_counts[0]}
    print_head("Peak memory of the process, MiB.", "scene", *engines)
    for scene, figures in firsts.items():
        print_row(scene, *cells(figures, itemgetter("rss_mb")))
    print_head("Work done, which should be alike.", "scene", "figure", *engines)
    for scene, figures in firsts.items():
        for key, label in WORK.items():
            if figures["sinew"].get(key, 0) > 0:
                print_row(scene, label, *cells(figures, lambda each, key=key: f"{each[key]:g}"))
    return results


def quality_table(bench):
    """Returns whether Sinew meets every row."""
    print_head("Quality at default settings.", "scene", "figure", *bench.programs, "at most", "met")
    runs, all_met = {}, True
    for scene, label, measure, limit in QUALITY:
        if scene not in runs:
            runs[scene] = [bench.run(engine, scene) for engine in bench.programs]
        values = [measure(figures) for figures in runs[scene]]
        met = values[0] <= limit
        all_met = all_met and met
        print_row(scene, label, *values, limit, "yes" if met else "NO")
    return all_met


def other_benchmarks(build):
    """The command for each benchmark that prints its own figures, by name."""
    commands = {}
    for path in sorted(HERE.glob("*_bench.*"), key=lambda path: path.suffix):
        command = {
            ".c": [build / "bench" / path.stem],
            ".lua": [build / "sinew", "run", path, "--headless"],
            ".py": [sys.executable, path, build],  # comes last, so it may drive a program of its own name
        }.get(path.suffix)
        if command:
            commands[path.stem.removesuffix("_bench")] = command
    return commands


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("names", nargs="*", help="SCENE, SCENE:SIZE, 'quality' or another benchmark; all by default")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", default="1,2", help="thread counts, separated by commas")
    parser.add_argument("--peers", default="box3d,jolt", help=f"any of {', '.join(PEERS)}, separated by commas")
    parser.add_argument("--json", type=Path, help="also write the speed figures to this file")
    return parser.parse_intermixed_args()


def main():
    arguments = parse_arguments()
    build = arguments.build.resolve()
    others = other_benchmarks(build)
    names = arguments.names or [*SPEED_SCENES, "quality", *others]
    scenes = [name for name in names if name != "quality" and name not in others]
    ok = True
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(build, folder, [peer for peer in PEERS if peer in arguments.peers.split(",")])
        if scenes:
            thread_counts = [int(count) for count in arguments.threads.split(",")]
            results = speed_tables(bench, scenes, thread_counts, arguments.rounds)
            if arguments.json:
                arguments.json.write_text(json.dumps(results, indent=1) + "\n")
        if "quality" in names:
            ok = quality_table(bench)
    for name in names:
        if name in others:
            print(f"\n{name}\n", flush=True)
            ok = subprocess.run(others[name], check=False).returncode == 0 and ok
    return 0 if ok else 1


if __name__ == "__main__":
    sys.exit(main())
