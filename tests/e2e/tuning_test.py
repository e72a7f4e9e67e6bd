"""sinew.tune from the console: what a change reaches, how it replays and rewinds, and writing it back."""

import random

from support import SinewTest, main

GAME = """
local physics = sinew.physics
local speed = sinew.tune("speed", 2, 0, 10)
local sprint <const> = speed * 3
local settings = require("settings")
FALLS = sinew.tune("falls", false)
local score = 0
local ball = physics.body{ name = "ball", shape = physics.sphere(sinew.tune("radius", 0.5)), gravity_scale = 0 }
print("top level")
function sinew.load() start_height = sinew.tune("start height", 1) end
function sinew.update()
  score = score + 1
  ball.velocity = { speed, start_height + (FALLS and -1 or 0), settings.drift + sinew.tune("wind", 0) }
end
"""
SETTINGS = 'return { drift = sinew.tune("drift", 0.0, -1, 1) }'


class TuningTest(SinewTest):
    def console(self, *lines, options=()):
        """What the lines print. Standard error is left in self.errors."""
        result = self.sinew(".", "--headless", "--console", *options, stdin="\n".join(lines) + "\n")
        self.errors = result.stderr
        return [line for line in result.stdout.splitlines() if line != "top level"]


class Changes(TuningTest):
    def setUp(self):
        super().setUp()
        self.write("main.lua", GAME)
        self.write("settings.lua", SETTINGS)

    def test_a_top_level_variable_and_all_that_comes_from_it_follow_at_once(self):
        lines = self.console(":step 10", ":tune speed 4.5", ":tune drift -0.25", ":tune falls true",
                             "speed, sprint, settings.drift, FALLS, score", ":step", "ball.velocity.x, ball.velocity.z",
                             ":tune speed default", "speed, sprint")
        self.assertEqual(lines[0], "4.5\t13.5\t-0.25\ttrue\t10")
        for found, expected in zip(lines[1].split(), (4.5, -0.25)):
            self.assertAlmostEqual(float(found), expected, delta=0.01)
        self.assertEqual(lines[2], "2\t6")
        self.assertEqual(self.errors, "")

    def test_the_top_level_does_not_repeat_its_effects(self):
        result = self.sinew(".", "--headless", "--console", stdin=":tune speed 3\nsinew.stats().bodies\n")
        self.assertEqual(result.stdout, "top level\n1\n")

    def test_changes_replay_without_a_console(self):
        [end] = self.console(":tune drift 1", ":step 5", ":tune speed 7", ":tune radius 1", ":tune radius 2", ":step 5",
                             ":tune wind 3", ":step 5", "sinew.hash()", options=("--record", "run.rec"))
        self.assertNotEqual(self.console(":step 15", "sinew.hash()"), [end])
        self.assertIn("the replay matches", self.sinew(".", "--headless", "--replay", "run.rec").stderr)

    def test_any_seek_finds_the_values_and_the_hash_of_that_tick(self):
        chance = random.Random(3)
        lines, state = [], "speed, sprint, sinew.tune('wind', 0), sinew.hash()"
        for _ in range(40):
            for _ in range(chance.choice((0, 0, 1, 2))):
                lines.append(f":tune {chance.choice(('speed', 'wind', 'radius'))} {chance.randint(1, 9)}")
            lines.append(":step")
        ticks = [chance.randrange(41) for _ in range(30)]
        found = self.console(*lines, *(line for tick in ticks for line in (f":seek {tick}", state)))
        steps = [index for index, line in enumerate(lines) if line == ":step"] + [len(lines)]
        played = self.console(*(part for index, line in enumerate(lines + [":step"])
                                for part in ([state, line] if index in steps else [line])))
        self.assertEqual(found, [played[tick] for tick in ticks])

    def test_a_change_in_the_past_keeps_the_keys_and_replaces_later_changes_to_that_value(self):
        lines = self.console(":step 10", "sinew.input.press('w')", ":tune speed 9", ":tune wind 1", ":step 10",
                             ":seek 5", ":tune speed 4", ":step 15",
                             "speed, sinew.tune('wind', 0), sinew.input.down('w')", options=("--record", "run.rec"))
        self.assertEqual(lines, ["4\t1\ttrue"])
        self.assertIn("all its 20 ticks", self.sinew(".", "--headless", "--replay", "run.rec").stderr)

    def test_a_restart_keeps_the_values_and_so_does_its_recording(self):
        lines = self.console(":tune start height 4", "start_height", ":restart", "start_height", ":step 5", ":rerun",
                             "start_height", options=("--record", "run.rec"))
        self.assertEqual(lines, ["1", "4", "4"])
        self.assertIn(':restart to see the change', self.errors)
        self.assertIn("the replay matches", self.sinew(".", "--headless", "--replay", "run.rec").stderr)

    def test_a_save_keeps_a_tuned_value_unless_it_edits_the_default(self):
        game = self.start(".", "--headless", "--console")
        for line in (":step 3", ":tune speed 5", ":tune wind 5", ":step 3"):
            game.send(line)
        before = game.evaluate("sinew.hash()")
        self.write("main.lua", GAME.replace("score = 0", "score = 1"))
        game.send(":reload\n:step")
        self.assertEqual(game.evaluate("speed, sinew.tune('wind', 0)"), "5\t5")
        self.write("main.lua", GAME.replace('"speed", 2', '"speed", 8').replace('sinew.tune("wind", 0)', "0"))
        game.send(":reload\n:tune wind")
        game.expect('has not called sinew.tune for "wind"')
        self.assertEqual(game.evaluate("speed"), "8")
        game.send(":seek 5\n:seek 6")  # history runs the change again on the code of its day
        self.assertEqual(game.evaluate("sinew.hash()"), before)

    def test_a_value_that_the_top_level_refuses_changes_nothing(self):
        lines = self.console(":tune radius -1", ":tune radius", ":step 2", options=("--record", "run.rec"))
        self.assertEqual(lines, ["radius = 0.5"])
        self.assertIn('"radius" stays as it was: main.lua:7:', self.errors)
        self.assertNotIn("radius", self.sinew(".", "--headless", "--replay", "run.rec").stderr)

    def test_bad_commands_say_why(self):
        for line, message in ((":tune sped 1", 'did you mean "speed"'), (":tune speed 11", "from 0 to 10, not 11"),
                              (":tune speed fast", "must be a number"), (":tune radius inf", "must be a number"),
                              (":tune falls 1", "true or false"), (":write", "no value differs")):
            self.assertEqual(self.console(line, "speed"), ["2"])
            self.assertIn(message, self.errors)

    def test_bad_calls_say_why(self):
        for call, message in (('"a", {}', "{ r, g, b }"), ('"a"', "a number, a boolean or a colour"),
                              ('"a", 1, 2, 1', "from low to high"), ('"a", true, 0, 1', "takes no range"),
                              ('"a", 1, 0', "high must be a number"), ('"speed", true', "another kind"),
                              ('"", 1', "1 to 63 bytes")):
            self.console(f"sinew.tune({call})")
            self.assertIn(message, self.errors)


