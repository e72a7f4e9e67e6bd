"""Script files as people save them, and the same results in every process."""

from live_game import LiveTest
from support import main

SCRIPT = 'local text = [[\n\ta\n\nb]]\n\nprint(#text, 1.5, tonumber("2.5"), require("dossier é.mod"))\nerror("last")\n'


class FilesTest(LiveTest):
    def run_game(self, code=1):
        return self.sinew("run", "my gamé", "--headless", "--ticks", 1, code=code)

    def test_marks_and_line_endings_change_nothing(self):
        forms = {
            "plain": lambda text: text,
            "byte-order mark": lambda text: "\ufeff" + text,
            "CRLF": lambda text: text.replace("\n", "\r\n"),
            "CR": lambda text: text.replace("\n", "\r"),
            "both, with no last line end": lambda text: "\ufeff" + text.rstrip().replace("\n", "\r\n"),
        }
        self.environment["LC_ALL"] = "de_DE.UTF-8"
        for name, form in forms.items():
            with self.subTest(name):
                self.write("my gamé/main.lua", form(SCRIPT).encode())
                self.write("my gamé/dossier é/mod.lua", form("-- a comment\nreturn 7\n").encode())
                result = self.run_game()
                self.assertEqual(result.stdout, "5\t1.5\t2.5\t7\tdossier é/mod.lua\n")
                self.assertIn("main.lua:7: last", result.stderr)

    def test_a_save_may_change_the_marks_and_line_endings(self):
        game = self.play("local n = 0\nfunction sinew.load() held = function() n = n + 1 return n end end -- end")
        game.do("held()")
        self.write("game/main.lua", "\ufefflocal n = 0 -- first\r\nfunction sinew.load()\r\n\theld = function() n = n + 2 return n end end\r\n".encode())
        self.assertEqual(game.do(":reload"), "")
        self.assertEqual(game.value("held()"), "3")

    def test_a_first_line_for_the_shell(self):
        self.write("my gamé/main.lua", "#!/usr/bin/env sinew\nerror('second')")
        self.assertIn("main.lua:2: second", self.run_game().stderr)

    def test_utf_16_is_named(self):
        for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
            with self.subTest(encoding):
                self.write("my gamé/main.lua", "print(1)".encode(encoding))
                self.assertIn("main.lua is saved as UTF-16", self.run_game().stderr)

    def test_a_character_pasted_from_a_web_page_is_named(self):
        for line in ("x =\u00a01", "x = \u201ca\u201d"):
            self.write("main.lua", line)
            self.assertRegex(self.sinew(".", "--headless", code=1).stderr, "main.lua:1: .*not ASCII")

    def test_a_top_level_has_one_name_in_tracebacks(self):
        self.write("main.lua", "error('no')")
        for options in ((), ("--console",)):
            self.assertIn("main.lua:1: in the top level", self.sinew(".", "--headless", *options, code=None).stderr)

    def test_a_character_pasted_from_a_web_page_is_named(self):
        for text in "local\u00a0x = 1", "print(\u201cx\u201d)":
            self.write("my gamé/main.lua", text)
            self.assertIn("a non-breaking space or a curly quote", self.run_game().stderr)

    def test_a_module_in_the_wrong_case_gets_a_hint(self):
        self.write("my gamé/enemies/Orc.lua", "")
        for name, hint in (("enemies.orc", '"Orc.lua"'), ("Enemies.Orc", '"enemies"')):
            self.write("my gamé/main.lua", f"require('{name}')")
            self.assertIn(f"letter case matters (did you mean {hint}?)", self.run_game().stderr)

    def test_backslashes_folders_and_package_path(self):
        self.write("my gamé/a/b.lua", "return 1")
        self.write("my gamé/c/init.lua", "return 2")
        self.write("my gamé/lib/d.lua", "return 3")
        self.write("my gamé/main.lua", r"""
            package.path = package.path .. ";lib/?.lua"
            print((require("a\\b")), (require("c")), (require("d")), dofile("a/b.lua"), io.lines("lib/d.lua")())
        """)
        self.assertEqual(self.run_game(code=0).stdout, "1\t2\t3\t1\treturn 3\n")

    def test_files_that_require_each_other(self):
        self.write("my gamé/a.lua", "require('b')")
        self.write("my gamé/b.lua", "require('a')")
        self.write("my gamé/main.lua", "require('a')")
        self.assertIn("b.lua:1: a.lua is required again before it has finished loading", self.run_game().stderr)

    def test_runaway_recursion_gives_a_short_traceback(self):
        self.write("my gamé/main.lua", "local function f() return 1 + f() end f()")
        message = self.run_game().stderr
        self.assertIn("main.lua:1: stack overflow", message)
        self.assertLess(message.count("\n"), 40)


KEYED = """
    local physics = sinew.physics
    physics.configure{ gravity = { 0, 0, 0 } }
    local actors, digest = {}, 0
    for i = 1, 100 do
      local body = physics.body{ shape = physics.sphere(0.1), mass = 1, position = { i * 50, 0, 0 }, linear_damping = 1 }
      actors[({ "actor " .. i, {}, body, tostring({}), function() return i end })[i % 5 + 1]] = body
    end
    function sinew.update()
      local list = {}
      for _, body in pairs(actors) do list[#list + 1] = { body = body, rank = math.random(3) } end
      if sinew.tick() % 10 == 0 then table.sort(list, function(a, b) return a.rank < b.rank end) end
      for i, entry in ipairs(list) do entry.body:apply_force_xyz(math.sin(i * math.random()), entry.rank ^ 0.3, 0) end
      digest = digest * 31 + tonumber(sinew.hash():sub(1, 15), 16)
    end
    function sinew.draw() math.random() local _ = {} end
    function sinew.quitting() print(digest) end
"""


class DeterminismTest(LiveTest):
    def digest(self, ticks, *options, stdin=""):
        return self.sinew("run", ".", "--headless", *options, *(() if stdin else ("--ticks", ticks)), stdin=stdin).stdout

    def test_twenty_processes_agree_on_every_tick(self):
        self.write("main.lua", KEYED)
        ways = [("--threads", 2), ("--simd", "scalar"), ("--fps", 23), ("--fps", 144)] + [("--threads", 1)] * 14
        self.assertEqual(len({self.digest(300, *way) for way in ways}), 1)
        long_run = self.digest(3600, "--threads", 1)
        self.assertEqual(self.digest(3600, "--console", "--threads", 1, stdin=":step 3600\n"), long_run)
        self.assertNotEqual(self.digest(300, "--seed", 1), self.digest(300))


if __name__ == "__main__":
    main()
