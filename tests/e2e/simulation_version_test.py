"""A recording's inputs always play, and its hashes bind only the simulation version that made it.

formats/first_release.rec was made by commit 2b6fe46, and has that build's hashes. formats/simulation_9999.rec holds the same
run as a later simulation would record it: in version 2 of the format, with hashes that no build gives.
"""

from pathlib import Path

from support import SinewTest, main

FORMATS = Path(__file__).parent / "formats"
GAME = (FORMATS / "first_release.lua").read_text()
RELEASED, FOREIGN = FORMATS / "first_release.rec", FORMATS / "simulation_9999.rec"

PLAYED = ["10\tpressed\tw", "40\tpressed\tspace", "70\treleased\tw", "70\tpressed\tr", "149\treleased\tspace", "150\tended"]
UNCHECKED = "its hashes cannot be checked"
MATCHES = "sinew: the replay matches the recording, through all its 150 ticks\n"


class SimulationVersions(SinewTest):
    def setUp(self):
        super().setUp()
        self.write("main.lua", GAME)
        self.version = int(self.sinew("--version").stdout.split("simulation")[1])

    def replay(self, recording, *options, **more):
        return self.sinew(".", "--headless", "--replay", recording, *options, **more)

    def assert_played_unchecked(self, result):
        self.assertEqual(result.stdout.splitlines(), PLAYED)
        self.assertEqual(result.stderr.count(UNCHECKED), 1)
        self.assertIn("has played all its 150 ticks", result.stderr)
        self.assertNotRegex(result.stderr, "matches|diverges")

    def test_a_recording_of_the_first_release_is_of_simulation_version_1(self):
        result = self.replay(RELEASED)
        if self.version > 1:
            self.assert_played_unchecked(result)
            self.assertIn("simulation version 1,", result.stderr)
            return
        self.assertEqual((result.stdout.splitlines(), result.stderr), (PLAYED, MATCHES))
        self.write("main.lua", GAME.replace("-12", "-13"))
        self.assertIn("diverges at tick 40\n", self.replay(RELEASED, code=3).stderr)

    def test_a_recording_of_another_version_plays_every_input_and_says_so_once(self):
        result = self.replay(FOREIGN)
        self.assert_played_unchecked(result)
        self.assertIn(f"simulation version 9999, and this is version {self.version}:", result.stderr)

    def test_it_says_so_once_through_a_rewind_and_a_restart(self):
        result = self.replay(FOREIGN, "--console", stdin=":step 50\n:rewind 30\n:restart\n:step 150\n")
        self.assertEqual(result.stdout.splitlines(), PLAYED[:2] + PLAYED)
        self.assertEqual(result.stderr.count(UNCHECKED), 1)

    def test_it_plays_in_a_window(self):
        self.use_display()
        self.assert_played_unchecked(self.sinew(".", "--replay", FOREIGN, "--ticks", 150))

    def test_recording_its_replay_gives_it_the_hashes_of_this_version(self):
        self.replay(FOREIGN, "--record", "new.rec")
        result = self.replay("new.rec")
        self.assertEqual((result.stdout.splitlines(), result.stderr), (PLAYED, MATCHES))
        self.write("main.lua", GAME.replace("-12", "-13"))
        self.assertIn("diverges at tick 40\n", self.replay("new.rec", code=3).stderr)


if __name__ == "__main__":
    main()
