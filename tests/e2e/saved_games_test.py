"""Saved games on disk. What they can hold is tested in tests/lua/game/storage_test.lua."""

from support import SINEW, SinewTest, main

COUNT_RUNS = """
    function sinew.load(args)
      local saved, problem = sinew.storage.load("slot")
      local runs = saved and saved.runs or 0
      print(runs, problem)
      sinew.physics.body{ shape = sinew.physics.sphere(1), position = { runs, 0, 0 } }
      sinew.storage.save("slot", { runs = runs + 1, padding = ("x"):rep(tonumber(args[1] or 0)) })
    end
"""


class SavedGames(SinewTest):
    def setUp(self):
        super().setUp()
        self.write("quest/main.lua", COUNT_RUNS)
        self.save = self.folder / "data/sinew/quest/slot.save"

    def play(self, *options):
        return self.sinew("quest", "--headless", "--ticks", 1, *options)

    def files(self):
        return sorted(path.name for path in self.save.parent.iterdir())

    def test_a_save_outlasts_the_process_in_a_folder_of_the_games_own(self):
        self.assertEqual([self.play().stdout for _ in range(2)], ["0\tnil\n", "1\tnil\n"])
        self.assertEqual(self.files(), ["slot.save"])
        self.write("quest/main.lua", "sinew.config{ identity = 'Other' }" + COUNT_RUNS)
        self.assertEqual(self.play().stdout, "0\tnil\n")
        self.assertTrue((self.folder / "data/sinew/Other/slot.save").exists())
        self.write("quest/main.lua", "sinew.storage.delete('slot') sinew.storage.delete('slot')")
        self.play()
        self.assertEqual(self.files(), [])

    def test_names_that_windows_confuses_are_separate_saves_in_files_that_it_tells_apart(self):
        self.write("quest/main.lua", """
            local storage = sinew.storage
            local names = { "Bob", "bob", "BOB", "Épée", "épée", "con", "Aux", "nul .x", "COM1", "lpt²", "console", "\\xff" }
            for _, name in ipairs(names) do storage.save(name, { name }) end
            for _, name in ipairs(names) do assert(storage.load(name)[1] == name) end
            storage.delete("Bob")
            storage.delete("BOB")
            assert(not storage.load("Bob") and not storage.load("BOB") and storage.load("bob")[1] == "bob")
        """)
        self.play()
        self.assertEqual(len(self.files()), 10)
        self.assertEqual([name for name in self.files() if len(name) != len(".save") + 16], ["console.save", "Épée.save"])

    def test_such_names_open_the_files_of_earlier_releases(self):
        for name in ("Bob", "bob", "con"):
            self.play()
            self.save.with_name(f"{name}.save").write_bytes(self.save.read_bytes())
        self.write("quest/main.lua", "for _, name in ipairs{ 'Bob', 'bob', 'con' } do print(sinew.storage.load(name).runs) end")
        self.assertEqual(self.play().stdout, "1\n2\n3\n")

    def test_a_save_that_cannot_be_read_is_reported_and_kept(self):
        self.play()
        whole = self.save.read_bytes()
        bad = {"slot.save.damaged": (whole[:-1], "damaged"),
               "slot.save.damaged2": (whole[:8] + b"\x02" + whole[9:], "version 2"),
               "slot.save.damaged3": (b"print('ran') return { runs = 9 }", "not a saved game"),
               "slot.save.damaged4": (b"", "damaged")}
        for kept_as, (content, message) in bad.items():
            self.save.write_bytes(content)
            result = self.play()
            self.assertRegex(result.stdout, f'^0\tcannot load "slot": .*{message}')
            self.assertIn(kept_as, result.stderr)
            self.assertEqual(self.save.with_name(kept_as).read_bytes(), content)
            self.assertEqual(self.play().stdout, "1\tnil\n")

    def test_a_full_disk_is_an_error_that_leaves_the_earlier_save(self):
        self.play()
        result = self.run_command("sh", "-c", 'ulimit -f 1; "$0" quest --headless --ticks 1 -- 9000', SINEW, code=1)
        self.assertIn('main.lua:6: cannot save "slot"', result.stderr)
        self.assertEqual(self.files(), ["slot.save"])
        self.assertEqual(self.play().stdout, "1\tnil\n")

    def test_a_replay_sees_the_recorded_save_and_leaves_todays_alone(self):
        self.write("quest/main.lua", COUNT_RUNS + "function sinew.quitting() sinew.storage.save('slot', { runs = 50 }) end")
        self.play("--record", "run.rec")
        self.write("other/main.lua", "sinew.config{ identity = 'quest' } sinew.storage.save('slot', { runs = 7 })")
        self.sinew("other", "--headless", "--ticks", 0)
        self.assertEqual(self.play("--replay", "run.rec").stdout, "0\tnil\n")
        self.assertEqual(self.play().stdout, "7\tnil\n")

    def test_going_back_does_not_save_again(self):
        self.write("quest/main.lua", "function sinew.update() sinew.storage.save('slot', { sinew.tick() }) end")
        result = self.sinew("quest", "--headless", "--console", stdin=":step 6\n:rewind 3\nsinew.storage.load('slot')[1]\n")
        self.assertEqual(result.stdout, "5\n")

    def test_tests_neither_see_nor_touch_saves(self):
        self.play()
        self.write("quest/a_test.lua", 'sinew.test("loads", function(t) t:load(".") t:load(".") end)')
        self.assertIn("0\tnil\n1\tnil\n", self.sinew("test", "quest").stdout)
        self.assertEqual(self.play().stdout, "1\tnil\n")


if __name__ == "__main__":
    main()
