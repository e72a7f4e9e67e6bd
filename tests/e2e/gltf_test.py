"""What glTF allows is read as its specification says, and what it forbids is refused by name."""

import base64
import math
import random
import urllib.parse

import support
from gltf import BYTE, FLOAT, SHORT, TRIANGLE, UNSIGNED_BYTE, UNSIGNED_SHORT, Gltf, unit
from model_support import ModelTest
from pictures import encode_png

IDENTITY = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)


def one_triangle(**primitive):
    gltf = Gltf()
    gltf.add("nodes", name="shape", mesh=gltf.mesh(**primitive))
    return gltf


def one_bone():
    gltf = Gltf()
    weights = {"JOINTS_0": gltf.accessor([(0, 0, 0, 0)] * 3, UNSIGNED_BYTE),
               "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 3)}
    gltf.add("nodes", name="bone")
    gltf.add("nodes", name="shape", mesh=gltf.mesh(attributes=weights),
             skin=gltf.add("skins", joints=[0], inverseBindMatrices=gltf.accessor([IDENTITY])))
    gltf.animation("slide", (0, "translation", "LINEAR", [0, 1], [(0, 0, 0), (2, 0, 0)]))
    return gltf


def random_rig(seed):
    """Twelve nodes in any order, some stretched, with every kind of track, two skins and a mesh on a node."""
    chance, gltf = random.Random(seed), Gltf()

    def vector(count, low=-1.0, high=1.0):
        return [chance.uniform(low, high) for _ in range(count)]

    values = {"translation": lambda: vector(3, -0.3, 0.3), "rotation": lambda: unit(vector(3, -0.5, 0.5) + [1]),
              "scale": lambda: vector(3, 0.8, 1.2) if chance.random() < 0.4 else vector(1, 0.7, 1.3) * 3}
    order = chance.sample(range(12), 12)
    for _ in order:
        gltf.add("nodes", **{path: value() for path, value in values.items()})
    nodes = gltf.json["nodes"]
    for i in range(1, 12):
        nodes[chance.choice(order[:i])].setdefault("children", []).append(order[i])

    channels = []
    for node in chance.sample(order, 5):
        for path in chance.sample(sorted(values), 2):
            interpolation = chance.choice(["LINEAR", "STEP", "CUBICSPLINE"])
            times, keys = [0.2 * i + chance.uniform(0, 0.1) for i in range(5)], [values[path]() for _ in range(5)]
            if interpolation == "CUBICSPLINE":
                keys = [part for key in keys for part in (vector(len(key)), key, vector(len(key)))]
            channels.append((node, path, interpolation, times, keys))
    gltf.animation("move", *channels)

    for _ in range(2):
        binds = [(*IDENTITY[:12], *vector(3, -0.3, 0.3), 1) for _ in range(8)]
        skin = gltf.add("skins", joints=chance.sample(order, 8), inverseBindMatrices=gltf.accessor(binds))
        attributes = {}
        for i in range(2):
            attributes[f"JOINTS_{i}"] = gltf.accessor([list(range(4 * i, 4 * i + 4))] * 6, UNSIGNED_SHORT)
            attributes[f"WEIGHTS_{i}"] = gltf.accessor([vector(4, 0, 0.6) for _ in range(6)])
        gltf.add("nodes", mesh=gltf.mesh([vector(3) for _ in range(6)], attributes), skin=skin, translation=(9, 9, 9))
    nodes[order[-1]]["mesh"] = gltf.mesh([vector(3, -0.3, 0.3) for _ in range(3)])
    return gltf


class Features(ModelTest):
    def corners_of(self, gltf, *clip_and_time):
        return self.corners(self.write("model.gltf", gltf.text()), *clip_and_time)

    def test_random_rigs_follow_the_specification(self):
        for seed in range(25):
            with self.subTest(seed=seed):
                gltf, time = random_rig(seed), 0.013 + 0.035 * seed
                path = self.write("model.glb", gltf.binary())
                self.assert_points_near(self.corners(path, "move", time), gltf.corners("move", time), 0.002)

    def test_quantised_and_interleaved_positions(self):
        for component, normalized, rows, expected in [
            (BYTE, True, [(-128, 0, 0), (127, 0, 0), (0, -127, 0)], [(-1, 0, 0), (1, 0, 0), (0, -1, 0)]),
            (SHORT, False, [(-300, 0, 0), (2, 0, 0), (0, 5, 0)], [(-300, 0, 0), (2, 0, 0), (0, 5, 0)]),
            (UNSIGNED_SHORT, True, [(0, 0, 0), (65535, 0, 0), (0, 65535, 0)], TRIANGLE),
            (FLOAT, False, TRIANGLE, TRIANGLE),
        ]:
            gltf = Gltf()
            gltf.json["extensionsRequired"] = gltf.json["extensionsUsed"] = ["KHR_mesh_quantization"]
            positions = gltf.accessor(rows, component, stride=16, normalized=normalized)
            gltf.add("nodes", mesh=gltf.mesh(attributes={"POSITION": positions}))
            self.assert_points_near(self.corners_of(gltf), expected, 1e-6)

    def test_a_sparse_accessor_with_no_view_starts_from_zeros(self):
        gltf = one_triangle()
        values = gltf.json["accessors"][gltf.accessor(TRIANGLE[1:])]["bufferView"]
        gltf.json["accessors"][0] = {"componentType": FLOAT, "count": 3, "type": "VEC3", "sparse": {
            "count": 2, "values": {"bufferView": values},
            "indices": {"bufferView": gltf.view(b"\1\2"), "componentType": UNSIGNED_BYTE}}}
        self.assert_points_near(self.corners_of(gltf), TRIANGLE, 0)

    def test_strips_fans_and_mirrored_nodes_stay_anticlockwise(self):
        mirrored = one_triangle()
        mirrored.json["nodes"][0]["scale"] = (-1, 1, 1)
        strip = one_triangle(positions=[(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)], mode=5)
        fan = one_triangle(positions=[(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], mode=6)
        skinned = one_bone()
        skinned.add("nodes", name="armature", scale=(-1, 1, 1), children=[0, 1])
        for gltf, count in (mirrored, 1), (skinned, 1), (strip, 2), (fan, 2):
            corners = self.corners_of(gltf)
            areas = [(b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
                     for a, b, c in zip(corners[::3], corners[1::3], corners[2::3])]
            self.assertEqual(areas, [1] * count)

    def test_keys_hold_before_the_first_and_may_start_before_zero(self):
        for times, time, x in ([1, 2], 0.5, 0), ([-1, 1], 0, 1), ([-1, 1], 0.5, 1.5):
            gltf = one_triangle()
            gltf.animation("slide", (0, "translation", "LINEAR", times, [(0, 0, 0), (2, 0, 0)]))
            self.assert_points_near(self.corners_of(gltf, "slide", time)[:1], [(x, 0, 0)], 1e-3)

    def test_a_matrix_places_a_node(self):
        gltf = one_triangle()
        gltf.json["nodes"][0]["matrix"] = (0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1)
        self.assert_points_near(self.corners_of(gltf), [(5, 6, 7), (5, 8, 7), (2, 6, 7)], 1e-5)

    def test_only_the_default_scene_is_read(self):
        gltf = one_triangle()
        gltf.add("nodes", mesh=0, translation=(0, 0, 4))
        gltf.json.update(scene=1, scenes=[{"nodes": [0]}, {"nodes": [1]}])
        self.assert_points_near(self.corners_of(gltf), [(x, y, 4) for x, y, _ in TRIANGLE], 0)

    def test_a_skinned_figure_in_another_scene_is_left_out(self):
        gltf = one_bone()
        gltf.add("nodes", name="armature", children=[0, 1])
        gltf.json.update(scene=0, scenes=[{"nodes": [gltf.add("nodes", mesh=gltf.mesh())]}, {"nodes": [2]}])
        self.assertEqual(len(self.corners_of(gltf)), 3)

    def test_a_skeleton_in_no_scene_still_moves_its_mesh(self):
        gltf = one_bone()
        gltf.json["scenes"] = [{"nodes": [1]}]
        self.assert_points_near(self.corners_of(gltf, "slide", 0.5), [(x + 1, y, z) for x, y, z in TRIANGLE], 1e-4)

    def test_morph_targets_take_the_weights_of_their_node_or_else_their_mesh(self):
        gltf = Gltf()
        targets = [{"POSITION": gltf.accessor([move] * 3)} for move in [(0, 0, 4), (8, 0, 0)]]
        mesh = gltf.mesh(targets=targets)
        gltf.json["meshes"][mesh]["weights"] = [0.5, 0]
        gltf.add("nodes", mesh=mesh, weights=[-1, 0.25])
        gltf.add("nodes", mesh=mesh)
        expected = [(x + 2, y, -4) for x, y, _ in TRIANGLE] + [(x, y, 2) for x, y, _ in TRIANGLE]
        self.assert_points_near(self.corners_of(gltf), expected, 0)

    def test_json_may_repeat_a_key_escape_a_letter_and_write_an_integer_as_a_float(self):
        text = one_triangle().text().replace(b'"mesh": 0', rb'"scale": [9, 9, 9], "m\u0065sh": 0e2, "scale": [1, 1, 1]')
        path = self.write("model.gltf", text.replace(b'"count": 3', b'"count": 3.0'))
        self.assert_points_near(self.corners(path), TRIANGLE, 0)

    def test_data_uris_are_read_in_any_case_and_with_percent_escapes(self):
        gltf = one_triangle()
        for uri in ("DATA:application/gltf-buffer;BASE64," + urllib.parse.quote(base64.b64encode(gltf.data), safe=""),
                    "data:application/octet-stream," + urllib.parse.quote(gltf.data)):
            self.assert_points_near(self.corners(self.write("model.gltf", gltf.text(uri))), TRIANGLE, 0)

    def test_a_later_minor_version_and_an_unknown_chunk_are_read(self):
        for asset in {"version": "2.10"}, {"version": "2.1", "minVersion": "2.0"}, {"version": "2.0", "minVersion": "1.0"}:
            gltf = one_triangle()
            gltf.json["asset"] = asset
            content = gltf.binary() + b"\4\0\0\0ACMEdata"
            path = self.write("model.glb", content[:8] + len(content).to_bytes(4, "little") + content[12:])
            self.assert_points_near(self.corners(path), TRIANGLE, 0)

    def test_names_extras_parts_and_a_clip_of_no_length(self):
        gltf = one_bone()
        gltf.json["nodes"][1]["name"] = "bone"
        gltf.add("nodes", name="wall", translation=(10, 0, 0), children=[3])
        gltf.add("nodes", name="door", mesh=gltf.mesh(), translation=(1, 2, 3), extras={"locked": True, "keys": [3, 4.5]})
        gltf.add("nodes")
        gltf.animation("", (4, "translation", "STEP", [0], [(0, 7, 0)]))
        self.write("model.gltf", gltf.text())
        self.lua("""
            local model = sinew.model("model.gltf")
            assert(table.concat(model.joints, " ") == "bone #4" and table.concat(model.clips, " ") == "slide #1")
            assert(model:sample("slide", 0.5).bone.position.x == 1, "the joint wins over the mesh of its name")
            assert(model:duration("#1") == 0 and model:sample("#1", 3)["#4"].position.y == 7)
            local door = model:nodes()[4]
            assert(door.name == "door" and door.parent == "wall" and door.has_mesh)
            assert(door.position == sinew.vec3(11, 2, 3))
            assert(door.properties.locked == true and door.properties.keys[2] == 4.5)
            assert(model:sample("slide", 1).door.position == door.position and not model:sample().window)
            local part = model:part("door")
            assert(part == model:part("door") and part.bounds.max == sinew.vec3(1, 1, 0) and #part:nodes() == 1)
            assert(#sinew.model("model.gltf", { exclude = { "wall" } }):triangles() == 3)
        """)

    def test_what_is_ignored_is_warned_of_once(self):
        gltf = Gltf()
        texture = gltf.add("textures", source=gltf.add("images", uri="lost.png"))
        material = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
        for mode in 0, 1, 4, 4:
            gltf.add("nodes", mesh=gltf.mesh(material=material, mode=mode))
        self.write("model.gltf", gltf.text())
        warnings = self.lua('assert(sinew.model("model.gltf") == sinew.model("./model.gltf"))').stderr
        self.assertEqual((warnings.count("points and lines"), warnings.count('"lost.png" is left out')), (1, 1))


class Faults(ModelTest):
    def assert_gltf_refused(self, gltf, *words):
        self.write("bad.gltf", gltf.text())
        self.assert_refused("bad.gltf", *words)

    def test_each_fault_is_named(self):
        for path, value, words in [
            ("extensionsRequired", ["ACME_magic"], "ACME_magic"),
            ("asset/version", "1.0", "export it as glTF 2.0"),
            ("asset/version", "20.0", "it is glTF 20.0"),
            ("asset/minVersion", "2.1", "a reader of glTF 2.1"),
            ("accessors/2/normalized", "yes", "true or false"),
            ("nodes/0", {str(key): 0 for key in range(300)}, "more than 256 members"),
            ("nodes/0/children", [0], "cycle"),
            ("nodes/0/children", [7], "node 7"),
            ("nodes/0/translation", [1e30, 0, 0], "too large"),
            ("nodes/0/rotation", "up", '"rotation" is not an array'),
            ("nodes/1/mesh", -1, "whole number"),
            ("skins/0/joints", [0, 1], "inverse bind matrices"),
            ("accessors/2/count", 4, "out of bounds"),
            ("accessors/2/count", 2**31 - 1, "out of bounds"),
            ("accessors/2/byteOffset", 2**31 - 1, "out of bounds"),
            ("accessors/2/type", "VEC2", "where 3 are needed"),
            ("accessors/2", {"componentType": FLOAT, "count": 2**31 - 1, "type": "VEC3"}, "memory"),
            ("bufferViews/0/byteLength", 10**6, "out of bounds"),
            ("animations/0/samplers/0/interpolation", "CUBICSPLINE", "2 times but 2 values"),
        ]:
            with self.subTest(path=path, value=value):
                gltf = one_bone()
                *steps, last = [int(step) if step.isdigit() else step for step in path.split("/")]
                place = gltf.json
                for step in steps:
                    place = place[step]
                place[last] = value
                self.assert_gltf_refused(gltf, words)

    def test_bad_keys_and_vertices_are_named(self):
        unsorted = one_bone()
        unsorted.animation("jumble", (0, "translation", "LINEAR", [0, 2, 1], TRIANGLE))
        self.assert_gltf_refused(unsorted, '"jumble"', '"bone"', "unsorted")
        self.assert_gltf_refused(one_triangle(positions=[(0, 0, math.nan)] * 3), '"shape"', "NaN")
        stray = one_triangle()
        stray.json["meshes"][0]["primitives"][0]["indices"] = stray.accessor([0, 1, 3], UNSIGNED_BYTE)
        self.assert_gltf_refused(stray, '"shape"', "out of bounds")

    def test_limits_are_stated(self):
        deep, wide = Gltf(), Gltf()
        deep.json["nodes"] = [{"children": [i + 1]} for i in range(2000)] + [{}]
        self.assert_gltf_refused(deep, "more than 1024 deep")
        wide.json.update(nodes=[{}] * 1025, skins=[{"joints": list(range(1025))}])
        self.assert_gltf_refused(wide, "1025 joints", "the limit is 1024")
        many = one_triangle(positions=TRIANGLE * 1000)
        many.json["nodes"] *= 5001
        self.assert_gltf_refused(many, "triangles", "the limit is 5000000")
        self.write("nested.gltf", b"[" * 100000)
        self.assert_refused("nested.gltf", "nested too deep")

    def test_damaged_images_count_towards_the_limit_on_images(self):
        gltf = one_triangle()
        header = encode_png([[(0, 0, 0, 0)]])[:33]
        view = gltf.view(header[:16] + (8192).to_bytes(4, "big") * 2 + header[24:] + b"\0\0\0\1IDAT" + bytes(9000))
        for _ in range(4):
            texture = gltf.add("textures", source=gltf.add("images", bufferView=view))
            gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
        warnings = self.sinew("info", self.write("a.glb", gltf.binary())).stdout
        self.assertEqual((warnings.count("it is damaged"), warnings.count("more than 768 MiB")), (3, 1))

    def test_a_file_cut_short_anywhere_is_refused(self):
        for name, content in ("cut.glb", one_bone().binary()), ("cut.gltf", one_bone().text()):
            for size in range(0, len(content), 97):
                self.write(name, content[:size])
                self.assert_refused(name)

    def test_files_that_are_not_models_say_what_they_are(self):
        self.write("pointer.glb", "version https://git-lfs.github.com/spec/v1\n")
        self.assert_refused("pointer.glb", "Git LFS")
        self.write("scene.blend", "BLENDER-v300")
        self.assert_refused("scene.blend", ".gltf, .glb, .vrm, .fbx, .bvh or .obj")
        for name, words in ("noise.fbx", "Assimp cannot read it"), ("noise.bvh", "not a whole BVH file"):
            self.write(name, random.Random(1).randbytes(3000))
            self.assert_refused(name, words)

    def test_a_script_gets_the_file_and_line(self):
        self.assertRegex(self.lua('\n-- a game\nsinew.model("absent.glb")', code=1).stderr, r"main\.lua:2: absent\.glb")


if __name__ == "__main__":
    support.main()
