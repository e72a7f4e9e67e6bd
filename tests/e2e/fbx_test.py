"""FBX's transforms against the matrices of Autodesk's manual, and what differs between versions of Assimp.

With LD_LIBRARY_PATH set to another Assimp's folder, these tests run on that one.
"""

import ctypes.util
import functools
import math
import random
import shutil

import support
from fbx import Array, Fbx, properties
from gltf import TRIANGLE, matrix_of, multiply, transform
from model_support import ModelTest

ORDERS = "xyz", "xzy", "yzx", "yxz", "zxy", "zyx"
ALONG_OWN_AXES, AS_USUAL, COMPENSATED = range(3)


def product(*matrices):
    return functools.reduce(multiply, matrices, matrix_of({}))


def move(vector, sign=1):
    return matrix_of({"translation": [sign * part for part in vector]})


def scale(vector):
    return matrix_of({"scale": vector})


def turn(degrees, order="xyz"):
    def about(axis):
        half = math.radians(degrees["xyz".index(axis)]) / 2
        return matrix_of({"rotation": [math.sin(half) * (axis == other) for other in "xyz"] + [math.cos(half)]})

    return product(*map(about, reversed(order)))


def placed(*matrices):
    return [transform(product(*matrices), point) for point in TRIANGLE]


def area(polygon):
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in zip(polygon, polygon[1:] + polygon[:1])) / 2


class FbxTest(ModelTest):
    def assert_corners(self, fbx, expected, *clip_and_time, tolerance=1e-4):
        for name, data in ("text", fbx.text()), ("32 bits", fbx.binary(7400)), ("64 bits", fbx.binary(7500)):
            with self.subTest(name):
                self.assert_points_near(self.corners(self.write("a.fbx", data), *clip_and_time), expected, tolerance)

    def info(self, fbx):
        return self.sinew("info", self.write("a.fbx", fbx.text())).stdout


