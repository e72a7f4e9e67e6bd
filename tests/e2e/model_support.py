"""Asks the `sinew` command about model files."""

import math

import support

PRINT_CORNERS = """
    function sinew.load(args)
      local points, triangles = sinew.model(args[1]):triangles(args[2], args[3] and tonumber(args[3]))
      for _, triangle in ipairs(triangles) do
        for _, corner in ipairs(triangle) do print(points[corner]:unpack()) end
      end
    end
"""


class ModelTest(support.SinewTest):
    def lua(self, script, *arguments, game=".", code=0):
        self.write(f"{game}/main.lua", script)
        return self.sinew("run", game, "--headless", "--ticks", 1, "--", *arguments, code=code)

    def corners(self, path, *clip_and_time, game="."):
        lines = self.lua(PRINT_CORNERS, path, *clip_and_time, game=game).stdout.splitlines()
        return [[float(part) for part in line.split()] for line in lines]

    def assert_points_near(self, actual, expected, tolerance):
        self.assertEqual(len(actual), len(expected))
        self.assertLessEqual(max(map(math.dist, actual, expected)), tolerance)

    def assert_refused(self, path, *words):
        """One line on standard error, which names the file and has these words, and exit code 1."""
        message = self.sinew("info", path, code=1).stderr
        self.assertEqual(len(message.splitlines()), 1, message)
        for word in (str(path), *words):
            self.assertIn(word, message)
