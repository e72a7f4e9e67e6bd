"""Morph targets in files: read as glTF's specification says, and kept through conversion, borrowing and reloading."""

import random
import struct

import support
from gltf import FLOAT, TRIANGLE, UNSIGNED_BYTE, Gltf
from gltf_test import random_rig
from model_support import ModelTest

# Two triangles that meet along an edge, which the shape "split" tears open. One second is 46186158000.
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::face", "Mesh" {
    Vertices: *18 {
      a: 0,0,0,100,0,0,0,100,0,100,0,0,100,100,0,0,100,0
    }
    PolygonVertexIndex: *6 {
      a: 0,1,-3,3,4,-6
    }
  }
  Model: 2, "Model::face", "Mesh" {
    Version: 232
  }
  Deformer: 3, "Deformer::shapes", "BlendShape" {
    Version: 100
  }
%s
  AnimationStack: 4, "AnimStack::talk", "" {
    Properties70: {
      P: "LocalStop", "KTime", "Time", "",92372316000
    }
  }
  AnimationLayer: 5, "AnimLayer::base", "" {
    Version: 100
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,1
  C: "OO",5,4
%s
}
"""
FBX_SHAPE = """
  Deformer: {n}0, "SubDeformer::{name}", "BlendShapeChannel" {{
    DeformPercent: 0
  }}
  Geometry: {n}1, "Geometry::{name}", "Shape" {{
    Indexes: *1 {{
      a: {vertex}
    }}
    Vertices: *3 {{
      a: {move}
    }}
    Normals: *3 {{
      a: 0,0,0
    }}
  }}
  AnimationCurveNode: {n}2, "AnimCurveNode::DeformPercent", "" {{
    Version: 100
  }}
  AnimationCurve: {n}3, "AnimCurve::", "" {{
    KeyTime: *2 {{
      a: 0,{end}
    }}
    KeyValueFloat: *2 {{
      a: 0,100
    }}
  }}"""
FBX_LINKS = """
  C: "OO",{n}0,3
  C: "OO",{n}1,{n}0
  C: "OO",{n}2,5
  C: "OP",{n}2,{n}0, "DeformPercent"
  C: "OP",{n}3,{n}2, "d|DeformPercent"
