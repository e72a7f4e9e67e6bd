"""A VRM avatar's map of bones and its spring bones, in both versions of the format."""

import math

import support
from gltf import Gltf
from model_support import ModelTest

TRUNK = [("hips", None, (0, 1, 0)), ("spine", "hips", (0, 0.2, 0)), ("neck", "spine", (0, 0.3, 0)),
         ("head", "neck", (0, 0.1, 0))]
# By its shape alone, the twist bone would be taken for the upper arm.
LIMBS = [("UpperArm", "spine", (0.2, 0.25, 0)), ("ArmTwist", "UpperArm", (0.02, 0, 0)),
         ("LowerArm", "ArmTwist", (0.26, 0, 0)), ("Hand", "LowerArm", (0.25, 0, 0)),
         ("UpperLeg", "hips", (0.1, -0.05, 0)), ("LowerLeg", "UpperLeg", (0, -0.45, 0)),
         ("Foot", "LowerLeg", (0, -0.5, 0))]
HAIR_LENGTH, STIFFNESS, GRAVITY = 0.2, 2, 0.2

PRINT_HAIR = """
    local model = sinew.model("avatar.vrm", { scale = %g })
    local hero = sinew.character{ model = model, controller = false, springs = %s }
    %s
    function sinew.quitting() print((hero:joint("hair_end") - hero:joint("hair")):unpack()) end
"""


def avatar(version, stiffness=STIFFNESS):
    """Its joints' names say nothing. Returns it, and each bone's node."""
    file, nodes = Gltf(), {}

    def add(bone, parent, translation, name=None):
        nodes[bone] = file.add("nodes", name=name or f"b{len(nodes)}", translation=translation)
        if parent:
            file.json["nodes"][nodes[parent]].setdefault("children", []).append(nodes[bone])

    for bone in TRUNK:
        add(*bone)
    for side, sign in (("left", 1), ("right", -1)):
        for bone, parent, (x, y, z) in LIMBS:
            add(side + bone, parent if parent in nodes else side + parent, (sign * x, y, z))
    bones = {bone: node for bone, node in nodes.items() if "Twist" not in bone}
    add("hair", "head", (0, 0.1, -0.1), "hair")
    add("hair_end", "hair", (0, 0, -HAIR_LENGTH), "hair_end")
    file.add("skins", joints=list(range(nodes["hair"])))
    settings = {"gravityPower": GRAVITY, "dragForce": 0.4}
    if version == 0:
        group = {"bones": [nodes["hair"]], "center": -1, "stiffiness": stiffness,
                 "gravityDir": {"x": 0, "y": -1, "z": 0}, **settings}
        extensions = {"VRM": {"humanoid": {"humanBones": [{"bone": bone, "node": bones[bone]} for bone in bones]},
                              "secondaryAnimation": {"boneGroups": [group]}}}
    else:
        joints = [{"node": nodes["hair"], "stiffness": stiffness, **settings}, {"node": nodes["hair_end"]}]
        extensions = {"VRMC_vrm": {"humanoid": {"humanBones": {bone: {"node": bones[bone]} for bone in bones}}},
                      "VRMC_springBone": {"springs": [{"joints": joints}]}}
    file.json.update(extensions=extensions, extensionsUsed=list(extensions))
    return file, nodes


class VrmTest(ModelTest):
    def hair(self, scale=1, springs="true", extra=""):
        self.write("main.lua", PRINT_HAIR % (scale, springs, extra))
        _, y, z = map(float, self.sinew("run", ".", "--headless", "--ticks", 180).stdout.split())
        return math.atan2(-y, -z)

    def test_the_map_names_the_limbs(self):
        for version in (0, 1):
            file, nodes = avatar(version)
            info = self.sinew("info", self.write("avatar.vrm", file.binary())).stdout
            for bone, role in (("head", "head"), ("leftUpperArm", "upper_arm_l"), ("rightLowerArm", "forearm_r"),
                               ("rightFoot", "foot_r")):
                self.assertIn(f" b{nodes[bone]}  ({role})", info)
            self.assertNotIn("warning", info)

    def test_hair_sags_as_the_specification_has_it_at_any_scale(self):
        for version, scale in ((0, 1), (1, 1), (1, 3)):
            self.write("avatar.vrm", avatar(version)[0].binary())
            self.assertAlmostEqual(self.hair(scale), math.atan2(GRAVITY, STIFFNESS), delta=0.005)

    def test_a_game_can_turn_the_springs_off_or_put_its_own_in_their_place(self):
        self.write("avatar.vrm", avatar(1)[0].binary())
        self.assertAlmostEqual(self.hair(springs="false"), 0, delta=1e-4)
        self.assertAlmostEqual(self.hair(extra="hero.springs = false"), 0, delta=1e-4)
        self.assertAlmostEqual(self.hair(extra='hero:spring{ root = "hair", collide = false }'), 0, delta=1e-4)
        self.assertAlmostEqual(self.hair(extra="hero.model = sinew.model(model, { scale = 2 })"),
                               math.atan2(GRAVITY, STIFFNESS), delta=0.005)

    def test_a_faulty_extension_is_named(self):
        self.assert_refused(self.write("a.vrm", avatar(1, stiffness=-1)[0].binary()), 'spring of node "hair"')
        file, nodes = avatar(1)
        bones = file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]
        bones["leftFoot"]["node"] = 999
        self.assert_refused(self.write("b.vrm", file.binary()), "VRM", "999")
        bones["leftFoot"]["node"] = nodes["hair"]
        self.assertIn("map of bones is ignored", self.sinew("info", self.write("c.vrm", file.binary())).stdout)


if __name__ == "__main__":
    support.main()
