"""From a new project to a game for players: sinew new, demo --copy, test and pack."""

import json
import os
import re
import shutil
from pathlib import Path

from scenes import FILE_GAME
from support import SINEW, SOURCE, Running, SinewTest, main

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


class NewProjects(SinewTest):
    def test_a_new_game_plays_and_passes_its_tests(self):
        self.sinew("new", "games/my game")
        self.assertEqual(self.sinew("games/my game", "--headless", "--ticks", 30, "--fps", 60).stderr, "")
        self.assertIn("2 passed, 0 failed", self.sinew("test", "games/my game").stdout)
        project = self.folder / "games/my game"
        [library] = json.loads((project / ".luarc.json").read_text())["workspace.library"]
        self.assertIn("function sinew.config", (project / library / "game.lua").read_text())

    def test_nothing_is_overwritten(self):
        mine = self.write("taken/main.lua", "mine")
        for command in (["new"], ["demo", "playground", "--copy"]):
            self.assertIn("not empty", self.sinew(*command, "taken", code=1).stderr)
            self.assertIn("not a folder", self.sinew(*command, mine, code=1).stderr)
        self.assertEqual([path.read_text() for path in mine.parent.iterdir()], ["mine"])

    def test_a_full_disk_leaves_no_half_made_project(self):
        result = self.run_command("sh", "-c", 'ulimit -f 1; "$0" new game', SINEW, code=1)
        self.assertIn("cannot write", result.stderr)
        self.sinew("new", "game")

    def test_every_demo_is_listed_and_a_copy_has_all_its_files(self):
        names = sorted(path.parent.name for path in SOURCE.glob("demos/*/main.lua"))
        listed = [line.split(maxsplit=1) for line in self.sinew("demo").stdout.splitlines()]
        self.assertEqual([name for name, _summary in listed], names)
        for name in names:
            self.sinew("demo", name, "--copy", name)
            for path in (SOURCE / "demos" / name).rglob("*.*"):
                self.assertEqual((self.folder / path.relative_to(SOURCE / "demos")).read_bytes(), path.read_bytes())


class TestRunner(SinewTest):
    def test_failures_say_where_and_what_and_are_counted(self):
        self.write("a_test.lua", """
            sinew.test("passes", function(t) t:equal({ 1, { x = 2 } }, { 1, { x = 2 } }) end)
            sinew.test("differs", function(t) t:equal({ 1, { x = 2 } }, { 1, { x = "2" } }) end)
            sinew.test("is far", function(t) t:near(1.5, 1, 0.1, "height") end)
            sinew.test("is skipped", function(t) t:skip("no model") error("ran on") end)
            sinew.test("runs after those", function(t) t:step() end)
        """)
        self.write("more/broken_test.lua", "local = 1")
        self.write("more/empty_test.lua", "")
        self.write("more/helper.lua", "error('not a test')")
        output = self.sinew("test", code=1).stdout
        for text in ('a_test.lua:2: at [2].x: expected "2", got 2', "a_test.lua:3: height: expected 1 within 0.1, got 1.5",
                     "no model", "broken_test.lua:1:", "has no tests", "2 passed, 4 failed, 1 skipped"):
            self.assertIn(text, output)
        self.assertIn("1 passed, 0 failed, 0 skipped", self.sinew("test", "a_test.lua", "--filter", "after").stdout)

    def test_finding_no_test_is_a_failure(self):
        self.assertIn("no file named *_test.lua", self.sinew("test", code=1).stderr)
        self.assertIn("cannot find", self.sinew("test", "missing", code=1).stderr)
        self.write("a_test.lua", 'sinew.test("one", function() end)')
        self.assertIn('no test has "two"', self.sinew("test", "--filter", "two", code=1).stderr)

    def test_each_test_starts_afresh_and_finds_its_game(self):
        self.write("game/tally.lua", "return { count = 0 }")
        self.write("game/main.lua", """
            local tally = require("tally")
            function sinew.load(args) tally.count = tally.count + #args end
            sinew.physics.body{ shape = sinew.physics.sphere(1) }
        """)
        self.write("tests/a_test.lua", """
            for i = 1, 2 do
              sinew.test("run " .. i, function(t)
                t:equal({ seen, sinew.tick(), sinew.storage.load("slot") }, { nil, 0, nil })
                t:load("../game", { "a", "b" })
                t:equal({ require("tally").count, #sinew.physics.bodies() }, { 2, 1 })
                seen = true
                sinew.storage.save("slot", {})
                t:step(3)
              end)
            end
        """)
        self.assertIn("2 passed", self.sinew("test").stdout)


