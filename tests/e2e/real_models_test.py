"""Other people's files: the shared models against their references, and Debian's assimp-testmodels."""

import collections
import re
from pathlib import Path

import support
from gltf import Gltf
from model_support import ModelTest

ASSIMP_MODELS = Path("/usr/share/assimp/models")
CMU_UNIT = 0.056444

# Prints the model's longest side, then how far each row of the reference is from model:sample.
COMPARE = """
    function sinew.load(args)
      local model = sinew.model(args[1], { scale = tonumber(args[3]) })
      local corner = sinew.vec3(1, 1, 1) * (args[2]:find("point111") and 1 or 0)
      print(math.max(model.size:unpack()))
      for line in io.lines(args[2]) do
        local clip, time, name, x, y, z = line:match("^(.-)\\t(.-)\\t(.-)\\t(.-)\\t(.-)\\t(.-)$")
        if tonumber(time) then
          local joint = assert(model:sample(clip, tonumber(time))[name], name)
          local scaled = sinew.vec3(corner.x * joint.scale.x, corner.y * joint.scale.y, corner.z * joint.scale.z)
          local point = joint.position + joint.rotation * scaled
          print(clip, time, point:distance{ tonumber(x), tonumber(y), tonumber(z) })
        end
      end
    end
"""


class SharedModels(ModelTest):
    def compare(self, reference):
        """The tolerance of 2 mm per 2 m of model, and for each clip the worst error at each of its times."""
        stem = re.sub(r"(\.rotation|\.scale)?(\.point111)?\.tsv$", "", reference.name)
        model = next(path for path in reference.parent.parent.iterdir() if path.stem == stem and path.suffix != ".bin")
        size, *rows = self.lua(COMPARE, model, reference, CMU_UNIT if model.suffix == ".bvh" else 1).stdout.splitlines()
        clips = collections.defaultdict(dict)
        for clip, time, error in (row.split("\t") for row in rows):
            clips[clip][time] = max(clips[clip].get(time, 0), float(error))
        return max(float(size), 2) / 1000, {clip: list(errors.values()) for clip, errors in clips.items()}

    def test_every_file_loads_but_the_one_that_assimp_aborts_on(self):
        for path in sorted(self.shared_model("CREDITS.md").parent.glob("*.*")):
            if path.suffix in (".md", ".bin"):
                continue
            with self.subTest(path.name):
                result = self.sinew("info", path, code=None)
                if result.returncode != 0 and path.name == "motionbuilder_properties.fbx":
                    self.assert_refused(path, "Assimp crashed", "Blender")
                else:
                    self.assertEqual(result.returncode, 0, result.stderr)

    def test_sampled_joints_agree_with_the_references(self):
        for reference in sorted(self.shared_model("reference").iterdir()):
            with self.subTest(reference.name):
                tolerance, clips = self.compare(reference)
                if reference.name == "max_zup_skin.tsv":
                    continue  # three.js is off at all four times, so the next test has ufbx's figures
                worst = max(max(errors) for errors in clips.values())
                print(f"{reference.name}: {worst * 1000:.3f} mm, of {tolerance * 1000:.1f} allowed")
                self.assertLessEqual(worst, tolerance)

    def test_cubic_keys_with_z_up_agree_with_ufbx(self):
        reference = self.write("ufbx.tsv", "".join(f"Take 001\t{row}\n".replace("|", "\t") for row in (
            "0.0904|Bone005|-0.165376|0.461781|0.190987", "0.2968|Bone005|0.140089|0.573799|0.045275",
            "0.4936|Bone005|0.326453|0.318293|-0.435708", "0.7096|Bone005|0.110244|-0.104691|-0.674644")))
        _, *rows = self.lua(COMPARE, self.shared_model("max_zup_skin.fbx"), reference, 1).stdout.splitlines()
        self.assertLess(max(float(row.split("\t")[2]) for row in rows), 0.002)

    def test_skinned_vertices_follow_the_gltf_formula(self):
        for name, clip, time in [
            ("quaternius_mannequin.gltf", "Jog_Fwd_Loop", 0.31), ("kaykit_knight.glb", "Running_A", 0.27),
            ("quaternius_platformer.glb", "CharacterArmature|Run", 0.2), ("khronos_cesium_man.glb", "#0", 0.71),
            ("khronos_fox_integer_data.glb", "Run", 0.45),
        ]:
            with self.subTest(name):
                path = self.shared_model(name)
                self.assert_points_near(self.corners(path, clip, time), Gltf.read(path).corners(clip, time), 0.002)

    def test_info_gives_size_joints_clips_travel_and_warnings(self):
        fox = self.sinew("info", self.shared_model("khronos_fox.glb")).stdout
        for part in ("joints: 24", "b_Tail03_014", "Survey", "humanoid: no", "warning: it is 155 m long"):
            self.assertIn(part, fox)
        self.assertRegex(self.sinew("info", self.shared_model("pab_locomotions.fbx")).stdout,
                         r"walk +1\.333 s +root travels 1\.425 m")
        self.assertIn("1.83 m tall", self.sinew("info", self.shared_model("pab_mesh.fbx")).stdout)

    def test_the_playground_takes_a_character_from_the_current_folder(self):
        self.write("mine/knight.glb", self.shared_model("kaykit_knight.glb").read_bytes())
        self.assertEqual(self.sinew("demo", "playground", "--headless", "--ticks", 5, "--", "mine/knight.glb").stderr, "")

    def test_fbx_and_obj_meshes_come_in_metres_with_y_up(self):
        self.assertIn("4 m wide, 4 m tall, 4 m long", self.sinew("info", self.shared_model("kaykit_stairs.obj")).stdout)
        self.assertIn("4 m wide, 4 m tall, 4 m long", self.sinew("info", self.shared_model("kaykit_slope.fbx")).stdout)

    def test_sparse_values_replace_dense_ones(self):
        self.assertEqual(max(y for _, y, _ in self.corners(self.shared_model("khronos_sparse.gltf"))), 4)


