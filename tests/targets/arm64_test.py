"""Linux on ARM64, under qemu-user."""

from other_build import OtherBuild
from support import SinewTest, main


class Arm64(OtherBuild, SinewTest):
    RUNNER = ["qemu-aarch64"]

    def test_it_takes_the_neon_path(self):
        self.write("main.lua", "")
        self.assertIn("the best that it has is --simd neon", self.sinew(".", "--headless", "--simd", "sse2", code=2).stderr)


if __name__ == "__main__":
    main()
