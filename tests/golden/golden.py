"""Golden hashes, which pin the simulation's results. docs/architecture.md has the rules.

    golden.py check SINEW      compares each scene's checkpoints with its .hashes file
    golden.py retake SINEW     rewrites those files
    golden.py release SINEW    checks, and keeps a copy of them in released/
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Hashes(NamedTuple):
    simulation: int
    checkpoints: list  # of "TICK HASH NOTES"

    @staticmethod
    def read(path):
        header, *checkpoints = path.read_text().splitlines()
        return Hashes(int(header.removeprefix("simulation ")), checkpoints)

    def write(self, path):
        path.write_text("\n".join([f"simulation {self.simulation}", *self.checkpoints, ""]))


def output_of(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0 or result.stderr:
        sys.exit(f"{' '.join(map(str, command))}:\n{result.stderr}")
    return result.stdout


def versions_of(sinew):
    """The release, such as "0.1.0", and the simulation version. The first release printed none, and is of version 1."""
    text = output_of(sinew, "--version")
    simulation = re.search(r"simulation (\d+)", text)
    return re.search(r"\d+\.\d+\.\d+", text)[0], int(simulation[1]) if simulation else 1


def take(sinew, folder, simulation):
    """Today's hashes, by the name of their file."""
    return {
        scene.name.replace("_scene.lua", ".hashes"):
        Hashes(simulation, output_of(sinew, "run", scene, "--headless", "--ticks", "9999").splitlines())
        for scene in sorted(folder.glob("*_scene.lua"))}


def first_difference(today, pinned):
    """The tick of the first checkpoint that differs, or None."""
    differing = set(today.checkpoints) ^ set(pinned.checkpoints)
    return min((int(line.split()[0]) for line in differing), default=None)


def changed_results(taken, folder):
    for name, today in taken.items():
        if not (folder / name).exists():
            yield f"{name} is missing: run ./dev golden"
            continue
        pinned = Hashes.read(folder / name)
        if (tick := first_difference(today, pinned)) is not None:
            yield f"{name}: the scene first differs at tick {tick}. If the change is meant, run ./dev golden"
        elif pinned.simulation != today.simulation:
            yield f"{name} is of simulation {pinned.simulation}, not {today.simulation}: run ./dev golden"


def forgotten_version(taken, folder):
    for path in sorted(folder.glob("released/*.hashes")):
        released, today = Hashes.read(path), taken.get(path.name)
        if not today:
            yield f"{path.name} was released, and its scene is gone"
        elif today.simulation <= released.simulation and today != released:
            yield (f"{path.name} differs from the last release: "
                   f"raise SN_SIMULATION_VERSION to {released.simulation + 1}, and run ./dev golden")


def forgotten_release(release, folder):
    kept = (folder / "released/version").read_text().strip()
    if kept != release:
        yield f"released/ holds the hashes of {kept}, and this is {release}: run ./dev golden release"


def run(action, sinew, folder):
    """Returns what is wrong."""
    release, simulation = versions_of(sinew)
    taken = take(sinew, folder, simulation)
    if action == "retake":
        for name, hashes in taken.items():
            hashes.write(folder / name)
    problems = [*changed_results(taken, folder), *forgotten_version(taken, folder)]
    if action == "release" and not problems:
        for name, hashes in taken.items():
            hashes.write(folder / "released" / name)
        (folder / "released/version").write_text(release + "\n")
    return [*problems, *forgotten_release(release, folder)]


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("check", "retake", "release"):
        sys.exit(__doc__)
    sys.exit("\n".join(run(sys.argv[1], sys.argv[2], Path(__file__).resolve().parent)) or 0)
