"""Files as optimisers write them, made here by gltfpack and the encoders of Draco and libwebp."""

import json
import math
import shutil
import struct

import support
from gltf import TRIANGLE, UNSIGNED_BYTE, UNSIGNED_SHORT, Gltf
from model_support import ModelTest
from pictures import Picture, encode_png

SIDE = 6
RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)

# Shows the model on the left half of the screen, and the image that is named second on the right.
SHOW = """
    sinew.config{ width = 96, height = 64 }
    local args
    function sinew.load(given)
      args = given
      sinew.character{ model = sinew.model(args[1]), controller = false, position = { -1, -0.5, 0 } }
      sinew.camera.position, sinew.camera.target = { 0, 0, 1.5 }, { 0, 0, 0 }
    end
    function sinew.draw()
      if args[2] then sinew.gfx.image(args[2], 48, 24) end
    end
"""


def flag(morphs=True):
    """A square metre of cloth on two bones, red on the left and green on the right, with a clip."""
    gltf = Gltf()
    places = [(x / SIDE, y / SIDE) for y in range(SIDE + 1) for x in range(SIDE + 1)]
    corners = [y * (SIDE + 1) + x + step for y in range(SIDE) for x in range(SIDE)
               for step in (0, 1, SIDE + 2, 0, SIDE + 2, SIDE + 1)]
    material = gltf.add("materials", extensions={"KHR_materials_unlit": {}}, pbrMetallicRoughness={
        "baseColorTexture": {"index": gltf.add("textures", source=gltf.add("images", uri="colours.png"))}})
    attributes = {"NORMAL": gltf.accessor([(0, 0, 1)] * len(places)),
                  "TEXCOORD_0": gltf.accessor([(3 + x, y - 2) for x, y in places]),
                  "JOINTS_0": gltf.accessor([(0, 1, 0, 0)] * len(places), UNSIGNED_BYTE),
                  "WEIGHTS_0": gltf.accessor([(1 - y, y, 0, 0) for _, y in places])}
    targets = {"targets": [{"POSITION": gltf.accessor([(0, 0, x * y / 2) for x, y in places])}]} if morphs else {}
    mesh = gltf.mesh([(x, y, 0) for x, y in places], attributes, material=material,
                     indices=gltf.accessor(corners, UNSIGNED_SHORT), **targets)
    gltf.json["accessors"][-1].update(min=[0, 0, 0], max=[1, 1, 0])
    binds = gltf.accessor([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1) for y in (0, 0.5)])
    gltf.json["nodes"] = [{"name": "pole", "children": [1]}, {"name": "tip", "translation": [0, 0.5, 0]},
                          {"name": "cloth", "mesh": mesh, "skin": gltf.add("skins", joints=[0, 1], inverseBindMatrices=binds)}]
    gltf.json.update(scene=0, scenes=[{"nodes": [0, 2]}], extensionsUsed=["KHR_materials_unlit"])
    gltf.animation("wave", (1, "rotation", "LINEAR", [0, 1], [(0, 0, 0, 1), (0.6, 0, 0, 0.8)]),
                   (1, "translation", "LINEAR", [0, 1], [(0, 0.5, 0), (0.3, 0.7, 0)]),
                   *[(2, "weights", "LINEAR", [0, 1], [0, 1])] * morphs)
    return gltf


