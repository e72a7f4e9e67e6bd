"""What a build for another target has to do beside the usual one, which is SINEW_NATIVE."""

import os
import shutil
from pathlib import Path

from any_target import AnyTarget
from compressed_models_test import flag
from debug_client import Editor
from pictures import Picture, encode_png
from scenes import BUSY_ALOUD, FILE_GAME, PICTURED
from sounds import media_game
from support import SINEW, SOURCE, Running

NATIVE = os.environ["SINEW_NATIVE"]
MODELS = Path("/usr/share/assimp/models")

PLAYED = """
    sinew.config{ width = 160, height = 90, title = "under test", identity = "quête" }
    local ball = sinew.physics.body{ shape = sinew.physics.sphere(1), gravity_scale = 0 }
    local saved, typed = sinew.storage.load("slot"), ""
    print("before", saved and saved.typed)
    function sinew.update()
      if sinew.tick() == 1 then print("up") end
      typed = typed .. sinew.input.text()
      if sinew.input.pressed("w") then ball:apply_impulse{ 0, 0, -900 } end
      if sinew.input.pressed("f11") then
        sinew.storage.save("slot", { typed = typed })
        sinew.quit(ball.velocity.z < 0 and 11 or 12)
      end
    end
"""


class OtherBuild(AnyTarget):
    # What goes before a packed game's path, to run it here.
    RUNNER = []
    HAS_DECODERS = True

    def native(self, *arguments, **options):
        return self.run_command(NATIVE, *arguments, **options)

    def write_all(self, folder, files):
        for name, content in files.items():
            self.write(f"{folder}/{name}", content)

    def test_a_recording_made_on_either_replays_on_the_other(self):
        self.write("main.lua", BUSY_ALOUD)
        for records, replays, options in ((NATIVE, SINEW, []), (NATIVE, SINEW, ["--simd", "scalar"]), (SINEW, NATIVE, [])):
            made = self.run_command(records, ".", "--headless", "--ticks", 240, "--seed", 7, "--record", "run.rec")
            replayed = self.run_command(replays, ".", "--headless", "--replay", "run.rec", "--threads", 2, *options)
            self.assertIn("all its 240 ticks", replayed.stderr)
            self.assertEqual(replayed.stdout, made.stdout)

    def test_lua_writes_and_reads_numbers_and_objects_alike(self):
        self.write("main.lua", """
            print({}, coroutine.create(print), function() end, ("%p|%-20p|"):format({}, {}), 2 ^ 0.5, 7.5 % -2, 1e300 // 3)
            for _ = 1, 200 do
              local x = (math.random() - 0.5) * 10 ^ math.random(-30, 30)
              print(x, ("%.17g %.3f %e %q"):format(x, x, x, x), tonumber(("%.20e"):format(x)) == x, math.fmod(x, 0.3))
            end
            print(("%.0f %.0f %.1f"):format(0.5, 2.5, 0.25), math.huge, math.mininteger, ("%x"):format(-1))
        """)
        run = [".", "--headless", "--ticks", 0]
        self.assertEqual(self.sinew(*run).stdout, self.native(*run).stdout)

    def test_the_tests_of_scripting_pass(self):
        self.assertIn(" 0 failed", self.sinew("test", SOURCE / "tests/lua/scripting", SOURCE / "tests/lua/game", timeout=900).stdout)

    def test_models_that_assimp_reads_give_the_same_hash(self):
        names = {"FBX/huesitos.fbx": "rig é.fbx", "BVH/01_01.bvh": "walk.bvh", "OBJ/cube_usemtl.obj": "cube.obj"}
        for source, name in names.items():
            shutil.copy(MODELS / source, self.folder / name)
        shutil.copy(MODELS / "OBJ/cube_usemtl.mtl", self.folder)
        self.write("main.lua", """
            for i, name in ipairs{ "rig é.fbx", "walk.bvh" } do
              local model = sinew.model(name, { scale = 0.05 })
              sinew.character{ model = model, position = { 3 * i, 0, 0 } }:play(model.clips[1])
            end
            sinew.physics.body{ type = "static", shape = sinew.physics.mesh(sinew.model("cube.obj")) }
        """)
        self.native(".", "--headless", "--ticks", 30, "--record", "run.rec")
        self.assertIn("all its 30 ticks", self.sinew(".", "--headless", "--replay", "run.rec").stderr)
        self.write("cut.fbx", (MODELS / "FBX/huesitos.fbx").read_bytes()[:5000])
        self.assertIn("Assimp", self.sinew("info", "cut.fbx", code=1).stderr)

    def test_draco_meshopt_and_webp_are_read_alike_or_else_converted_by_pack(self):
        self.write("colours.png", encode_png([[(255, 0, 0, 255)] * 5] * 3))
        self.write("plain.gltf", flag(morphs=False).text())
        self.write("small/main.lua", """
            for _, name in ipairs{ "draco.glb", "meshopt.glb" } do
              sinew.physics.body{ shape = sinew.physics.sphere(0.1), position = { 0.3, 1.2, 0.02 } }
              sinew.physics.body{ type = "static", shape = sinew.physics.mesh(sinew.model(name)) }
            end
            function sinew.quitting() print(sinew.hash(), sinew.gfx.image_size("colours.webp")) end
        """)
        self.run_command("gltfpack", "-i", "plain.gltf", "-o", "small/meshopt.glb", "-cc")
        self.run_command("draco_transcoder", "-i", "plain.gltf", "-o", "small/draco.glb")
        self.run_command("cwebp", "colours.png", "-o", "small/colours.webp")
        run = ["--headless", "--ticks", 30]
        wanted = self.native("small", *run).stdout
        self.assertIn("\t5\t3", wanted)
        if self.HAS_DECODERS:
            self.assertEqual(self.sinew("small", *run).stdout, wanted)
            self.sinew("pack", "small", "-o", "game.exe")
        else:
            self.native("pack", "small", "--target", self.TARGET, "-o", "game.exe")
        self.assertEqual(self.run_command(*self.RUNNER, "./game.exe", *run).stdout, wanted)

    def test_sounds_and_kerning_measure_the_same_in_its_own_pack_too(self):
        self.write_all("media", media_game())
        run = ["--headless", "--ticks", 0]
        wanted = self.native("media", *run).stdout
        self.assertEqual(self.sinew("media", *run).stdout, wanted)
        self.assertEqual(self.sinew("pack", "media", "-o", "game.exe").stderr, "")
        self.assertEqual(self.run_command(*self.RUNNER, "./game.exe", *run).stdout, wanted)

    def test_a_new_game_in_a_folder_of_any_name_passes_its_tests(self):
        self.sinew("new", "jeux é/日本 game")
        self.assertTrue((self.folder / "jeux é/日本 game/main.lua").exists())
        self.assertIn("2 passed, 0 failed", self.sinew("test", "jeux é").stdout)

    def test_the_debugger_stops_steps_and_passes_on_what_is_printed(self):
        self.write("game/main.lua", "total = 0\nfunction sinew.update()\ntotal = total + 5\nprint('é', total)\nend")
        editor = Editor(self)
        editor.request("initialize", adapterID="sinew")
        editor.request("launch", game=str(self.folder / "game"), headless=True)
        editor.event("initialized")
        self.assertTrue(editor.set_breakpoints(3)[0]["verified"])
        editor.request("configurationDone")
        self.assertEqual([editor.stopped(), editor.go("next"), editor.go("continue"), editor.go("continue")], [3, 4, 3, 3])
        self.assertEqual(editor.value("total"), "10")
        editor.wait_for_output("stdout", "10")
        self.assertEqual(editor.output["stdout"], "é\t5\né\t10\n")

    def test_its_own_pack_reads_files_in_place_and_knows_when_it_is_cut_short(self):
        self.write_all("files", FILE_GAME)
        self.sinew("pack", "files", "-o", "gâme.exe")
        run = ["--headless", "--ticks", 0]
        self.assertEqual(self.run_command(*self.RUNNER, "./gâme.exe", *run).stdout, self.native("files", *run).stdout)
        os.truncate(self.folder / "gâme.exe", os.path.getsize(self.folder / "gâme.exe") - 30)
        self.assertIn("damaged", self.run_command(*self.RUNNER, "./gâme.exe", *run, code=1).stderr)


