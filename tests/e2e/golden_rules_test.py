"""The check of golden hashes notices a change of results, and a version or a release that was forgotten."""

import sys

from support import SINEW, SOURCE, SinewTest, main

sys.path.append(str(SOURCE / "tests/golden"))
import golden  # noqa: E402

SCENE = """
    local ball = sinew.physics.body{ shape = sinew.physics.sphere(1) }
    function sinew.update()
      print(sinew.tick() .. " " .. sinew.hash())
      if sinew.tick() == %d then ball:apply_impulse{ 1, 0, 0 } end
      if sinew.tick() == 12 then sinew.quit() end
    end
"""


class GoldenRules(SinewTest):
    def setUp(self):
        super().setUp()
        self.write("ball_scene.lua", SCENE % 11)
        self.write("released/version", "0.0.0")
        self.golden("retake")
        self.assertEqual(self.golden("release"), "")

    def golden(self, action):
        return "\n".join(golden.run(action, SINEW, self.folder))

    def test_a_change_names_the_scene_and_the_tick(self):
        self.write("ball_scene.lua", SCENE % 8)
        self.assertIn("ball.hashes: the scene first differs at tick 9.", self.golden("check"))

    def test_new_hashes_need_a_higher_version_than_the_released_ones(self):
        self.write("ball_scene.lua", SCENE % 8)
        for action in ("retake", "release", "check"):
            self.assertIn("raise SN_SIMULATION_VERSION", self.golden(action))
        path = self.folder / "released/ball.hashes"
        released = golden.Hashes.read(path)
        released._replace(simulation=released.simulation - 1).write(path)
        self.assertEqual(self.golden("check"), "")

    def test_a_new_release_must_keep_its_hashes(self):
        self.write("released/version", "0.0.0")
        self.assertIn("./dev golden release", self.golden("check"))


if __name__ == "__main__":
    main()
