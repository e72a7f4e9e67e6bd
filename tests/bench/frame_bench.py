"""The time of a frame in a 1280 by 720 window, on the display if there is one and otherwise under Xvfb."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

BOXES = """
local physics, box = sinew.physics, sinew.physics.box(0.5, 0.5, 0.5)
physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } }
for i = 0, 4999 do physics.body{ shape = box, position = { i % 50 * 0.7 - 17, 0.25 + i // 2500 * 0.5, i // 50 % 50 * -0.7 } } end
sinew.camera.position, sinew.camera.target = { 0, 12, 12 }, { 0, 0, -10 }
"""

GROUND = """
sinew.physics.body{ type = "static", shape = sinew.physics.box(200, 1, 200), position = { 0, -0.5, 0 } }
sinew.camera.position, sinew.camera.target = { 0, 12, 12 }, { 0, 0, -10 }
"""

GAMES = {
    "5,000 boxes": BOXES,
    "400 lights": GROUND + "for i = 0, 399 do sinew.light{ position = { i % 20 * 3 - 30, 1, i // 20 * -3 }, range = 3 } end",
    "50,000 particles": GROUND + "sinew.particles{ position = { 0, 3, -10 }, radius = 5, lifetime = 100, speed = 0.1 }:burst(50000)",
}


def time_frames(sinew, game, quality, folder):
    """Milliseconds to draw and present each frame, without the first few, which compile shaders."""
    trace = folder / "trace.json"
    display = [] if os.environ.get("DISPLAY") else ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"]
    ticks = "300" if quality == "low" else "160"  # in software, a frame of high quality lasts eight of them
    run = subprocess.run([*display, sinew, *game, "--ticks", ticks, "--quality", quality, "--trace", trace],
                         capture_output=True, text=True, check=False, env=dict(os.environ, vblank_mode="0"))
    if run.returncode:
        sys.exit(run.stderr)
    events = json.loads(trace.read_text())["traceEvents"]
    stages = [[event["dur"] / 1000 for event in events if event.get("name") == name] for name in ("render", "present")]
    return [sum(frame) for frame in zip(*stages)][5:]


def main():
    if not os.environ.get("DISPLAY") and not shutil.which("xvfb-run"):
        sys.exit("there is neither a display nor xvfb-run")
    sinew = Path(sys.argv[1]) / "sinew"
    print("| scene | quality | median ms | 95th percentile ms |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for scene, script in {"playground": "", **GAMES}.items():
            (folder / "main.lua").write_text(script)
            game = ["run", folder] if script else ["demo", "playground"]
            for quality in ("low", "high"):
                times = time_frames(sinew, game, quality, folder)
                slow = statistics.quantiles(times, n=20)[-1]
                print(f"| {scene} | {quality} | {statistics.median(times):.1f} | {slow:.1f} |", flush=True)


if __name__ == "__main__":
    main()
