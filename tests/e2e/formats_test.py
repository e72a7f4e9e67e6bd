"""Files that earlier releases wrote still open, and those of later ones are refused by their version.

The files in formats/ never change: a new version of a format adds one. The recording's hashes are zero, for "not
known", so that it holds the format and not the physics. The pack is what follows the executable.
"""

from pathlib import Path

from support import SINEW, SinewTest, main

FORMATS = Path(__file__).parent / "formats"

CHECK_SAVE = """
    local saved = assert(sinew.storage.load("slot"))
    assert(saved.yes == true and saved.no == false and saved.whole == -300 and math.type(saved.whole) == "integer")
    assert(saved.half == 0.5 and saved.text == "é\\0!" and saved.list[2][1.5] == "deep")
    assert(saved.place == sinew.vec3(1, 2, 3) and saved.turn == sinew.quat(0, 1, 0, 0))
"""

PRINT_INPUT = """
    local input = sinew.input
    input.bind{ move = { "wasd" } }
    function sinew.load(args) print(args[1], args[2]) end
    function sinew.update() print(input.down("space"), input.down("pad:a"), input.vector("move")) end
"""


def with_version(content, offset, version):
    return content[:offset] + version.to_bytes(4, "little") + content[offset + 4:]


class Formats(SinewTest):
    def load_save(self, content, code):
        self.write("quest/main.lua", CHECK_SAVE)
        self.write("data/sinew/quest/slot.save", content)
        return self.sinew("quest", "--headless", "--ticks", 0, code=code)

    def replay(self, content, code):
        self.write("quest/main.lua", CHECK_SAVE + PRINT_INPUT)
        return self.sinew("quest", "--headless", "--replay", self.write("run.rec", content), code=code)

    def run_pack(self, content, code):
        game = self.write("game", Path(SINEW).read_bytes() + content)
        game.chmod(0o755)
        return self.run_command(game, "--headless", "--ticks", 0, code=code)

    def test_a_saved_game_of_version_1_has_every_type(self):
        content = (FORMATS / "version_1.save").read_bytes()
        self.assertEqual(self.load_save(content, 0).stderr, "")
        self.assertIn("of version 99", self.load_save(with_version(content, 8, 99), 1).stderr)

    def test_a_recording_of_version_1_has_its_arguments_saved_game_input_and_rewind(self):
        content = (FORMATS / "version_1.rec").read_bytes()
        self.assertEqual([line.split("\t") for line in self.replay(content, 0).stdout.splitlines()], [
            ["level", "2"], ["false", "false", "0.0", "0.0"], ["true", "false", "0.0", "0.0"],
            ["false", "true", "0.5", "-0.25"]])
        self.assertIn("of version 99", self.replay(with_version(content, 8, 99), 1).stderr)

    def test_a_pack_of_version_1_has_its_files(self):
        content = (FORMATS / "version_1.pack").read_bytes()
        self.assertEqual(self.run_pack(content, 0).stdout, "hello\tlevel one\n")
        self.assertIn("of version 99", self.run_pack(with_version(content, len(content) - 12, 99), 1).stderr)

    def test_a_pack_of_version_2_has_its_empty_folder(self):
        self.assertEqual(self.run_pack((FORMATS / "version_2.pack").read_bytes(), 0).stdout, "written\n")


if __name__ == "__main__":
    main()
