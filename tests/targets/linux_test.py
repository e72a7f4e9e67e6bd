"""The runtime for Linux, here and in a minimal Debian at SINEW_MINIMAL_ROOT."""

import os
import re
from pathlib import Path

from other_build import Runtime
from scenes import BUSY_ALOUD
from support import SinewTest, main

ROOT = Path(os.environ["SINEW_MINIMAL_ROOT"])
AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


class Linux(Runtime, SinewTest):
    TARGET = "linux"
    HAS_DECODERS = False

    def test_a_pack_names_only_the_c_library(self):
        needed = re.findall(r"NEEDED +(\S+?)\.so", self.run_command("objdump", "-p", *self.pack("")).stdout)
        self.assertEqual({name for name in needed if not name.startswith("ld-linux")}, {"libc", "libm"})

    def test_a_pack_replays_in_a_minimal_system_and_says_what_a_window_lacks(self):
        self.pack(BUSY_ALOUD)
        self.native("quest", "--headless", "--ticks", 120, "--record", "run.rec")
        self.run_command(*AS_ROOT, "cp", "game.exe", "run.rec", ROOT / "srv")
        inside = [*AS_ROOT, "chroot", ROOT, "/srv/game.exe"]
        self.assertEqual(list(ROOT.glob("usr/lib/*/lib[SXG][D1L]*")), [])
        self.assertIn("all its 120 ticks", self.run_command(*inside, "--headless", "--replay", "/srv/run.rec").stderr)
        self.assertIn("there is no display", self.run_command(*inside, code=1).stderr)


if __name__ == "__main__":
    main()
