"""A rig that cannot be fitted is named by `sinew info` and by its first ragdoll, with what to set."""

import support
from gltf import UNSIGNED_BYTE, Gltf
from model_support import ModelTest

# The mannequin's joints, each with a triangle of skin, and whatever `change` adds.
GAME = """
    local vec3, mannequin = sinew.vec3, require("sinew.mannequin")
    local joints, skin, rest = {}, { positions = {}, triangles = {}, weights = {} }, mannequin:sample()
    local meshes = { skin }
    local function cover(joint, at, size)
      for _, corner in ipairs{ vec3(0, 0, 0), vec3(size, 0, 0), vec3(0, 0, size) } do
        table.insert(skin.positions, at + corner)
        table.insert(skin.weights, { [joint] = 1 })
      end
      table.insert(skin.triangles, { #skin.positions - 2, #skin.positions - 1, #skin.positions })
    end
    for _, node in ipairs(mannequin:nodes()) do
      if mannequin.humanoid[node.name] then
        local above = node.parent and rest[node.parent].position or vec3(0, 0, 0)
        table.insert(joints, { name = node.name, parent = node.parent, position = node.position - above })
        cover(node.name, node.position, 0.1)
      end
    end
    %s
    local model = sinew.model{ name = "figure", joints = joints, meshes = meshes }
    for i = 1, 2 do %s end
"""
LIMP = "sinew.character{ model = model }:ragdoll()"
LIMP_BY_MACHINE = """
    sinew.character{ model = model, machine = sinew.state_machine("fall" .. i, {
      start = "up", states = { up = { ragdoll = { root = "head" } }, down = { ragdoll = {} } },
      transitions = { { from = "up", to = "down", when = function() return true end } } }) }
"""
PET = 'table.insert(joints, { name = "pet", position = { 3, 0, 0 } }) cover("pet", vec3(3, 0, 0), 0.3)'


class FitAdviceTest(ModelTest):
    def advice(self, change, action=LIMP):
        self.write("main.lua", GAME % (change, action))
        return self.sinew("run", ".", "--headless", "--ticks", 3).stderr.splitlines()

    def assert_advice(self, lines, words):
        self.assertEqual(len(lines), 1, lines)
        self.assertIn(words, lines[0])

    def test_a_rig_that_fits_gets_none(self):
        self.assertEqual(self.advice(""), [])

    def test_skin_that_no_limb_carries_is_named_once_and_only_for_a_ragdoll(self):
        self.assert_advice(self.advice(PET), 'rig = { ["pet"] = true }')
        self.assert_advice(self.advice(PET, LIMP_BY_MACHINE), 'rig = { ["pet"] = true }')
        self.assertEqual(self.advice(PET, "sinew.character{ model = model }"), [])
        self.assertEqual(self.advice(PET, "sinew.character{ model = model, rig = { pet = true } }:ragdoll()"), [])

    def test_large_props_are_listed(self):
        props = """for _, name in ipairs{ "spear", "staff" } do
          table.insert(meshes, { name = name, triangles = { { 1, 2, 3 } },
                                 positions = { { 0, 1, 0 }, { 0, 1, 1 }, { 0.01, 1, 0 } } })
        end"""
        self.assert_advice(self.advice(props), 'exclude = { "spear", "staff" }')

    def test_a_body_that_does_not_stand_on_its_origin_is_named(self):
        lower = """joints[1].position = joints[1].position - vec3(0, 1, 0)
          for i, point in ipairs(skin.positions) do skin.positions[i] = point - vec3(0, 1, 0) end"""
        self.assert_advice(self.advice(lower), "below its origin")

    def test_info_says_what_to_set_for_a_rig_with_no_legs(self):
        file = Gltf()
        file.add("nodes", name="top", children=[1])
        file.add("nodes", name="end", translation=[0, 1, 0])
        file.add("skins", joints=[0, 1])
        self.assertIn("feet = { legs =", self.sinew("info", self.write("stick.glb", file.binary())).stdout)

    def stair_advice(self, leg=0.42, ankles=True, extra=None):
        """For a humanoid with a triangle of skin at each joint. `extra` is a joint's name, parent and place."""
        hips = 0.08 + 2 * leg
        bones = [("Hips", None, (0, hips, 0)), ("Spine", "Hips", (0, hips + 0.1, 0)),
                 ("Neck", "Spine", (0, 1.5, 0)), ("Head", "Neck", (0, 1.7, 0))]
        for side, x in (("Left", 1), ("Right", -1)):
            chains = (("Spine", [("Arm", (0.2, 1.4)), ("ForeArm", (0.5, 1.4)), ("Hand", (0.75, 1.4))]),
                      ("Hips", [("UpLeg", (0.1, hips)), ("Leg", (0.1, 0.08 + leg)), ("Foot", (0.1, 0.08))][:2 + ankles]))
            for parent, chain in chains:
                for name, (out, up) in chain:
                    bones.append((side + name, parent, (x * out, up, 0)))
                    parent = side + name
        bones += [extra] if extra else []
        file, names, places = Gltf(), [bone[0] for bone in bones], {bone[0]: bone[2] for bone in bones}
        points, binds = [], []
        for name, parent, (x, y, z) in bones:
            children = [i for i, bone in enumerate(bones) if bone[1] == name]
            file.add("nodes", name=name, translation=[a - b for a, b in zip((x, y, z), places.get(parent, (0, 0, 0)))],
                     **({"children": children} if children else {}))
            low = 0 if name.endswith("Foot") or (not ankles and name in ("LeftLeg", "RightLeg")) else y - 0.05
            points += [(x, low, z), (x, low, z + 0.1), (x + 0.02, y + 0.1, z)]
            binds.append((1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1))
        joints = file.accessor([(i // 3, 0, 0, 0) for i in range(len(points))], UNSIGNED_BYTE)
        mesh = file.mesh(points, {"JOINTS_0": joints, "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * len(points))})
        skin = file.add("skins", joints=list(range(len(names))), inverseBindMatrices=file.accessor(binds))
        file.add("nodes", name="skin", mesh=mesh, skin=skin)
        lines = self.sinew("info", self.write("walker.glb", file.binary())).stdout.splitlines()
        return [line for line in lines if line.startswith("on stairs:")]

    def test_info_says_what_will_stray_on_stairs(self):
        self.assertEqual(self.stair_advice(), [])
        self.assert_advice(self.stair_advice(leg=0.175), "keep steps under 10 cm")
        self.assert_advice(self.stair_advice(ankles=False), "no ankles")
        self.assert_advice(self.stair_advice(extra=("Cape", "Spine", (0, 0.1, -0.3))), '"Cape" hangs lower')
        self.assert_advice(self.stair_advice(extra=("Blade", "LeftHand", (0.75, 1.4, 0.8))), '"Blade" reaches far')


if __name__ == "__main__":
    support.main()
