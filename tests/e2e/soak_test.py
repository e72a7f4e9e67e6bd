"""The first minute of the soak that `./dev bench soak` runs for an hour."""

import sys
from pathlib import Path

from support import SINEW, SOURCE, SinewTest, main


class Soak(SinewTest):
    def test_the_brawler_plays_on_through_reloads_and_rewinds(self):
        result = self.run_command(sys.executable, SOURCE / "tests/bench/soak_bench.py", Path(SINEW).parent, 1)
        self.assertIn("6 reloads", result.stdout)


if __name__ == "__main__":
    main()