class Transforms(FbxTest):
    def test_pivots_offsets_and_orders_of_rotation_and_a_geometric_transform_that_children_ignore(self):
        chance, fbx, expected = random.Random(1), Fbx(), []
        for order in range(6):
            v = {name: tuple(chance.uniform(low, high) for _ in range(3)) for low, high, names in [
                (-1, 1, "Lcl_Translation RotationOffset RotationPivot ScalingOffset ScalingPivot GeometricTranslation"),
                (-180, 180, "Lcl_Rotation PreRotation PostRotation GeometricRotation"),
                (0.5, 2, "Lcl_Scaling GeometricScaling")] for name in names.split()}
            model = fbx.model(f"shape{order}", RotationActive=1, RotationOrder=order, **v)
            fbx.link(fbx.mesh(model), fbx.model(f"child{order}", model))
            own = product(move(v["Lcl_Translation"]), move(v["RotationOffset"]), move(v["RotationPivot"]),
                          turn(v["PreRotation"]), turn(v["Lcl_Rotation"], ORDERS[order]),
                          turn([-part for part in v["PostRotation"]], "zyx"), move(v["RotationPivot"], -1),
                          move(v["ScalingOffset"]), move(v["ScalingPivot"]), scale(v["Lcl_Scaling"]), move(v["ScalingPivot"], -1))
            expected += placed(own, move(v["GeometricTranslation"]), turn(v["GeometricRotation"]), scale(v["GeometricScaling"]))
            expected += placed(own)
        self.assert_corners(fbx, expected)

    def test_a_geometric_mirror_keeps_faces_outwards(self):
        fbx = Fbx()
        fbx.mesh(fbx.model("shape", GeometricScaling=(-1, 1, 1)))
        self.assert_corners(fbx, [(0, 0, 0), (0, 1, 0), (-1, 0, 0)])

    def test_a_parents_scale_is_inherited_in_each_of_three_ways(self):
        for stretch in (3, 3, 3), (3, 1, 0.5):
            half_way, rotation = [(1 + part) / 2 for part in stretch], turn((0, 20, 40))
            for way, linear in [(ALONG_OWN_AXES, (rotation, scale(half_way))), (AS_USUAL, (scale(half_way), rotation)),
                                (COMPENSATED, (rotation,))]:
                with self.subTest(stretch=stretch, way=way):
                    fbx = Fbx()
                    upper = fbx.model("upper", subtype="LimbNode")
                    lower = fbx.model("lower", upper, "LimbNode", InheritType=way, Lcl_Translation=(1, 0, 0), Lcl_Rotation=(0, 20, 40))
                    fbx.skin(fbx.mesh(fbx.model("skin")), lower, product())
                    fbx.animate(upper, "Lcl Scaling", (1, 1, 1), stretch)
                    self.assert_corners(fbx, placed(move((half_way[0], 0, 0)), *linear), "move", 0.5)
                    self.assertEqual("lower (scale)" in self.info(fbx), way != AS_USUAL and stretch[1] == 1)

    def test_two_armatures_may_name_their_bones_alike(self):
        fbx = Fbx()
        for x in 0, 5:
            bone = fbx.model("bone", fbx.model("armature", Lcl_Translation=(x, 0, 0)), "LimbNode")
            fbx.skin(fbx.mesh(fbx.model("skin")), bone, move((0, 0, 1)))
            fbx.animate(bone, "Lcl Translation", (0, 0, 0), (0, x - 1, 0))
        self.assert_corners(fbx, placed(move((0, -0.5, 1))) + placed(move((5, 2, 1))), "move", 0.5)
        self.assertIn("bone#", self.info(fbx))

    def test_between_two_keys_a_door_keeps_to_its_hinge_and_a_wheel_makes_whole_turns(self):
        for degrees, pivot in (90, (1, 0, 0)), (720, (0, 0, 0)):
            fbx = Fbx()
            door = fbx.model("door", RotationPivot=pivot)
            fbx.mesh(door)
            fbx.animate(door, "Lcl Rotation", (0, 0, 0), (0, degrees, 0))
            self.assert_corners(fbx, placed(move(pivot), turn((0, 0.3 * degrees, 0)), move(pivot, -1)), "move", 0.3, tolerance=0.002)

    def test_a_stepped_key_holds_until_the_next(self):
        fbx = Fbx()
        lift = fbx.model("lift")
        fbx.mesh(lift)
        fbx.animate(lift, "Lcl Translation", (0, 0, 0), (0, 1, 0), (0, 5, 0), flags=0x2)
        self.assert_corners(fbx, placed(move((0, 1, 0))), "move", 1.99)