class WritingBack(TuningTest):
    def rewrite(self, source, *changes):
        path = self.write("main.lua", source.encode())
        self.console(*(f":tune {change}" for change in changes), ":write")
        return path.read_bytes().decode()

    def test_each_literal_keeps_its_form(self):
        for old, value, new in (
                ("5", "7", "7"), ("5", "-2.5", "-2.5"), ("5.0", "7", "7.0"), ("-5", "3", "3"), ("-5", "-0.1", "-0.1"),
                ("- --[[why]] 5", "3", " --[[why]] 3"), ("1e3", "2e-9", "2e-09"),
                (".5", "0.30000000000000004", "0.30000000000000004"),
                ("0xFF", "10", "0x0A"), ("-0xa0", "-255", "-0xff"), ("0x10", "1.5", "1.5"), ("0x1p4", "3", "3.0"),
                ("1", "1e20", "1e+20"), ("true", "false", "false"), ("'#f80'", "#123456", "'#123456'"),
                ('"#FF880080"', '"#abc"', '"#AABBCCFF"'),
                ("{ 1, --[[green]] 0.5;\n 0, }", "#ff0033", "{ 1, --[[green]] 0.0;\n 0.2, }")):
            with self.subTest(old):
                source = 'x = sinew.tune("x", %s) -- 5\n'
                self.assertEqual(self.rewrite(source % old, f"x {value}"), source % new)
                self.assertNotIn("warning", self.errors)

    def test_only_that_literal_changes(self):
        source = ('\ufeff#!/usr/bin/env sinew\r\n-- sinew.tune("b", 1) é\r\n'
                  'local t, text = sinew.tune, [[sinew.tune("b", 1)]]\r\n'
                  'a, b, c = sinew.tune("a", 1), sinew.tune( --[==[ ]] ]==] \'b\',\r\n\t%s --[[1]], 0, 1), t("c", %s)')
        self.assertEqual(self.rewrite(source % (1, 1), "b 0.5", "c 20"), source % (0.5, 20))

    def test_the_game_keeps_the_value_as_its_new_default(self):
        self.write("main.lua", GAME)
        self.write("real/settings.lua", SETTINGS)
        (self.folder / "settings.lua").symlink_to("real/settings.lua")
        lines = self.console(":step", ":tune drift 0.5", ":tune wind 1", ":write", ":tune wind 2", ":write", ":step",
                             ":tune drift", ":tune wind", "settings.drift, score")
        self.assertEqual(lines, ["drift = 0.5, from -1 to 1", "wind = 2", "0.5\t2"])
        self.assertEqual((self.folder / "real/settings.lua").read_text(), SETTINGS.replace("0.0", "0.5"))

    def test_what_cannot_be_written_says_why_and_stays_tuned(self):
        self.write("other.lua", 'sinew.tune("x", 2)')
        for source, message in (
                ('sinew.tune("x", 2 * 1)', "main.lua:1 is not a literal"),
                ('local two = 2\nsinew.tune("x", two)', "main.lua:2 is not a literal"),
                ('sinew.tune("x", -2^1)', "not a literal"), ('sinew.tune("" .. "x", 2)', "no call"),
                ('sinew.tune("x", 2)\nsinew.tune("x", 2)', "lines 1 and 2"),
                ('sinew.tune("x", 2) require("other")', "another file")):
            with self.subTest(source):
                path = self.write("main.lua", source)
                self.assertIn("x = 3,", self.console(":tune x 3", ":write", ":tune x")[0])
                self.assertIn("cannot write x = 3: ", self.errors)
                self.assertIn(message, self.errors)
                self.assertEqual(path.read_text(), source)

    def test_edits_that_the_game_has_not_loaded_are_kept(self):
        for saved, expected, message in (('\n\nsinew.tune("x", 2) y = 1', '\n\nsinew.tune("x", 3) y = 1', "wrote x = 3"),
                                         ('sinew.tune("x", 9)', None, "not the one that the game has loaded"),
                                         ('sinew.tune("x", 2', None, "does not compile")):
            self.write("main.lua", 'sinew.tune("x", 2)')
            game = self.start(".", "--headless", "--console")
            game.evaluate("1")
            path = self.write("main.lua", saved.encode())
            game.send(":tune x 3\n:write")
            game.expect(message)
            self.assertEqual(path.read_text(), expected or saved)


if __name__ == "__main__":
    main()
