"""--profile: time and garbage by Lua function."""

import json
from collections import Counter

from support import SinewTest, main

GAME = """
    local ball = sinew.physics.body{ shape = sinew.physics.sphere(1) }
    local function spin(count) for _ = 1, count do end end
    local function heavy() spin(2000000) end
    local function light() spin(10) end
    local function litter() for _ = 1, 100 do local _ = {} end end
    local function fail() error(false) end
    local function descend(depth) if depth > 0 then descend(depth - 1) end end
    local function patrol()
      while true do sinew.wait_ticks(1) litter() end
    end
    sinew.task(function() patrol() end)
    function sinew.update()
      pcall(function() fail() end)
      heavy() light() litter() descend(1000)
      ball:apply_force{ math.random(), 0, 0 }
    end
    function sinew.quitting() print(sinew.hash()) end
"""


class ProfileTest(SinewTest):
    def costs(self, *options):
        """Each measure's cost by chain of function names."""
        self.write("main.lua", GAME)
        self.output = self.sinew(".", "--headless", "--profile", "out.json", *options, stdin=":step 10").stdout
        document = json.loads((self.folder / "out.json").read_text())
        self.frames = document["shared"]["frames"]
        measures = {}
        for profile in document["profiles"]:
            self.assertEqual(sum(profile["weights"]), profile["endValue"])
            measures[profile["name"]] = Counter({
                tuple(self.frames[i]["name"] for i in sample if self.frames[i]["name"] != "(engine)"): weight
                for sample, weight in zip(profile["samples"], profile["weights"], strict=True)})
        return measures

    def test_costs_go_to_the_functions_that_cause_them(self):
        table_size = int(self.run_command("lua5.4", "-e", "collectgarbage('stop') local before = collectgarbage('count') "
                                          "local _ = {} print((collectgarbage('count') - before) * 1024 // 1 | 0)").stdout)
        for options in ("--ticks", 10), ("--console",):
            with self.subTest(options):
                costs = self.costs(*options)
                time, garbage = costs["time"], costs["garbage"]
                self.assertGreater(time["sinew.update", "heavy", "spin"], time["sinew.update", "light", "spin"])
                self.assertEqual(garbage["sinew.update", "litter"], 10 * 100 * table_size)
                self.assertEqual(garbage["the function at main.lua:11", "patrol", "litter"], 9 * 100 * table_size)
                self.assertEqual(garbage["sinew.update", "heavy", "spin"], 0)
                self.assertIn({"name": "heavy", "file": "main.lua", "line": 3}, self.frames)
                self.assertEqual({frame.get("file") for frame in self.frames}, {None, "main.lua"})

    def test_it_changes_no_hash(self):
        self.costs("--ticks", 10)
        self.assertEqual(self.output, self.sinew(".", "--headless", "--ticks", 10).stdout)

    def test_an_endless_loop_is_still_stopped_and_is_in_the_profile(self):
        self.write("main.lua", "sinew.config{ script_timeout = 0.01 } local function stuck() while true do end end stuck()")
        self.assertIn("endless loop", self.sinew(".", "--headless", "--profile", "out.json", code=1).stderr)
        self.assertIn("stuck", (self.folder / "out.json").read_text())

    def test_a_file_that_cannot_be_written_is_an_error(self):
        self.write("main.lua", "")
        for path in "missing/out.json", "/dev/full":
            self.assertIn(f"the profile {path}", self.sinew(".", "--headless", "--ticks", 1, "--profile", path, code=1).stderr)


if __name__ == "__main__":
    main()