class CubicKeys(FbxTest):
    USER, AUTOMATIC, TCB, WEIGHTED, NO_OVERSHOOT = 0x408, 0x108, 0x208, 0x3000000, 0x6000

    def lift(self, name, *values, **curve):
        fbx = Fbx()
        node = fbx.model("lift")
        fbx.mesh(node)
        fbx.animate(node, name, *[(value,) * 3 for value in values], **curve)
        return fbx

    def assert_height(self, fbx, time, height):
        self.assert_corners(fbx, placed(move([height] * 3)), "move", time, tolerance=3e-3)

    def test_level_tangents_ease_a_turn(self):
        fbx = self.lift("Lcl Rotation", 0, 80, flags=self.USER)
        self.assert_corners(fbx, placed(turn([80 * (3 * 0.3 ** 2 - 2 * 0.3 ** 3)] * 3)), "move", 0.3, tolerance=2e-3)

    def test_slopes_make_an_arc_between_equal_keys(self):
        self.assert_height(self.lift("Lcl Translation", 0, 0, flags=self.USER, slopes=(4, -4)), 0.3, 4 * 0.3 * 0.7)

    def test_weights_move_the_handles_in_time(self):
        fbx = self.lift("Lcl Translation", 0, 1, flags=self.USER | self.WEIGHTED, weights=(0.8, 0.1))
        self.assert_height(fbx, (3 * 0.8 + 3 * 0.9 + 1) / 8, 0.5)  # the middle of the Bézier curve

    def test_automatic_and_tcb_keys_make_a_catmull_rom_spline(self):
        for flags in self.AUTOMATIC, self.TCB:
            self.assert_height(self.lift("Lcl Translation", 0, 0.1, 0.4, 0.9, flags=flags), 1.5, 0.1 * 1.5 ** 2)

    def test_a_clamped_key_does_not_overshoot(self):
        self.assert_height(self.lift("Lcl Translation", 0, 1, 1, 0, flags=self.AUTOMATIC | self.NO_OVERSHOOT), 1.3, 1)

    def test_a_morph_is_eased(self):
        fbx = Fbx()
        channel = fbx.add("Deformer", "smile", "BlendShapeChannel", fbx.add("Deformer", "", "BlendShape", fbx.mesh(fbx.model("face"))))
        fbx.add("Geometry", "smile", "Shape", channel, ("Indexes", [Array("i", [1])], []), ("Vertices", [Array("d", [0, 0, 1])], []))
        fbx.animate(channel, "DeformPercent", (0,), (100,), flags=self.USER)
        self.assert_corners(fbx, [(0, 0, 0), (1, 0, 3 * 0.3 ** 2 - 2 * 0.3 ** 3), (0, 1, 0)], "move", 0.3, tolerance=2e-3)