class Compressed(ModelTest):
    def setUp(self):
        super().setUp()
        for tool in "gltfpack", "draco_transcoder", "cwebp":
            if not shutil.which(tool):
                self.skipTest(f"needs {tool}")
        self.write("colours.png", encode_png([[RED] * 8 + [GREEN] * 8] * 16))

    def gltfpack(self, gltf, output, *options):
        self.run_command("gltfpack", "-i", self.write("plain.gltf", gltf.text()), "-o", output, *options)
        return self.folder / output

    def draco(self, output):
        self.run_command("draco_transcoder", "-i", self.write("plain.gltf", flag(morphs=False).text()), "-o", output)
        self.assertIn(b"KHR_draco_mesh_compression", (self.folder / output).read_bytes())
        return self.folder / output

    def webp(self, output):
        self.run_command("cwebp", "-lossless", "colours.png", "-o", "colours.webp")
        gltf = flag()
        gltf.json["images"] = [{"bufferView": gltf.view((self.folder / "colours.webp").read_bytes())}]
        gltf.json.update(textures=[{"extensions": {"EXT_texture_webp": {"source": 0}}}], extensionsRequired=["EXT_texture_webp"])
        return self.write(output, gltf.binary())

    def assert_same_triangles(self, actual, expected, tolerance):
        """In any order, as optimisers sort them, and from any corner, but with the same winding."""
        actual, expected = ([corners[i:i + 3] for i in range(0, len(corners), 3)] for corners in (actual, expected))
        self.assertEqual(len(actual), len(expected))
        for wanted in expected:
            self.assertLess(min(max(map(math.dist, wanted, found[turn:] + found[:turn]))
                                for found in actual for turn in range(3)), tolerance)

    def assert_shows_red_then_green(self, command, *arguments):
        self.run_command(*command, "--headless", "--ticks", 1, "--screenshot", "a.png", "--", *arguments)
        picture = Picture(self.folder / "a.png")
        for half in range(len(arguments)):
            red, green = ([x for x, _ in picture.find(test) if x // 48 == half] for test in
                          (lambda r, g, b: r > 200 and g < 60, lambda r, g, b: g > 200 and r < 60))
            self.assertGreater(min(len(red), len(green)), 80)
            self.assertLess(sorted(red)[len(red) * 3 // 4], sorted(green)[len(green) // 4])

    def test_meshopt_keeps_a_skin_a_morph_and_a_clip_in_every_mode_and_filter(self):
        gltf, used = flag(), set()
        for options in ["-c"], ["-cc"], ["-cc", "-vn", 12, "-vpn"], ["-cf"], ["-c", "-noq"]:
            with self.subTest(options):
                path = self.gltfpack(gltf, "a.gltf", *options)
                self.assert_same_triangles(self.corners(path, "wave", 0.5), gltf.corners("wave", 0.5), 0.003)
                self.assertNotIn("warning", self.sinew("info", path).stdout)
                for view in json.loads(path.read_text())["bufferViews"]:
                    used |= set(view.get("extensions", {}).get("EXT_meshopt_compression", {}).values())
        self.assertLessEqual({"ATTRIBUTES", "TRIANGLES", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}, used)

    def test_meshopt_reads_a_sequence_of_indices(self):
        gltf = Gltf()
        # A header, each step from the last index as a zigzag number shifted past its baseline's bit, and a tail.
        gltf.view(bytes([0xd1, 4 << 1, 1 << 1, 1 << 1, 0, 0, 0, 0]))
        stream = gltf.json["bufferViews"][0]
        stream["extensions"] = {"EXT_meshopt_compression": {**stream, "mode": "INDICES", "count": 3, "byteStride": 2}}
        indices = gltf.add("accessors", bufferView=0, componentType=UNSIGNED_SHORT, count=3, type="SCALAR")
        gltf.add("nodes", mesh=gltf.mesh(indices=indices))
        self.assert_points_near(self.corners(self.write("a.glb", gltf.binary())), TRIANGLE[::-1], 0)

    def test_draco_keeps_a_skin(self):
        self.assert_same_triangles(self.corners(self.draco("a.glb"), "wave", 0.5), flag(False).corners("wave", 0.5), 0.005)

    def test_instances_stand_where_their_nodes_did(self):
        gltf = Gltf()
        mesh = gltf.mesh()
        nodes = [gltf.add("nodes", mesh=mesh, translation=[i, 0, 0], rotation=[0, math.sin(i), 0, math.cos(i)], scale=[1, i + 1, 1])
                 for i in range(5)]
        gltf.json.update(scene=0, scenes=[{"nodes": nodes}])
        path = self.gltfpack(gltf, "a.glb", "-cc", "-mi")
        self.assertIn(b"EXT_mesh_gpu_instancing", path.read_bytes())
        self.assert_same_triangles(self.corners(path), self.corners("plain.gltf"), 0.003)

    def test_textures_stay_in_place(self):
        paths = self.gltfpack(flag(), "meshopt.glb", "-cc"), self.draco("draco.glb"), self.webp("webp.glb")
        self.write("main.lua", SHOW)
        for path in paths:
            with self.subTest(path.name):
                self.assert_shows_red_then_green([support.SINEW, "run", "."], path, "colours.webp")

    def test_a_pack_holds_nothing_that_needs_a_decoder(self):
        self.write("game/main.lua", SHOW)
        paths = self.gltfpack(flag(), "game/meshopt.glb", "-cc"), self.draco("game/draco.glb"), self.webp("game/webp.glb")
        paths += (self.folder / shutil.copy(self.folder / "colours.webp", self.folder / "game"),)
        plain = self.write("game/plain.glb", flag().binary())
        self.assertNotRegex(self.sinew("pack", "game", "-o", "packed").stdout, "draco|meshopt|webp")
        packed = (self.folder / "packed").read_bytes()
        self.assertEqual([path.read_bytes() in packed for path in (*paths, plain)], [False] * 4 + [True])
        shutil.rmtree(self.folder / "game")
        for path in paths[:3]:
            self.assert_shows_red_then_green([self.folder / "packed"], path.name, "colours.webp")

    def test_damaged_data_is_refused_by_name(self):
        path = self.gltfpack(flag(), "a.gltf", "-cc")
        original = path.read_text()
        for key, value, words in [("byteLength", 20, "damaged"), ("count", 2**31 - 1, "cannot hold"), ("byteStride", 6, "cannot have"),
                                  ("mode", "FANS", '"FANS"'), ("filter", "BLUR", '"BLUR"'), ("byteOffset", 10**6, "out of bounds")]:
            with self.subTest(key):
                document = json.loads(original)
                for view in document["bufferViews"]:
                    view.get("extensions", {}).get("EXT_meshopt_compression", {})[key] = value
                self.assert_refused(self.write("a.gltf", json.dumps(document)), "buffer view", words)
        self.assert_refused(self.write("b.glb", self.draco("a.glb").read_bytes().replace(b"DRACO", b"BRACO")), "Draco cannot read it")


class Looks(ModelTest):
    def warnings(self, gltf):
        return self.sinew("info", self.write("a.glb", gltf.binary())).stdout

    def test_an_image_that_cannot_be_read_is_called_what_it_is(self):
        for extension, header, name in [
            ("KHR_texture_basisu", b"\xabKTX 20\xbb\r\n\x1a\n", "KTX2"),
            ("EXT_texture_avif", b"\0\0\0\x1cftypavif", "AVIF"),
            ("MSFT_texture_dds", b"DDS |", "DDS"),
            ("EXT_texture_webp", b"RIFF" + struct.pack("<I8sII", 46, b"WEBPVP8X", 10, 2), "animated WebP"),
            (None, b"GIF89a", "GIF"),
            (None, b"II*\0", "TIFF"),
            (None, b"\xff\xd8\xff\xe0\0\x02\xff\xc9\0\x0b\x08", "arithmetic-coded JPEG"),
            (None, b"\xff\xd8\xff\xc1\0\x0b\x0c", "12-bit JPEG"),
            (None, b"BM" + bytes(12) + struct.pack("<3i2hi", 40, 1, 1, 1, 8, 1), "compressed BMP"),
        ]:
            with self.subTest(name):
                gltf = flag()
                gltf.json["images"] = [{"bufferView": gltf.view(header + bytes(64))}]
                if extension:
                    gltf.json.update(textures=[{"extensions": {extension: {"source": 0}}}], extensionsRequired=[extension])
                self.assertRegex(self.warnings(gltf), f"image 0 is left out: it is an? {name}")

    def test_a_fault_in_a_map_a_light_or_a_camera_is_a_warning(self):
        self.write("colours.png", encode_png([[RED]]))
        for material, node, words in [
            ({"normalTexture": {"index": 0, "scale": "high"}}, {}, '"scale" is not a number, so it is taken as 1'),
            ({"occlusionTexture": {"index": 9}}, {}, "texture 9, but the file has 1, so a map is left out"),
            ({}, {"camera": 3}, "camera 3, but the file has 1, so"),
            ({}, {"camera": 0}, '"yfov" is negative, so'),
        ]:
            with self.subTest(words):
                gltf = flag()
                gltf.json["materials"][0].update(material)
                gltf.json["nodes"][0].update(node)
                gltf.add("cameras", perspective={"yfov": -1})
                self.assertIn(words, self.warnings(gltf))


if __name__ == "__main__":
    support.main()
