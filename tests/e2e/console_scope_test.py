"""What console lines can see and assign, and how :inspect shows it."""

from support import SinewTest, main


class ConsoleScope(SinewTest):
    def setUp(self):
        super().setUp()
        self.write("main.lua", """
            local enemy = require("actors.enemy")
            local LIMIT <const> = 6 * 7
            local score, unused, nothing = 1, "unused", nil
            local score = score + 1
            local ball = sinew.physics.body{ name = "ball", shape = sinew.physics.sphere(1), data = { hp = 3 } }
            do local hidden = 1 end
            nothing_global = "global"
            function report() return score end
        """)
        self.write("actors/enemy.lua", """
            local score, NAME <const> = 100, "orc"
            return { score = function() return score end }
        """)

    def console(self, *lines):
        result = self.sinew(".", "--headless", "--console", stdin="\n".join(lines) + "\n")
        self.errors = result.stderr
        return result.stdout.splitlines()

    def test_lines_read_and_assign_the_locals_of_the_main_file(self):
        self.assertEqual(
            self.console("score, unused, nothing, hidden, LIMIT", "score, nothing = 5, 6 -- both", "report(), nothing",
                         "_G.score, _G.nothing", "function bump() score = score + 1 end", "bump() return report()",
                         "local score = 0", "score"),
            ["2\tunused\tnil\tnil\t42", "5\t6", "nil\tnil", "6", "6"])

    def test_a_constant_cannot_be_assigned(self):
        self.assertEqual(self.console("LIMIT = 1", "LIMIT"), ["42"])
        self.assertIn("attempt to assign to const variable 'LIMIT'", self.errors)

    def test_in_names_a_file_or_a_module(self):
        self.assertEqual(
            self.console(":in actors/enemy.lua", "score, NAME, ball", "score = 7", ":in nowhere.lua", ":in",
                         ":in main.lua", "enemy.score(), score", ":in actors.enemy", "score"),
            ["100\torc\tnil", "actors/enemy.lua", "7\t2", "7"])
        self.assertIn("has not run a file nowhere.lua; it has run ", self.errors)

    def test_locals_are_the_live_ones_after_a_save_and_a_rewind(self):
        game = self.start(".", "--headless", "--console")
        game.send(":step 5\nscore = 9\n:step 5")
        game.evaluate("score")
        self.write("main.lua", "local added = 3\n" + (self.folder / "main.lua").read_text())
        game.send(":reload\nscore = score + added")
        self.assertEqual(game.evaluate("report()"), "12")
        game.send(":seek 2")
        self.assertEqual(game.evaluate("score, added"), "2\t3")

    def test_inspect_shows_tables_as_lua(self):
        self.assertEqual(
            self.console(r':inspect { 1, "a\n", z = {}, [2.5] = true, ["end"] = report, at = ball }, nil, "\xff"',
                         "t = { inner = {} } t.me, t.twice = t, t.inner", ":inspect t"),
            ["{", "  1,", r'  "a\n",', "  [2.5] = true,", '  at = body "ball",', '  ["end"] = function at main.lua:8,',
             "  z = {},", "}", "nil", r'"\255"', "{ inner = {}, me = <itself>, twice = <same as .inner> }"])

    def test_inspect_shows_the_properties_of_an_object_and_changes_nothing(self):
        lines = self.console("sinew.hash()", ":inspect ball", "sinew.hash()")
        self.assertEqual(lines[0], lines[-1])
        self.assertEqual(lines[1], 'body "ball" {')
        self.assertIn("  data = { hp = 3 },", lines)
        self.assertIn('  type = "dynamic",', lines)
        self.assertIn("alive = false", "".join(self.console("ball:destroy()", ":inspect ball")))

    def test_inspect_is_bounded_and_runs_none_of_the_games_code(self):
        lines = self.console(
            "trap = { __index = error, __pairs = error, __len = error, __tostring = error }",
            "big = setmetatable({}, trap) for i = 1, 100000 do big[i] = i end",
            "deep = {} for i = 1, 100000 do deep = { deep } end",
            "table.concat, pairs = nil", ":inspect big", ":inspect deep")
        self.assertEqual(self.errors, "")
        self.assertIn("... 99900 more", lines[-3])
        self.assertEqual(lines[-1], "{ { { { {...} } } } }")


if __name__ == "__main__":
    main()
