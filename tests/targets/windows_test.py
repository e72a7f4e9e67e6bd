"""sinew.exe and its packs, under Wine."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from other_build import Runtime
from support import PATIENCE, SOURCE, Running, SinewTest, main

WINE, SERVER = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver64"
PREFIX = Path(os.environ["WINEPREFIX"])


def setUpModule():
    if not (PREFIX / "system.reg").exists():
        environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        subprocess.run([WINE, "wineboot", "--init"], env=environment, capture_output=True, check=True)
        subprocess.run([SERVER, "--wait"], check=True)


class Windows(Runtime, SinewTest):
    TARGET = "windows"
    RUNNER = [WINE]
    LICENCES = [*Runtime.LICENCES, "Assimp", "Draco", "meshoptimizer", "libwebp", "zlib", "MinGW-w64"]

    def setUp(self):
        super().setUp()
        [self.user] = (path.parent for path in PREFIX.glob("drive_c/users/*/AppData"))
        for folder in ("Roaming", "Local"):
            shutil.rmtree(self.user / "AppData" / folder / "sinew", ignore_errors=True)
        self.start_wine()

    def start_wine(self):
        """Left to the first command, Wine's services would inherit its pipes, and hold them open after it."""
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run([SERVER, "--persistent=20"], **quiet)
        subprocess.run([WINE, "hostname"], env=self.environment, timeout=PATIENCE, check=True, **quiet)

    def use_display(self):
        """Wine keeps the display that it started with."""
        subprocess.run([SERVER, "--kill"])
        subprocess.run([SERVER, "--wait"])
        super().use_display()
        self.addCleanup(subprocess.run, [SERVER, "--kill"])
        self.start_wine()

    def saves(self):
        return self.user / "AppData/Roaming/sinew"

    def test_the_tests_of_the_engine_pass(self):
        folders = [SOURCE / "tests/lua" / name for name in ("animation", "model", "presentation", "library")]
        self.assertIn(" 0 failed", self.sinew("test", *folders, timeout=900).stdout)

    def test_paths_may_have_drive_letters_and_backslashes(self):
        self.write("games/quest/lib/word.lua", "return 'found'")
        self.write("games/quest/main.lua", """
            function sinew.load(args) print(require("lib.word"), dofile(args[1]), dofile("..\\\\quest\\\\lib\\\\word.lua")) end
        """)
        quest = "z:" + str(self.folder / "games/quest").replace("/", "\\")
        for game in (quest, quest.upper() + "\\", "games\\quest\\main.lua"):
            self.assertEqual(self.sinew(game, "--headless", "--ticks", 0, "--", quest + "\\lib\\word.lua").stdout, "found\tfound\tfound\n")
        self.sinew("new", quest + "\\..\\new\\deep")
        self.assertTrue((self.folder / "games/new/deep/main.lua").exists())

    def test_a_model_may_not_name_a_file_on_another_drive(self):
        for uri in ("C:/windows/win.ini", "c:windows/win.ini", "../outside.bin"):
            self.write("quest/a.gltf", """{ "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }],
                "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
                "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
                "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "%s", "byteLength": 36 }] }""" % uri)
            self.assertIn("outside", self.sinew("info", "quest/a.gltf", code=1).stderr)

    def test_a_killed_game_leaves_none_of_what_it_wrote_to_its_own_folder(self):
        def temporary():
            return set(self.user.glob("**/Temp/*"))

        before = temporary()
        game = Running([*self.pack("log = io.open('log.txt', 'w') print('up') io.stdout:flush()"), "--headless"], self.folder, self.environment)
        self.addCleanup(game.kill)
        game.expect("up")
        self.assertNotEqual(temporary(), before)
        game.kill()
        subprocess.run([SERVER, "--kill"])
        subprocess.run([SERVER, "--wait"])
        self.assertEqual(temporary() - before, set())

    def test_a_pack_opens_no_console_and_needs_only_windows(self):
        headers = self.run_command("x86_64-w64-mingw32-objdump", "-p", self.pack("")[-1]).stdout
        self.assertIn("(Windows GUI)", headers)
        own = {path.name for path in PREFIX.glob("drive_c/windows/system32/*.dll")} - {"zlib1.dll"}
        needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
        self.assertIn("kernel32.dll", needed)
        self.assertEqual(needed - own, set())


if __name__ == "__main__":
    main()