class AssimpTestModels(ModelTest):
    # Files that are damaged on purpose or need what Sinew lacks, with the words that must say why.
    REFUSED = {
        "glTF2/BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb": "infinite",
        "glTF2/IndexOutOfRange/AllIndicesOutOfRange.gltf": "out of bounds",
        "glTF2/IndexOutOfRange/IndexOutOfRange.gltf": "out of bounds",
        "glTF2/MissingBin/BoxTextured.gltf": "no such file",
        "glTF2/RecursiveNodes/RecursiveNodes.gltf": "cycle",
        "glTF2/SchemaFailures/sceneWrongType.gltf": "not a number",
        "glTF2/TestNoRootNode/NoScene.gltf": "scene 0",
        "glTF2/wrongTypes/badArray.gltf": "not an array",
        "glTF2/wrongTypes/badExtension.gltf": "not an object",
        "glTF2/wrongTypes/badObject.gltf": "not an object",
        "glTF2/wrongTypes/badUint.gltf": "whole number",
        "FBX/transparentTest.fbx": "Assimp cannot read it",  # its zero bytes have become spaces
        "OBJ/box_UTF16BE.obj": "UTF-16",
    }

    def test_ordinary_files_load_and_the_others_say_why_not(self):
        if not ASSIMP_MODELS.exists():
            self.skipTest("needs the package assimp-testmodels")
        for folder in ("glTF2", "FBX", "BVH", "OBJ"):
            for path in sorted((ASSIMP_MODELS / folder).rglob("*")):
                if path.suffix.lower() not in (".gltf", ".glb", ".fbx", ".bvh", ".obj"):
                    continue
                name = str(path.relative_to(ASSIMP_MODELS))
                with self.subTest(name):
                    if name in self.REFUSED:
                        self.assert_refused(path, self.REFUSED[name])
                    else:
                        self.sinew("info", path)


if __name__ == "__main__":
    support.main()