"""


def face(names, moves, node="face"):
    gltf = Gltf()
    mesh = gltf.mesh(targets=[{"POSITION": gltf.accessor([move] * 3)} for move in moves])
    gltf.json["meshes"][mesh]["extras"] = {"targetNames": names}
    gltf.add("nodes", name=node, mesh=mesh)
    return gltf


def morphing_rig(seed):
    """A random rig whose meshes, skinned and not, have three targets each, and a second node that shows one."""
    chance, gltf = random.Random(seed), random_rig(seed)

    def numbers(count, most=1.0):
        return [chance.uniform(-most, most) for _ in range(count)]

    for mesh in gltf.json["meshes"]:
        primitive = mesh["primitives"][0]
        count = len(gltf.rows(primitive["attributes"]["POSITION"]))
        primitive["targets"] = [{"POSITION": gltf.accessor([numbers(3, 0.3) for _ in range(count)])} for _ in range(3)]
        primitive["indices"] = gltf.accessor([chance.randrange(count) for _ in range(9)], UNSIGNED_BYTE)
        if chance.random() < 0.5:
            primitive["attributes"]["NORMAL"] = gltf.accessor([(0, 0, 1)] * count)
        mesh["weights"] = numbers(3)
    gltf.add("nodes", mesh=len(gltf.json["meshes"]) - 1, weights=numbers(3), scale=(2, 0.5, 1), rotation=(0, 0.6, 0, 0.8))
    animation = gltf.json["animations"][0]
    for node in chance.sample([i for i, node in enumerate(gltf.json["nodes"]) if "mesh" in node], 3):
        interpolation = chance.choice(["LINEAR", "STEP", "CUBICSPLINE"])
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": {"node": node, "path": "weights"}})
        animation["samplers"].append({
            "input": gltf.accessor([0.2 * i + chance.uniform(0, 0.1) for i in range(4)]), "interpolation": interpolation,
            "output": gltf.accessor(numbers(4 * 3 * (3 if interpolation == "CUBICSPLINE" else 1)))})
    return gltf


class Morphs(ModelTest):
    def test_random_rigs_follow_the_specification(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                gltf, time = morphing_rig(seed), 0.013 + 0.04 * seed
                path = self.write("model.glb", gltf.binary())
                self.assert_points_near(self.corners(path, "move", time), gltf.corners("move", time), 0.002)

    def test_a_character_with_no_skin_plays_sparse_targets_and_normalised_weights(self):
        gltf = face(["lift"], [(0, 0, 0)])
        values = gltf.json["accessors"][gltf.accessor([(0, 0, 4)])]["bufferView"]
        gltf.json["meshes"][0]["primitives"][0]["targets"][0]["POSITION"] = gltf.add(
            "accessors", componentType=FLOAT, count=3, type="VEC3", sparse={
                "count": 1, "values": {"bufferView": values},
                "indices": {"bufferView": gltf.view(b"\2"), "componentType": UNSIGNED_BYTE}})
        gltf.animation("rise", (0, "weights", "LINEAR", [0, 1], [0, 0]))
        gltf.json["animations"][0]["samplers"][0]["output"] = gltf.accessor([0, 255], UNSIGNED_BYTE, normalized=True)
        self.write("model.gltf", gltf.text())
        self.write("a_test.lua", """
            sinew.test("a quarter of the way", function(t)
              local prop = sinew.character{ model = sinew.model("model.gltf", { scale = 2 }), controller = false }
              prop:play("rise")
              t:step(15)
              t:near(prop:triangles(), { sinew.vec3(0, 0, 0), sinew.vec3(2, 0, 0), sinew.vec3(0, 2, 2) }, 1e-5)
            end)
        """)
        self.sinew("test", "a_test.lua")

    def test_names_are_listed_once_and_made_up_where_they_lack(self):
        gltf = face(["smile", "smile", 7], [(0, 0, 1)] * 4)
        gltf.json["meshes"][0]["weights"] = [0.5, 0, 0, 0]
        gltf.add("nodes", name="twin", mesh=0)
        path = self.write("model.gltf", gltf.text())
        self.assertIn("morphs: 4\n  smile  (0.5 by default)\n  smile#1\n  #2\n  #3\n", self.sinew("info", path).stdout)
        self.lua("""
            local model = sinew.model("model.gltf")
            assert(table.concat(model.morphs, " ") == "smile smile#1 #2 #3")
            assert(#model:part("twin").morphs == 4 and #sinew.model(model, { exclude = { "face", "twin" } }).morphs == 0)
        """)

    def test_a_borrowed_clip_moves_the_morphs_of_the_same_names(self):
        lender = face(["frown", "blink", "smile"], [(9, 9, 9)] * 3, node="head")
        lender.animation("talk", (0, "weights", "LINEAR", [0, 1], [0, 0, 0, 1, 0.5, 0.25]))
        self.write("lender.gltf", lender.text())
        self.write("model.gltf", face(["smile", "pout", "blink"], [(4, 0, 0), (0, 4, 0), (0, 0, 4)]).text())
        self.lua("""
            local model = sinew.model("model.gltf", { clips = { "lender.gltf" } })
            assert(model:triangles("talk", 1)[1] == sinew.vec3(1, 0, 2))
            assert(sinew.model(model, { scale = 2 }):triangles("talk", 1)[1] == sinew.vec3(2, 0, 4))
        """)

    def test_weights_that_do_not_fit_their_mesh_are_warned_of_and_bad_numbers_refused(self):
        gltf = face(["a", "b"], [(0, 0, 1)] * 2)
        gltf.animation("talk", (0, "weights", "LINEAR", [0, 1], [0, 1, 0]))
        self.assertIn("2 times but 3 values for 2 morph targets", self.sinew("info", self.write("a.gltf", gltf.text())).stdout)
        gltf.animation("back", (0, "weights", "STEP", [1, 0], [0, 1, 0, 1]))
        self.assert_refused(self.write("a.gltf", gltf.text()), 'clip "back"', "unsorted")
        self.assert_refused(self.write("a.gltf", face(["a"], [(0, float("nan"), 0)]).text()), 'mesh "face"', "NaN")

    def test_blend_shapes_of_fbx_and_their_curves_come_from_assimp_and_then_from_the_cache(self):
        shapes = [dict(n=1, name="split", vertex=3, move="0,0,40", end=46186158000),
                  dict(n=2, name="pull", vertex=0, move="-80,0,0", end=2 * 46186158000)]
        fbx = FBX % tuple("".join(text.format(**shape) for shape in shapes) for text in (FBX_SHAPE, FBX_LINKS))
        for text in fbx, fbx.replace("LocalStop", "Unused"):
            path = self.write("face.fbx", text)
            self.assertRegex(self.sinew("info", path).stdout, r"morphs: 2\n  split\n  pull\n\nclips: 1\n  talk +2.000 s")
            self.assert_points_near(self.corners(path, "talk", 0.5),
                                    [(-0.2, 0, 0), (1, 0, 0), (0, 1, 0), (1, 0, 0.2), (1, 1, 0), (0, 1, 0)], 1e-5)

    def test_a_converted_model_of_version_1_still_opens(self):
        def text(name):
            return struct.pack("<i", len(name) + 1) + name + b"\0"

        identity = struct.pack("<10f", 0, 0, 0, 0, 0, 0, 1, 1, 1, 1)
        node = text(b"shape") + struct.pack("<i", -1) + identity + struct.pack("<3i", 0, 0, 0)
        vertices = b"".join(struct.pack("<8f4x", *point, 0, 0, 1, 0, 0) for point in TRIANGLE)
        mesh = struct.pack("<6i", 0, -1, -1, 0, 3, 1) + vertices + struct.pack("<4i", 0, 0, 1, 2)
        clip = text(b"slide") + struct.pack("<f5i8fi", 1, 1, 0, 0, 0, 2, 0, 1, 0, 0, 0, 2, 0, 0, 0)
        lists = [[node], [], [mesh], [], [], [clip], []]
        path = self.write("old.fbx", b"SINEWMDL" + struct.pack("<i", 1) + text(b"old") + identity
                          + b"".join(struct.pack("<i", len(items)) + b"".join(items) for items in lists))
        self.assert_points_near(self.corners(path, "slide", 0.5), [(x + 1, y, z) for x, y, z in TRIANGLE], 1e-5)

    def test_a_held_weight_is_hashed_rewound_and_kept_by_name_when_the_model_is_saved(self):
        self.write("model.gltf", face(["a", "b"], [(1, 0, 0), (0, 1, 0)]).text())
        self.write("main.lua", 'prop = sinew.character{ model = sinew.model("model.gltf"), controller = false }')
        game = self.start("run", ".", "--headless", "--console")
        game.send(":step 5")
        plain = game.evaluate("sinew.hash()")
        game.send('prop:set_morph("b", 0.5)')
        self.assertNotEqual(game.evaluate("sinew.hash()"), plain)
        game.send(":step 5")
        game.send('prop:set_morph("b", 1)')
        game.send(":step 5")
        game.send(":rewind 8")
        self.assertEqual(game.evaluate('prop:morph("b")'), "0.5")
        self.write("model.gltf", face(["b", "c", "a"], [(0, 0, 2), (1, 0, 0), (1, 0, 0)]).text())
        game.send(":reload")
        self.assertEqual(game.evaluate("prop:triangles()[1]:unpack()").split(), ["0.0", "0.0", "1.0"])


if __name__ == "__main__":
    support.main()
