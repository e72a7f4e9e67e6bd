"""Model files as people save them, the files that they may name, the cache, and saving one during play."""

import support
from gltf import TRIANGLE, Gltf
from model_support import ModelTest

OBJ = "mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1.5 0 0\nv 0 1.5 0\nf 1 2 3\n"
MTL = "newmtl red\nKd 1 0 0\n"
BVH = """HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT tail
  {
    OFFSET 0 1.5 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
2.5 0 0 90 0 0 0 0 0
"""
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::shape", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,150,0,0,0,150,0
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::shape", "Mesh" {
    Properties70: {
      P: "serial", "ULongLong", "", "U", 77
    }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
}
"""

SPELLINGS = {
    "plain": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "blank lines": lambda text: "\n" + text.replace("\n", " \n\n"),
    "no last newline": str.rstrip,
}


def triangle(height=1, slide=2):
    gltf = Gltf()
    gltf.add("nodes", name="shape", mesh=gltf.mesh([(0, 0, 0), (1, 0, 0), (0, height, 0)]))
    gltf.animation("slide", (0, "translation", "LINEAR", [0, 1], [(0, 0, 0), (0, 0, slide)]))
    return gltf


class Spellings(ModelTest):
    def test_every_spelling_of_a_text_gives_the_same_model(self):
        for spelling, spell in SPELLINGS.items():
            with self.subTest(spelling):
                self.write("paint.mtl", spell(MTL).encode())
                self.write("a.obj", spell(OBJ).encode())
                self.write("a.bvh", spell(BVH).encode())
                self.write("a.gltf", spell(triangle().text(indent=1).decode()).encode())
                self.lua("""
                    local obj, bvh, gltf = sinew.model("a.obj"), sinew.model("a.bvh"), sinew.model("a.gltf")
                    assert(obj.size == sinew.vec3(1.5, 1.5, 0) and #obj.warnings == 0, obj.warnings[1])
                    assert(bvh:duration("#0") == 0.5 and bvh:sample("#0", 0.5).tail.position:distance{ 1, 0, 0 } < 1e-5)
                    assert(gltf.size == sinew.vec3(1, 1, 0))
                """)

    def test_an_obj_may_have_short_numbers_comments_and_non_breaking_spaces(self):
        self.write("a.obj", "# from C:\\\nv -.5 0 0 # first\nv\u00a0+.5 0\u00a00 1 0 0 1\nv 0 \\\n1 0\nv 9 9 9\nf 1 2 3 # last\n")
        self.assert_points_near(self.corners("a.obj"), [(-0.5, 0, 0), (0.5, 0, 0), (0, 1, 0)], 0)

    def test_a_bvh_is_read_as_its_many_writers_spell_it(self):
        for old, new, name in [
            (" ", "\u00a0", "tail"), (".5", ",5", "tail"), ("hips\n{", "hips{", "tail"), (": ", ":", "tail"),
            ("End Site", "end site", "tail"), ("rotation", "ROTATION", "tail"), ("Frames: 2", "Frames: 1", "tail"),
            ("Frames: 2", "Frames: 2000000000", "tail"), ("tail", "Bip01 L Tail", "Bip01_L_Tail"),
            ("tail", "rig:queué", "rig:queué"), ("tail", "hips", "hips#1"),
        ]:
            with self.subTest(new):
                self.write("a.bvh", BVH.replace(old, new))
                warnings = self.lua(f"""
                    assert(sinew.model("a.bvh"):sample("#0", 0.5)["{name}"].position:distance{{ 1, 0, 0 }} < 1e-5)
                """).stderr
                self.assertEqual("frames, but has 2" in warnings, "Frames" in new)

    def test_an_fbx_in_text_gives_metres_and_its_custom_properties(self):
        self.write("a.fbx", SPELLINGS["byte-order mark"](SPELLINGS["CRLF"](FBX)).encode())
        self.lua("""
            local model = sinew.model("a.fbx")
            assert(model.size:distance{ 1.5, 1.5, 0 } < 1e-6 and model:nodes()[1].properties.serial == 77)
        """)

    def test_info_counts_only_the_materials_in_use(self):
        self.assertIn("materials: 1,", self.sinew("info", self.write("a.glb", triangle().binary())).stdout)

    def test_what_assimp_would_misread_is_refused_with_its_place(self):
        for name, text, words in [
            ("a.obj", "<html>404: this page is not found</html>", "it has no vertices"),
            ("a.obj", OBJ.replace("v 1.5 0 0", "\nv 1.5 0"), "line 5: a vertex needs three numbers"),
            ("a.bvh", BVH.replace("2.5", "2.5 0"), "19 values are not whole frames of 9 channels"),
            ("a.bvh", BVH[:BVH.index("0 0 0 0 0")], "no frames"),
            ("a.bvh", BVH.replace("Time: 0.5", "Time: 0"), "its frame time is 0"),
            ("a.bvh", BVH.replace("\n", "\r\n\r\n").replace("2.5", "two"), 'line 39: "two" is not a number'),
            ("a.bvh", BVH.replace("\n", "\r\n\r\n").replace("End Site", "Tip"), "line 19"),
        ]:
            with self.subTest(words):
                self.write(name, text.encode())
                self.assert_refused(name, words)

    def test_utf16_is_named(self):
        for name, text in ("a.obj", OBJ), ("a.bvh", BVH), ("a.gltf", triangle().text().decode()):
            for encoding in "utf-16", "utf-16-le", "utf-16-be":
                self.write(name, text.encode(encoding))
                self.assert_refused(name, "UTF-16")

    def test_paths_with_capitals_spaces_accents_and_backslashes(self):
        gltf = triangle()
        self.write("Mes Modèles/données 1/a b.bin", gltf.data)
        for uri in "donn%C3%A9es%201/a%20b.bin", "données 1/a b.bin", "données 1\\a b.bin", "./données 1/a b.bin":
            self.write("Mes Modèles/HÉROS.GLTF", gltf.text(uri))
            self.assert_points_near(self.corners("Mes Modèles\\HÉROS.GLTF"), TRIANGLE, 0)
        self.write("Mes Modèles/É A.OBJ", OBJ)
        self.assertEqual(len(self.corners("Mes Modèles/É A.OBJ")), 3)

    def test_a_path_in_the_wrong_case_gets_a_hint(self):
        gltf = triangle()
        self.write("Models/Hero.glb", gltf.binary())
        self.assert_refused("Models/hero.glb", "Hero.glb")
        self.assert_refused("models/Hero.glb", "Models")
        self.write("Data.bin", gltf.data)
        self.write("a.gltf", gltf.text("data.bin"))
        self.assert_refused("a.gltf", "Data.bin")

    def test_a_locale_with_a_decimal_comma(self):
        self.environment.update(LOCPATH=str(self.folder), LC_ALL="de_DE")
        if self.run_command("sh", "-c", "localedef -i de_DE -f ISO-8859-1 ./de_DE", code=None).returncode != 0:
            self.skipTest("needs localedef and the package locales")
        gltf = triangle()
        gltf.json["nodes"][0].update(scale=[1.5] * 3, extras={"speed": 0.25})
        self.write("a.gltf", gltf.text())
        self.write("a.obj", OBJ)
        self.write("a.bvh", BVH)
        self.lua("""
            os.setlocale("")
            assert(tostring(1.5) == "1.5" and tonumber("2.5") == 5 / 2 and ("%.1f"):format(0.5) == "0.5")
            assert(sinew.model("a.gltf").size.x == 1.5 and sinew.model("a.gltf"):nodes()[1].properties.speed == 0.25)
            assert(sinew.model("a.obj").size.x == 1.5 and sinew.model("a.bvh"):duration("#0") == 0.5)
        """)


class Motion(ModelTest):
    def test_channels_come_in_any_order_and_on_any_joint(self):
        for order in "xyz", "xzy", "yxz", "yzx", "zxy", "zyx":
            turns = " ".join(axis.upper() + "rotation" for axis in order)
            text = BVH.replace("CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition")
            text = text.replace("Zrotation Xrotation Yrotation", turns)
            self.write(order + ".bvh", text[:text.index("0 0 0 0 0")] + "1 2 3 20 35 50 0.5 1 0 -40 10 70\n" * 2)
        self.lua("""
            local quat, rad = sinew.quat, math.rad
            for _, order in ipairs{ "xyz", "xzy", "yxz", "yzx", "zxy", "zyx" } do
              local tail = sinew.model(order .. ".bvh"):sample("#0", 0.2).tail
              local hips = quat.euler(rad(20), rad(35), rad(50), order)
              assert(tail.position:distance(sinew.vec3(1, 2, 3) + hips * sinew.vec3(0.5, 1, 0)) < 1e-4, order)
              assert(tail.rotation:angle_to(hips * quat.euler(rad(-40), rad(10), rad(70), order)) < 1e-3, order)
            end
        """)


class NamedFiles(ModelTest):
    def load_naming(self, uri, code):
        self.write("game/models/a.gltf", triangle().text(uri))
        return self.lua('sinew.model("models/a.gltf")', game="game", code=code).stderr

    def test_a_model_may_name_files_anywhere_in_its_game(self):
        self.write("game/common/a.bin", triangle().data)
        self.assertEqual(self.load_naming("../common/a.bin", 0), "")

    def test_a_model_may_not_name_files_outside(self):
        outside = self.write("game-other/a.bin", triangle().data)
        (self.folder / "game/models").mkdir(parents=True)
        (self.folder / "game/models/link.bin").symlink_to(outside)
        for uri in ("../../game-other/a.bin", "..%2F..%2Fgame-other%2Fa.bin", "..\\..\\game-other\\a.bin",
                    str(outside), "link.bin"):
            with self.subTest(uri):
                self.assertIn("outside the model's folder and the game's", self.load_naming(uri, 1))
        self.assertIn("it is an address", self.load_naming(outside.as_uri(), 1))

    def test_assimp_is_confined_too(self):
        self.write("paint.mtl", MTL)
        self.write("game/a.obj", OBJ.replace("paint.mtl", "../paint.mtl"))
        self.assertIn("outside the model's folder", self.lua('sinew.model("a.obj")', game="game").stderr)


class Conversion(ModelTest):
    def test_an_fbx_that_claims_a_huge_array_does_not_get_it(self):
        self.write("a.fbx", FBX.replace("*9", "*900000000"))
        result = self.sinew("info", "a.fbx", code=None)
        self.assertIn(result.returncode, (0, 1))  # a sanitizer ends the child at the allocation
        self.assertRegex(result.stdout + result.stderr, "Assimp (found no mesh|stopped|crashed)")


class Cache(ModelTest):
    def setUp(self):
        super().setUp()
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")

    def test_an_entry_is_reused_until_its_files_change_or_it_is_damaged(self):
        self.write("a.obj", OBJ)
        first = self.sinew("info", "a.obj").stdout
        self.assertIn('"paint.mtl" are left out', first)
        entry, = (self.folder / "cache/sinew/models").iterdir()
        written, content = entry.stat().st_ino, entry.read_bytes()
        self.assertEqual(self.sinew("info", "a.obj").stdout, first)
        self.assertEqual(entry.stat().st_ino, written)

        for damaged in content[:len(content) // 2], content[:-9] + b"\x55" * 9, b"":
            entry.write_bytes(damaged)
            self.assertEqual(self.sinew("info", "a.obj").stdout, first)
            self.assertEqual(entry.read_bytes(), content)

        self.write("paint.mtl", MTL)
        self.assertNotIn("left out", self.sinew("info", "a.obj").stdout)
        self.write("a.obj", OBJ.replace("1.5", "2.5"))
        self.assertIn("2.5 m wide", self.sinew("info", "a.obj").stdout)

    def test_a_cache_that_cannot_be_written_is_done_without(self):
        self.write("cache", "a file in the way")
        self.write("a.bvh", BVH)
        self.assertIn("joints: 2", self.sinew("info", "a.bvh").stdout)


class Saving(ModelTest):
    def test_a_saved_model_changes_in_place_and_a_broken_one_changes_nothing(self):
        self.write("a.glb", triangle().binary())
        self.write("b.glb", triangle(slide=2).binary())
        self.write("main.lua", """
            function sinew.load()
              model = sinew.model("a.glb", { clips = { { "b.glb", as = { slide = "other" } } } })
              part = model:part("shape")
              actor = sinew.character{ model = model, controller = false }
              actor:play("other", { loop = false })
              crate = sinew.physics.body{ shape = sinew.physics.sphere(1), model = part }
              sinew.physics.body{ type = "static", shape = sinew.physics.mesh(model), position = { 50, 0, 0 } }
            end
            function reaches(y) return sinew.physics.raycast({ 50.1, y, 1 }, { 0, 0, -1 }, 2) ~= nil end
            function sinew.reloaded(path) saved = path end
        """)
        game = self.start("run", ".", "--headless", "--console")
        game.send(":step 10")
        self.assertEqual(game.evaluate("model.size.y, part.size.y, reaches(0.5), reaches(2)"), "1.0\t1.0\ttrue\tfalse")

        self.write("a.glb", triangle(height=3).binary())
        game.send(":reload")
        self.assertEqual(game.evaluate("model.size.y, crate.model.size.y, actor.model == model, saved, reaches(2)"),
                         "3.0\t3.0\ttrue\ta.glb\ttrue")
        self.write("b.glb", triangle(slide=5).binary())
        game.send(":reload")
        self.assertEqual(game.evaluate('model:sample("other", 1).shape.position.z, saved'), "5.0\tb.glb")

        self.write("a.glb", triangle(height=4).binary()[:100])
        game.send(":reload")
        game.expect("cut short")
        game.send(":step 5")
        game.send(":rewind 12")
        self.assertEqual(game.evaluate("model.size.y, reaches(2)"), "3.0\ttrue")
        game.send(":step 5")
        self.assertEqual(game.finish(), 0)


if __name__ == "__main__":
    support.main()