class Runtime(OtherBuild):
    """One that `sinew pack --target TARGET` uses."""

    TARGET = None
    LICENCES = ["Sinew", "Lua", "SDL", "FreeType", "HarfBuzz", "Ogg", "Vorbis", "cJSON", "stb", "cglm", "xxHash", "DejaVu fonts"]

    def pack(self, script):
        self.write("quest/main.lua", script)
        self.native("pack", "quest", "--target", self.TARGET, "-o", "game.exe")
        return [*self.RUNNER, "./game.exe"]

    def test_a_packed_game_takes_real_keys_saves_and_records(self):
        self.use_display()
        command = self.pack(PLAYED)
        game = Running([*command, "--record", "run.rec"], self.folder, self.environment)
        self.addCleanup(game.kill)
        game.expect("up")
        window = self.xdotool("search", "--sync", "--onlyvisible", "--name", "under test")
        self.xdotool("windowfocus", "--sync", window, "mousemove", "--window", window, 20, 20, "click", 1)
        self.xdotool("key", "--delay", 50, "w", "A", "F11")
        self.assertEqual(game.finish(), 11)
        self.assertTrue((self.saves() / "quête/slot.save").exists())
        self.assertEqual(self.run_command(*command, "--headless", "--ticks", 0).stdout, "before\twA\n")
        self.assertIn("matches", self.native("quest", "--headless", "--replay", "run.rec", code=11).stderr)

    def test_a_packed_game_draws_the_same_picture(self):
        self.use_display()
        run = ["--headless", "--ticks", 2, "--screenshot"]
        self.run_command(*self.pack(PICTURED), *run, "packed.png")
        self.native("quest", *run, "native.png")
        packed, native = (Picture(self.folder / name) for name in ("packed.png", "native.png"))
        points = [(x, y) for x in range(160) for y in range(90)]
        self.assertGreater(len({native[point] for point in points}), 100)
        self.assertEqual([point for point in points if max(abs(a - b) for a, b in zip(packed[point], native[point])) > 2], [])

    def test_a_packed_game_plays_an_ogg_file(self):
        self.use_display()
        self.environment.update(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE="heard.raw")
        self.write("quest/tone.ogg", (SOURCE / "tests/fuzz/corpus/sound/tone.ogg").read_bytes())
        command = self.pack("sinew.config{ width = 64, height = 64 } sinew.audio.play('tone.ogg', { loop = true })")
        self.run_command(*command, "--ticks", 60)
        self.assertTrue(any((self.folder / "heard.raw").read_bytes()))

    def test_a_packed_game_has_the_licences_of_its_parts(self):
        text = self.run_command(*self.pack(""), "--licences").stdout
        self.assertEqual([name for name in self.LICENCES if f"==== {name} ====" not in text], [])