class Packs(SinewTest):
    def setUp(self):
        super().setUp()
        self.write("quest/lib/greeting.lua", "return 'hello'")
        self.write("quest/assets/level.txt", "level one")
        self.write("quest/assets/rock.obj", TRIANGLE)
        self.write("quest/.git/config", "private notes")
        self.write("quest/main_test.lua", "-- private notes")
        self.write("quest/main.lua", """
            local physics = sinew.physics
            physics.body{ type = "static", shape = physics.mesh(sinew.model("assets/rock.obj")) }
            function sinew.load(args)
              local hit = physics.raycast({ 0.2, 0.2, 2 }, { 0, 0, -1 }, 5)
              print(require("lib.greeting"), io.open("assets/level.txt"):read("a"), hit.distance, args[1])
              sinew.storage.save("slot", {})
            end
        """)
        (self.folder / "temporary").mkdir()
        self.environment["TMPDIR"] = str(self.folder / "temporary")

    def test_a_pack_runs_with_its_source_gone(self):
        self.assertIn("libSDL2", self.sinew("pack", "quest", "-o", "quest/game").stdout)
        output = self.sinew("pack", "quest", "-o", "quest/game").stdout
        self.assertIn("Packed 4 files", output)
        self.assertNotIn("assimp", output)
        game = shutil.move(self.folder / "quest/game", self.folder / "renamed")
        shutil.rmtree(self.folder / "quest")
        self.assertEqual(self.run_command(game, "--headless", "--ticks", 2, "--", "x").stdout, "hello\tlevel one\t2.0\tx\n")
        self.assertTrue((self.folder / "data/sinew/quest/slot.save").exists())
        self.assertEqual(list((self.folder / "temporary").iterdir()), [])
        self.assertIn("unknown option", self.run_command(game, "--headless", "--console", code=2).stderr)
        for left_out in (b"private notes", TRIANGLE.encode()):
            self.assertNotIn(left_out, game.read_bytes())

    def test_a_converted_character_moves_as_its_source_does(self):
        shutil.copy(self.shared_model("quaternius_man.fbx"), self.folder / "quest/man.fbx")
        self.write("quest/main.lua", """
            local model = sinew.model("man.fbx", { scale = 0.5 })
            sinew.character{ model = model }:play(model.clips[1])
        """)
        self.sinew("quest", "--headless", "--ticks", 30, "--record", "run.rec")
        self.sinew("pack", "quest", "-o", "game")
        self.assertIn("matches", self.run_command("./game", "--headless", "--replay", "run.rec").stderr)

    def test_the_developers_keys_go_to_a_packed_game(self):
        self.use_display()
        self.write("quest/main.lua", """
            sinew.config{ width = 160, height = 90 }
            function sinew.update()
              if sinew.tick() == 1 then print("up") end
              if sinew.input.pressed("f11") then sinew.quit(11) end
            end
        """)
        self.sinew("pack", "quest", "-o", "game")
        game = Running(["./game"], self.folder, self.environment)
        self.addCleanup(game.kill)
        game.expect("up")
        self.xdotool("search", "--sync", "--onlyvisible", "--name", "quest", "windowfocus", "--sync", "key", "F11")
        self.assertEqual(game.finish(), 11)

    def test_a_damaged_pack_says_so(self):
        self.sinew("pack", "quest", "-o", "game")
        game = self.folder / "game"
        game.write_bytes(game.read_bytes().replace(b"level one", b"level two"))
        self.assertIn("damaged", self.run_command(game, "--headless", code=1).stderr)

    def test_a_pack_that_is_cut_short_says_so(self):
        self.sinew("pack", "quest", "-o", "game")
        game = self.folder / "game"
        for size in (game.stat().st_size - 1, game.stat().st_size - 100, os.path.getsize(SINEW)):
            os.truncate(game, size)
            self.assertIn("damaged", self.run_command(game, "--headless", code=1).stderr)

    def test_a_killed_game_leaves_nothing_behind(self):
        main = self.folder / "quest/main.lua"
        main.write_text(main.read_text() + 'assert(io.open("log.txt", "w")):write("kept open"):flush()')
        self.sinew("pack", "quest", "-o", "game")
        game = Running(["./game", "--headless"], self.folder, self.environment)
        self.addCleanup(game.kill)
        game.expect("level one")
        game.kill()
        self.assertEqual(list((self.folder / "temporary").iterdir()), [])

    def test_luas_own_functions_do_in_a_pack_what_they_do_in_a_folder(self):
        for name, content in FILE_GAME.items():
            self.write(f"files/{name}", content)
        self.sinew("pack", "files", "-o", "game")
        packed = self.run_command("./game", "--headless", "--ticks", 0).stdout
        self.assertEqual(packed, self.sinew("files", "--headless", "--ticks", 0).stdout)
        self.assertIn("the end", packed)
        self.assertEqual(list((self.folder / "temporary").iterdir()), [])

    def test_a_pack_finds_names_of_any_alphabet_in_any_case(self):
        self.write("quest/Épées/Щит Ạ.txt", "found")
        self.write("quest/main.lua", """
            print(io.open("éPÉES/щИТ ạ.TXT"):read("a"), io.open("épées/new", "w") ~= nil, (io.open("epees/щит ạ.txt")))
        """)
        self.sinew("pack", "quest", "-o", "game")
        self.assertEqual(self.run_command("./game", "--headless", "--ticks", 0).stdout, "found\ttrue\tnil\n")

    def test_a_pack_keeps_empty_folders(self):
        (self.folder / "quest/saves/old").mkdir(parents=True)
        self.write("quest/logs/.gitkeep", "")
        self.write("quest/main.lua", """
            for _, folder in ipairs{ "saves", "saves/old", "logs", "none" } do print(io.open(folder .. "/a", "w") ~= nil) end
        """)
        self.sinew("pack", "quest", "-o", "game")
        self.assertEqual(self.run_command("./game", "--headless", "--ticks", 0).stdout.split(), ["true"] * 3 + ["false"])

    def test_packing_says_what_a_model_loses(self):
        self.write("quest/assets/paint.mtl", "newmtl red\nmap_Kd Rust.png\n")
        self.write("quest/assets/rust.png", "")
        self.write("quest/assets/a.obj", "mtllib Paint.mtl\nusemtl red\n" + TRIANGLE)
        self.write("quest/assets/b.obj", "mtllib paint.mtl\nusemtl red\n" + TRIANGLE)
        warnings = self.sinew("pack", "quest", "-o", "game").stderr
        self.assertRegex(warnings, "assets/a.obj: .*Paint.mtl.*letter case matters")
        self.assertRegex(warnings, "assets/b.obj: .*Rust.png.*letter case matters")

    def test_a_pack_carries_its_licences(self):
        self.sinew("pack", "quest", "-o", "game")
        self.assertIn((SOURCE / "LICENSE").read_text(), self.run_command("./game", "--licences").stdout)

    def test_a_runtime_for_another_processor_is_used_only_when_asked_for(self):
        other = bytearray(Path(SINEW).read_bytes())
        other[18], name = (183, "ARM64") if other[18] == 62 else (62, "x86-64")  # the ELF header's e_machine
        self.write("runtimes/linux/sinew", bytes(other))
        self.environment["SINEW_RUNTIMES"] = str(self.folder / "runtimes")
        self.assertIn(f"on {name}", self.sinew("pack", "quest", "--target", "linux", "-o", "game").stdout)
        self.sinew("pack", "quest", "-o", "game")
        self.assertIn("level one", self.run_command("./game", "--headless", "--ticks", 0).stdout)

    def test_a_runtime_that_is_missing_or_of_another_version_says_how_to_get_it(self):
        self.environment["SINEW_RUNTIMES"] = str(self.folder / "runtimes")
        for target in ("linux", "windows", "web"):
            self.assertIn(f"./dev runtimes {target}", self.sinew("pack", "quest", "--target", target, "-o", "game", code=1).stderr)
        with open(SINEW, "rb") as program:
            self.write("runtimes/linux/sinew", program.read().replace(b"Sinew runtime ", b"Sinew runtime-"))
        self.assertIn("not a runtime of this version", self.sinew("pack", "quest", "-o", "game", code=1).stderr)
        self.assertFalse((self.folder / "game").exists())

    def test_a_web_runtime_is_taken_only_if_it_is_from_the_same_source(self):
        self.environment["SINEW_RUNTIMES"] = str(self.folder / "runtimes")
        stamp = re.search(rb"Sinew runtime \S+ [0-9a-f]{32}", Path(SINEW).read_bytes())[0]
        for name in "index.html", "page.js", "sinew.js", "licences.txt":
            self.write(f"runtimes/web/{name}", "@BYTES@")
        self.write("runtimes/web/sinew.wasm", stamp[:-32] + b"0" * 32)
        self.assertIn("not a runtime of this version", self.sinew("pack", "quest", "--target", "web", "-o", "site", code=1).stderr)
        self.write("runtimes/web/sinew.wasm", stamp)
        self.sinew("pack", "quest", "--target", "web", "-o", "site")

    def test_a_pack_that_fails_leaves_the_earlier_one(self):
        self.sinew("pack", "quest", "-o", "game")
        earlier = (self.folder / "game").read_bytes()
        self.run_command("sh", "-c", 'ulimit -f 99; "$0" pack quest -o game', SINEW, code=1)
        self.assertIn("not a packed game", self.sinew("pack", "quest", "-o", "quest/main.lua", code=1).stderr)
        self.write("quest/lib/greeting.lua", "return return")
        self.assertIn("lib/greeting.lua:1:", self.sinew("pack", "quest", "-o", "game", code=1).stderr)
        self.assertEqual((self.folder / "game").read_bytes(), earlier)
        self.assertEqual(list(self.folder.glob("game*")), [self.folder / "game"])


if __name__ == "__main__":
    main()
