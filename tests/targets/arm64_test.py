"""Linux on ARM64, under qemu-user."""

from pathlib import Path

from other_build import NATIVE, OtherBuild
from support import SinewTest, main


class Arm64(OtherBuild, SinewTest):
    RUNNER = ["qemu-aarch64"]

    def test_it_takes_the_neon_path(self):
        self.write("main.lua", "")
        self.assertIn("the best that it has is --simd neon", self.sinew(".", "--headless", "--simd", "sse2", code=2).stderr)

    def test_a_runtime_for_another_processor_is_used_only_when_asked_for(self):
        self.write("quest/main.lua", "print('ran')")
        self.write("runtimes/linux/sinew", Path(NATIVE).read_bytes())
        self.environment["SINEW_RUNTIMES"] = str(self.folder / "runtimes")
        self.assertIn("on x86-64", self.sinew("pack", "quest", "--target", "linux", "-o", "game").stdout)
        self.sinew("pack", "quest", "-o", "game")
        self.assertEqual(self.run_command(*self.RUNNER, "./game", "--headless", "--ticks", 0).stdout, "ran\n")


if __name__ == "__main__":
    main()