class Meshes(FbxTest):
    def test_a_hidden_mesh_is_left_out_with_those_below_it_but_not_a_hidden_armatures_skin(self):
        fbx = Fbx()
        hidden = fbx.model("ghost", Visibility=0.0)
        fbx.link(fbx.mesh(hidden), fbx.model("hat", hidden))
        armature = fbx.model("armature", Visibility=0.0, Lcl_Translation=(2, 0, 0))
        fbx.skin(fbx.mesh(fbx.model("skin", armature)), fbx.model("bone", armature, "LimbNode"), product())
        self.assert_corners(fbx, placed(move((2, 0, 0))))
        self.assertRegex(self.info(fbx), '"ghost" is hidden.*\n.*"hat" is hidden')

    def test_a_blend_shape_needs_no_normals_and_rests_at_the_files_weight(self):
        fbx = Fbx()
        deformer = fbx.add("Deformer", "", "BlendShape", fbx.mesh(fbx.model("face", GeometricScaling=(2, 2, 2))))
        channel = fbx.add("Deformer", "smile", "BlendShapeChannel", deformer, properties({"DeformPercent": 25.0}))
        fbx.add("Geometry", "smile", "Shape", channel, ("Indexes", [Array("i", [1])], []), ("Vertices", [Array("d", [0, 0, 2])], []))
        self.assert_corners(fbx, [(0, 0, 0), (2, 0, 1), (0, 2, 0)])

    def test_the_triangles_of_a_concave_polygon_cover_it_once(self):
        chance = random.Random(2)
        stars = [[(math.cos(2 * math.pi * i / count) * reach, math.sin(2 * math.pi * i / count) * reach)
                  for i in range(count) for reach in [chance.uniform(0.1, 1)]] for count in (4, 4, 4, 5, 9, 40, 300)]
        frame = [(0, 0), (1, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)]
        for polygon in *stars, frame, frame[::-1], frame[3:] + frame[:3]:
            lines = [f"v {x} 0 {y}" for x, y in polygon] + ["f " + " ".join(str(i + 1) for i in range(len(polygon)))]
            corners = [(x, z) for x, _, z in self.corners(self.write("a.obj", "\n".join(lines)))]
            areas = [area(corners[i:i + 3]) / area(polygon) for i in range(0, len(corners), 3)]
            self.assertGreaterEqual(min(areas), -1e-6)
            self.assertAlmostEqual(sum(areas), 1, 4)

    def test_a_skinned_mesh_with_keys_or_instances_of_its_own_is_named(self):
        fbx = Fbx()
        body, bone = fbx.model("body"), fbx.model("bone", 0, "LimbNode")
        geometry = fbx.mesh(body)
        fbx.skin(geometry, bone, product())
        fbx.animate(bone, "Lcl Translation", (0, 0, 0), (1, 0, 0))
        self.assertNotIn("skinned mesh", self.info(fbx))
        fbx.animate(body, "Lcl Translation", (0, 0, 0), (0, 1, 0))
        fbx.link(geometry, fbx.model("twin"))
        info = self.info(fbx)
        for words in '"body" follows only its bones', '"body" shares its skinned mesh':
            self.assertIn(words, info)

    def test_what_is_not_played_as_the_file_means_it_is_warned_of(self):
        fbx = Fbx()
        model = fbx.model("shape")
        fbx.add("Geometry", "", "NurbsSurface", model)
        fbx.animate(model, "Lcl Translation", (0, 0, 0), (1, 0, 0))
        fbx.animate(model, "Lcl Translation", (0, 0, 0), (0, 1, 0))
        fbx.model("torch", subtype="Light")
        info = self.info(fbx)
        for words in 'no triangles in "shape"', '"move" has layers', "lights are left out":
            self.assertIn(words, info)

    def test_a_file_cut_anywhere_is_read_or_refused(self):
        fbx = Fbx()
        fbx.animate(fbx.model("bone"), "Lcl Scaling", (1, 1, 1), (2, 2, 2))
        for data in fbx.text(), fbx.binary(7400):
            for size in range(1, len(data), len(data) // 12):
                self.assertNotIn("crashed", self.sinew("info", self.write("a.fbx", data[:size]), code=None).stderr)


class Versions(FbxTest):
    STAND_IN = """
        unsigned aiGetVersionMajor(void) { return %d; }
        unsigned aiGetVersionMinor(void) { return %d; }
        unsigned aiGetVersionPatch(void) { return 99; }
        void *aiCreatePropertyStore(void) { return 0; }
        void aiSetImportPropertyInteger(void) {}
        void *aiImportFileExWithProperties(void) { return 0; }
        const char *aiGetErrorString(void) { return "the stand-in was asked"; }
    """

    def install_assimp(self, major, minor):
        name = ctypes.util.find_library("assimp")
        if not shutil.which("cc") or not name or ".so" not in name:
            self.skipTest("needs a C compiler, and Assimp as a shared library")
        self.run_command("cc", "-shared", "-fPIC", self.write("stand_in.c", self.STAND_IN % (major, minor)), "-o", name)
        self.environment["LD_LIBRARY_PATH"] = str(self.folder)

    def test_another_version_does_not_use_the_cache_and_an_unknown_one_is_refused(self):
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        fbx = Fbx()
        fbx.mesh(fbx.model("shape"))
        self.info(fbx)
        self.install_assimp(5, 3)
        self.assert_refused("a.fbx", "the stand-in was asked")
        self.install_assimp(4, 1)
        self.assert_refused("a.fbx", "Assimp 4.1 is installed, and Sinew was compiled for")


class SharedCases(FbxTest):
    def case(self, name):
        return self.shared_model("../cases/files/" + name)

    def test_a_geometric_transform_gives_the_points_of_the_obj_that_max_wrote(self):
        inches = [(x, z, -y) for x, y, z in self.corners(self.case("max_geometry_transform.obj"))]  # it has Z up
        for point in self.corners(self.case("max_geometry_transform_7700_ascii.fbx")):
            self.assertLess(min(math.dist([part / 0.0254 for part in point], other) for other in inches), 0.001)

    def test_a_pbr_material_has_its_base_texture_and_its_normal_map(self):
        self.assertIn("images: 2", self.sinew("info", self.case("maya_shaderfx_pbs_material_7700_binary.fbx")).stdout)


if __name__ == "__main__":
    support.main()
