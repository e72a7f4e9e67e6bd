"""sinew.scene: what a file's objects become, and what exporting it again does to a running game."""

import math
import random
import re
import shutil

from gltf import UNSIGNED_SHORT, unit
from levels import CORNERS, TOP, Level
from live_game import LiveGame, LiveTest
from support import SHARED, SOURCE, main

QUARTER_TURN = (0, math.sqrt(0.5), 0, math.sqrt(0.5))
START = """
    local physics, vec3 = sinew.physics, sinew.vec3
    local function from_above(x, z) return physics.raycast({ x, 50, z }, { 0, -1, 0 }, 100) end
"""


class SceneTest(LiveTest):
    def check(self, level, body, options="nil"):
        """Runs the body of a Lua test, in which `level` is the scene. Returns its warnings."""
        self.write("level.glb", level if isinstance(level, bytes) else level.binary())
        self.write("scene_test.lua", f"""{START}
            sinew.test("scene", function(t) local level = sinew.scene("level.glb", {options}) {body}
            sinew.validate() end)""")
        return self.sinew("test", "scene_test.lua", "--threads", 1).stderr

    def refusal(self, level, script=""):
        self.write("level.glb", level.binary())
        self.write("main.lua", f'local level = sinew.scene("level.glb") {script}')
        return self.sinew("run", ".", "--headless", "--ticks", 1, code=1).stderr


class Conventions(SceneTest):
    def test_suffixes_are_read_as_godot_reads_them(self):
        level = Level()
        for i, name in enumerate(["Plain", "A-col", "B-convcol", "C-colonly.001", "D-ConvColOnly", "E-rigid"]):
            level.box(name, (4 * i, 0, 0))
        level.box("Child", (0, 0, 4), parent=level.box("F-noimp", (-4, 0, 0)))
        self.check(level, """
            for name, expected in pairs {
              Plain = "static mesh true", A = "static mesh true", B = "static hull true", ["C.001"] = "static mesh false",
              D = "static hull false", E = "dynamic hull true",
            } do
              local body = level:get(name).body
              t:equal(("%s %s %s"):format(body.type, body.shape.type, body.visible), expected, name)
            end
            t:equal({ level:find("F"), level:find("Child"), from_above(-4, 0), from_above(-4, 4) }, {})
            t:equal(#level:all(), 6)""")

    def test_properties_choose_the_body(self):
        level = Level()
        level.floor()
        level.box("Crate", (0, 3, 0), (1, 1, 1), body="dynamic", mass=12, friction=0.25, can_sleep=0, ignores="a, b")
        level.box("Ball", (4, 3, 0), (1, 1, 1), body="dynamic", shape="sphere")
        level.box("Fog", (8, 1, 0), body="none")
        level.box("Door", (-8, 1, 0), (1, 2, 0.2), body="kinematic", shrink=0.03)
        level.empty("Zone", (0, 1, 0), (4, 2, 6), body="sensor", kind="trigger")
        level.empty("Start", (1, 0, 2), rotation=QUARTER_TURN, kind="start")
        self.check(level, """
            local crate, zone, entered = level:find("Crate").body, level:find("Zone").body, {}
            t:equal({ crate.mass, crate.friction, crate.can_sleep, crate.ignores }, { 12, 0.25, false, { "a", "b" } })
            t:equal({ zone.sensor, zone.visible, zone.shape.size }, { true, false, vec3(4, 2, 6) })
            t:equal(level:find("Ball").body.shape, physics.sphere(0.5))
            t:near(level:find("Door").body.shape.size, vec3(0.94, 1.94, 0.14), 1e-4)
            t:equal({ level:find("Fog").body, level:find("Start").body }, {})
            t:equal(level:node_at(from_above(8, 0)).name, "Floor")
            t:near(level:all { kind = "start" }[1].rotation * { 0, 0, 1 }, vec3(1, 0, 0), 1e-6)
            zone:on("enter", function(_, other) entered[other] = true end)
            t:step(120)
            t:near(crate.position.y, 0.5, 0.01)
            t:equal(entered[crate], true)
            level:destroy()
            t:equal(physics.bodies(), {})""")

    def test_any_hierarchy_of_transforms_collides_where_the_file_puts_it(self):
        level = Level()
        parent = level.empty("Stretch", (1, 2, 3), (6, 2, -1), rotation=(0.1, 0.2, 0.3, 0.9))
        level.box("Same", (2, 0, 0), (1, 1, 2), parent=parent, rotation=(0.4, 0.1, 0, 0.8))
        level.box("Same", (-5, 1, 0), (-2, 1, 3), rotation=QUARTER_TURN)
        self.check(level, """
            local points, triangles = level.model:triangles()
            local turn = sinew.quat.euler(1, 0, 0)
            for _, corners in ipairs(triangles) do
              local a, b, c = turn * points[corners[1]], turn * points[corners[2]], turn * points[corners[3]]
              local normal, middle = (b - a):cross(c - a):normalized(), (a + b + c) / 3 + { 0, 5, 0 }
              t:near(physics.raycast(middle + normal * 0.1, -normal, 1).point, middle, 1e-3)
            end
            t:equal(#triangles, 24)""", "{ position = { 0, 5, 0 }, rotation = sinew.quat.euler(1, 0, 0) }")

    def test_copies_of_a_mesh_share_one_model(self):
        level = Level()
        for i in range(20):
            level.box("Tile", (3.3 * i, 0, 0), (2, 0.6, 1), rotation=(0, math.sin(i), 0, math.cos(i)))
        self.check(level, "for _, node in ipairs(level:all()) do t:equal(node.body.model, level:find('Tile').body.model) end")

    def test_a_hit_or_a_contact_gives_its_node_and_material(self):
        level = Level()
        level.box("Hill", (0, 0, 0), (8, 2, 8), mesh=level.turf(), wet=1)
        self.check(level, """
            local hill, met = level:find("Hill")
            local top, side = level:node_at(from_above(1, 2)), level:node_at(physics.raycast({ 9, 0, 1 }, { -1, 0, 0 }, 9))
            t:equal({ top == hill, side == hill, top.material.name, side.material.name }, { true, true, "Grass", "Earth" })
            t:equal(top.properties, { kind = "turf", wet = 1 })
            local ball = physics.body { shape = physics.sphere(0.2), position = { 1, 2, 1 } }
            ball:on("contact", function(_, _, contact) met = level:node_at(contact) end)
            t:step(60)
            t:equal(met.material.properties.sound, "grass")
            t:equal({ level:node_at(nil), level:node_at(ball) }, {})""")

    def test_children_of_a_loose_prop_go_with_it(self):
        level = Level()
        level.floor()
        cart = level.box("Cart", (0, 3, 0), body="dynamic")
        level.box("Load", (0, 1.5, 0), (1, 1, 1), parent=cart)
        level.lamp("Lamp", (0, 3, 0), parent=cart, range=7, shadows=0)
        self.check(level, """
            t:step(120)
            local lamp = level:find("Lamp").light
            t:equal({ level:find("Load").body, level:node_at(from_above(0, 0)).name }, { level:find("Cart").body, "Load" })
            t:near({ from_above(0, 0).point.y, lamp.position.y }, { 3, 4 }, 0.02)
            t:equal({ lamp.range, lamp.shadows, lamp.intensity }, { 7, false, 10 })
            t:equal(#level:find("Cart").children, 2)""")

    def test_a_camera_gives_its_view(self):
        level = Level()
        level.camera("Eye", (1, 2, 3), rotation=QUARTER_TURN)
        self.check(level, """
            sinew.camera.orbit { 0, 0, 0 }
            sinew.camera.use(level:find("Eye"))
            t:step(5)
            t:near({ sinew.camera.position, sinew.camera.forward, sinew.camera.fov }, { vec3(1, 2, 3), vec3(-1, 0, 0), 0.7 }, 1e-5)""")

    def test_a_camera_keeps_its_top_up_however_it_is_turned_and_may_be_orthographic(self):
        level, chance, half = Level(), random.Random(1), math.sqrt(0.5)
        turns = [(-half, 0, 0, half), (-0.5, 0.5, 0.5, 0.5), (half, 0, 0, half), (0, 0, 1, 0)]
        for i, turn in enumerate(turns + [unit([chance.gauss(0, 1) for _ in range(4)]) for _ in range(12)]):
            level.camera("Eye", (7, 30, -3), rotation=turn, height=i % 2 * 10)
        self.check(level, """
            local width, height = sinew.gfx.size()
            for i, node in ipairs(level:all()) do
              sinew.camera.use(node)
              local point, scale = node.position + node.rotation * { 1, 2, -8 }, i % 2 == 0 and 0.1 or 1 / (16 * math.tan(0.35))
              local x, y = sinew.camera.to_screen(point)
              t:near({ x, y }, { width / 2 + scale * height, height / 2 - 2 * scale * height }, 0.05, i)
              local origin, direction = sinew.camera.ray(x, y)
              t:near((point - origin):normalized(), direction, 1e-4, i)
              if i == 2 then t:near(sinew.camera.on_ground(0, 1), node.rotation * { 0, 1, 0 }, 1e-5) end
            end
            sinew.camera.orbit { 0, 0, 0 }
            t:equal({ sinew.camera.roll, sinew.camera.orthographic }, { 0, 10 })""", "{ rotation = sinew.quat.euler(1, 0, 0) }")

    def test_a_round_shape_lies_along_its_mesh_and_a_childs_shape_turns_with_it(self):
        level = Level()
        for i, (shape, size) in enumerate([("cylinder", (3, 0.6, 0.6)), ("capsule", (0.6, 0.6, 3)), ("cylinder", (2, 2, 0.3)),
                                           ("cylinder", (2, 0.3, 2)), ("capsule", (0.6, 2, 0.6)), ("cylinder", (1, 1, 1))]):
            level.box("Round", (5 * i, 0, 0), size, shape=shape, size_wanted=size)
        level.box("Plank", (0, 0, 0), (8, 0.2, 0.2), parent=level.box("Cart", (0, 0, 9), body="dynamic"),
                  rotation=(0, math.sin(math.pi / 8), 0, math.cos(math.pi / 8)), shape="box")
        self.check(level, """
            for i, node in ipairs(level:all()) do
              if node.name == "Round" then t:near(node.body.shape.size, vec3(node.properties.size_wanted), 0.01, i) end
            end
            t:near({ from_above(25.4, 0).point.y, from_above(10.8, 0).point.y }, { 0.5, 0.6 }, 0.02)
            t:equal({ from_above(2, 7) ~= nil, from_above(2, 11) ~= nil }, { true, false })""")

    def test_a_plane_can_be_solid(self):
        level = Level()
        sheet = level.mesh(CORNERS, indices=level.accessor(TOP, UNSIGNED_SHORT))
        slanted = level.mesh([(x, y * z, z) for x, y, z in CORNERS], indices=level.accessor(TOP, UNSIGNED_SHORT))
        level.box("Trigger", mesh=sheet, body="sensor", shrink=0.1)
        level.box("Pad", (4, 0, 0), mesh=sheet, shape="box")
        level.box("Ramp-convcol", (8, 0, 0), mesh=slanted)
        self.check(level, """
            t:near(level:get("Trigger").body.shape.size, vec3(1.8, 0.02, 1.8), 1e-3)
            t:near({ from_above(4, 0).point.y, from_above(8, 0.5).point.y }, { 1.01, 0.5 + 0.01 * math.sqrt(2) }, 1e-3)""")

    def test_mistakes_are_named(self):
        for properties, words in [
            ({"body": "dynamc"}, 'body must be one of "static", "dynamic"'), ({"shape": "cube"}, 'not "cube"'),
            ({"body": "dynamic", "mass": "heavy"}, "mass must be a number"), ({"shrink": 2}, "leaves nothing"),
            ({"navmesh": "no"}, 'navmesh must be 0 or 1, not "no"'), ({"visible": 2}, "visible must be 0 or 1"),
            ({"body": "dynamic", "shape": "mesh"}, 'cannot have the shape "mesh"'),
        ]:
            level = Level()
            level.box("Crate", **properties)
            message = self.refusal(level)
            self.assertIn('main.lua:1: level.glb: node "Crate": ', message)
            self.assertIn(words, message)
        level = Level()
        level.box("Crate", mass=3)
        for script, words in [
            ('level:get("Crat")', 'level.glb has no node "Crat" (did you mean "Crate"?)'),
            ('level:play("Crate")', "no keyframes"), ('sinew.camera.use(level:find("Crate"))', '"Crate" is not a camera'),
            ('sinew.camera.use(level:find("Eye"))', "not nil"), ("error()", "it has a mass but is static"),
        ]:
            self.assertIn(words, self.refusal(level, script))

    def test_too_many_lights_are_refused_by_name(self):
        level = Level()
        for i in range(4097):
            level.lamp(f"Lamp{i}")
        self.assertIn('node "Lamp4096": there are too many lights', self.refusal(level))

    def test_the_manuals_dungeon_plays(self):
        blocks = re.findall(r"^```lua\n(.*?)^```", (SOURCE / "docs/first-level.md").read_text(), re.MULTILINE | re.DOTALL)
        self.write("dungeon.glb", (SOURCE / "demos/dungeon/dungeon.glb").read_bytes())
        self.write("main.lua", "".join(blocks) + """
            for _, guard in ipairs(sinew.characters()) do
              guard:on("stagger", function() if guard ~= hero then sinew.quit(7) end end)
            end""")
        self.assertEqual(self.sinew("run", ".", "--headless", "--ticks", 1500, "--threads", 1, code=7).stderr, "")

    def test_a_refused_file_leaves_nothing_behind(self):
        bad = Level()
        bad.floor()
        bad.box("Crate", friction=-1)
        self.write("bad.glb", bad.binary())
        self.check(Level(), 't:fails(function() sinew.scene("bad.glb") end, "friction") t:equal(physics.bodies(), {})')


class Keyframes(SceneTest):
    def ferry(self, **properties):
        level = Level()
        self.deck = level.box("Ferry", (0, 0, 0), (4, 0.2, 4), **properties)
        level.keys(self.deck, "translation", [0, 0.5, 4.5], [(0, 0, 0), (0, 0, 0), (2, 2, 0)])
        return level

    def test_a_prop_follows_its_clip_and_carries_what_stands_on_it(self):
        self.check(self.ferry(), """
            local crate = physics.body { shape = physics.box(0.5, 0.5, 0.5), position = { 1, 0.35, 0 } }
            local rider = sinew.character { model = require("sinew.mannequin"), position = { -1, 0.1, 0 } }
            t:step(150)
            t:near(level:find("Ferry").body.position, vec3(1, 1, 0), 1e-3)
            t:near({ crate.position, rider.position }, { vec3(2, 1.35, 0), vec3(0, 1.1, 0) }, 0.03)""")

    def test_a_turn_that_would_stretch_a_body_is_named(self):
        for size, stretches in ((6, 2, 2), True), ((6, 2, 6), False), ((6, 6, 6), False):
            level = Level()
            mount = level.empty("Mount", parent=level.empty("Wall", (0, 0, 0), size))
            level.keys(level.box("Fan", parent=mount), "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN])
            level.keys(level.box("Lift", parent=mount), "translation", [0, 1], [(0, 0, 0), (1, 1, 0)])
            named = re.findall(r'node "(\w+)": it turns under the uneven scale of "(\w+)"', self.check(level, ""))
            self.assertEqual(named, [("Fan", "Wall")] * stretches, size)

    def test_instances_share_names_without_a_warning_but_one_objects_clips_do_not(self):
        level = Level()
        for i in range(2):
            door = level.box("Door", parent=level.empty(f"Room{i}", (9 * i, 0, 0)))
            level.keys(door, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN])
        self.assertEqual(self.check(level, "t:equal(level.model.warnings, {})"), "")
        level.keys(door, "translation", [0, 1], [(0, 0, 0), (0, 1, 0)])
        self.check(level, """t:equal(level.model.warnings[1]:match("more than one %a+"), "more than one clip")""")

    def test_an_open_loop_starts_again_without_throwing_things(self):
        self.check(self.ferry(), """
            local ferry = level:find("Ferry").body
            for _ = 1, 280 do
              t:step()
              assert(ferry.velocity:length() < 0.8)
            end
            t:near(ferry.position, vec3(), 1e-4)""")

    def test_a_constant_key_is_a_teleport_whether_it_is_sampled_or_not(self):
        frames = [i / 24 for i in range(49)]
        for path, there in ("translation", (6, 0, 0)), ("rotation", QUARTER_TURN):
            here = (0, 0, 0) if path == "translation" else (0, 0, 0, 1)
            for keys in ([0, 1, 2], [here, there, here], "STEP"), (frames, [there if 1 <= t < 2 else here for t in frames]):
                level = Level()
                blink = level.box("Blink", (0, 0, 0))
                level.keys(blink, path, *keys)
                level.box("Child", (0, 0, 4), parent=blink, body="kinematic")
                self.check(level, """
                    local child, most, balls = level:find("Child").body, 0, {}
                    for i, place in ipairs { { 3, 0, 0 }, { 3, 0, 4 }, { 2.8, 0, 2.8 } } do -- between where they appear
                      balls[i] = physics.body { shape = physics.sphere(0.1), position = place, gravity_scale = 0 }
                    end
                    local crate = physics.body { shape = physics.box(0.4, 0.4, 0.4), position = { 0.7, 1.2, 0.7 } }
                    local rider = sinew.character { model = require("sinew.mannequin"), position = { 0, 1, 0 } }
                    for tick = 1, 260 do
                      t:step()
                      for _, ball in ipairs(balls) do t:equal(ball.velocity, vec3(), tick) end
                      t:near({ rider.position.x, crate.position.x, crate.position.z }, { 0, 0.7, 0.7 }, 0.1, tick)
                      most = math.max(most, child.position:distance { 0, 0, 4 })
                    end
                    assert(most > 5)""")

    def test_a_fast_stroke_is_still_a_motion(self):
        level = Level()
        level.keys(level.box("Ram"), "translation", [0, 1, 1.1, 2], [(0, 0, 0), (0, 0, 0), (3, 0, 0), (3, 0, 0)])
        self.check(level, """
            local ball = physics.body { shape = physics.sphere(0.5), position = { 2, 0, 0 }, gravity_scale = 0, restitution = 0 }
            t:step(70)
            t:near(ball.velocity.x, 30, 2)""")

    def test_a_period_keeps_clips_of_different_lengths_in_step(self):
        level = Level()
        for name, start, end, properties in ("Short", 0, 1, {}), ("Late", 1, 2, {}), ("Own", 0, 1, {"period": 1.25}):
            level.keys(level.box(name, **properties), "translation", [start, end], [(0, 0, 0), (1, 0, 0)])
        self.check(level, """
            for _, expected in ipairs { { 1, 0.5, 0.25 }, { 1, 0.5, 0.5 }, { 1, 0.5, 0.75 } } do
              t:step(sinew.tick() == 0 and 90 or 240)
              for i, node in ipairs(level:all()) do t:near(node.body.position.x, expected[i], 0.02, node.name) end
            end""", "{ period = 4 }")

    def test_a_prop_can_be_stopped_played_and_reversed(self):
        self.check(self.ferry(loop=0), """
            local ferry, ends = level:find("Ferry"), 0
            level:on("finish", function(_, node) ends = ends + (node == ferry and 1 or 0) end)
            level:stop(ferry)
            t:step(60)
            t:equal(ferry.body.position, vec3())
            level:play("Ferry", { speed = 2 })
            t:step(200)
            t:near({ ferry.body.position, ends }, { vec3(2, 2, 0), 1 }, 1e-4)
            level:play(ferry, { speed = -1 })
            t:step(120)
            level:stop(ferry)
            t:step(30)
            t:near(ferry.body.position, vec3(1, 1, 0), 1e-3)""")

    def test_nested_clips_add_up_and_carry_lights_and_cameras(self):
        level = Level()
        arm = level.empty("Arm", (0, 0, 0))
        level.keys(arm, "rotation", [0, 1, 2], [(0, 0, 0, 1), QUARTER_TURN, (0, 0, 0, 1)])
        hand = level.box("Hand", (2, 0, 0), parent=arm)
        level.keys(hand, "translation", [0, 2], [(2, 0, 0), (2, 4, 0)])
        level.lamp("Lamp", (1, 0, 0), parent=hand)
        level.camera("Eye", (5, 0, 0), parent=arm)
        level.empty("Zone", (7, 0, 0), parent=arm, body="sensor")
        self.check(level, """
            t:step(60)
            t:near({ level:find("Hand").body.position, level:find("Lamp").light.position, level:find("Eye").camera.position,
                     level:find("Zone").body.position }, { vec3(0, 2, -2), vec3(0, 2, -3), vec3(0, 0, -5), vec3(0, 0, -7) }, 2e-3)
            t:near({ level:locate("Eye") }, { vec3(0, 0, -5), sinew.quat.euler(math.pi / 2, 0, 0) }, 2e-3)
            t:equal(level:find("Arm").body, nil)""")

    def test_blenders_own_exports(self):
        files = SHARED / "cases/files"
        if not files.exists():
            self.skipTest(f"needs {files}")
        for name, measure, expected in [("Gate", "body.position:length()", 4), ("Blade", "body.rotation:angle_to(sinew.quat())", math.pi / 2)]:
            self.check((files / f"{name.lower()}.glb").read_bytes(), f"""
                local body, most = level:find("{name}").body, 0
                for _ = 1, 300 do t:step() most = math.max(most, {measure}) end
                t:near(most, {expected}, 0.04)""")
        self.check((files / "dungeon.glb").read_bytes(), """
            t:equal({ #level:all { kind = "enemy" }, level:find("Door").body.mass, level:find("Lift").body.type }, { 3, 25, "kinematic" })
            for _, torch in ipairs(level:all { kind = "torch" }) do t:near(torch.light.position.y, 3.3, 1e-3) end""")


class Exporting(SceneTest):
    SCRIPT = """
        level = sinew.scene("level.glb")
        crate, zone = level:find("Crate"), level:find("Zone")
        level:on("change", function(_, changes) last = changes end)
        zone.body:on("enter", function() end)
    """

    def export(self, wall=5, mass=10, extra="Old", lamp=1, **crate):
        level = Level()
        level.box(extra, (0, 0, -9))
        level.floor()
        level.box("Wall", (wall, 1, 0))
        level.box("Crate", (0, 3, 0), (1, 1, 1), **{"body": "dynamic", "mass": mass, "hp": 3, **crate})
        level.empty("Zone", (9, 1, 9), body="sensor")
        level.lamp("Lamp", (0, lamp, 0))
        level.keys(level.box("Lift", (-9, 0, 0)), "translation", [0, 10], [(-9, 0, 0), (-9, 10, 0)])
        self.write("game/level.glb", level.binary())

    def setUp(self):
        super().setUp()
        self.export()
        self.game = self.play(self.SCRIPT, "--threads", 1)
        self.game.do(":step 120", "crate.properties.hp = 1", "wall, lamp = level:find('Wall').body, level:find('Lamp').light")

    def heights(self):
        return self.game.value("('%.1f %.1f'):format(crate.body.position.y, level:find('Lift').body.position.y)")

    def test_only_what_changed_reaches_the_game(self):
        self.export(wall=7, mass=20, extra="New", lamp=2)
        self.assertEqual(self.game.do(":reload", ":step 6"), "")
        self.assertEqual(self.game.value("wall.position.x, lamp.position.y, crate.body.mass, crate.properties.hp"), "7.0 2.0 20.0 1")
        self.assertEqual(self.heights(), "0.5 2.1")
        self.assertEqual(self.game.value("last.added[1].name, last.removed[1].name, last.removed[1].body.alive, #last.changed"),
                         "New Old false 3")
        self.assertEqual(self.game.value("#sinew.physics.bodies()"), "6")
        self.assertEqual(self.game.do(":rewind 60"), "")
        self.assertEqual(self.game.value("level:find('Wall').body.position.x"), "7.0")

    def test_a_prop_can_change_its_kind_and_one_that_is_destroyed_stays_so(self):
        self.game.do("wall:destroy()")
        self.export(wall=6, body="static")
        self.game.do(":reload")
        self.assertEqual(self.game.value("crate.body.type, crate.body.shape.type, level:find('Wall').body.alive"), "static mesh false")
        self.export(wall=6)
        self.game.do(":reload")
        self.assertEqual(self.game.value("crate.body.type, crate.body.mass"), "dynamic 10.0")

    def test_a_bad_export_changes_nothing(self):
        self.export(wall=7, mass="heavy")
        self.assertIn('node "Crate": mass must be a number', self.game.do(":reload"))
        self.assertEqual(self.game.value("wall.position.x, crate.body.mass"), "5.0 10.0")

    def test_a_top_level_that_is_saved_sees_the_last_export(self):
        self.game.save("crate, zone =", 'first = level:all()[1].name level:play("Lift", { speed = 0 }) crate, zone =')
        self.export(extra="New")
        self.game.do(":reload", 'level:play("Lift")')
        self.assertEqual(self.game.save("level = ", "speed = 2 level = "), "")
        self.game.do(":step 6")
        self.assertEqual((self.game.value("first"), self.heights()), ("New", "0.5 2.1"))

    def test_saving_the_script_keeps_the_level_unless_its_call_changes(self):
        self.assertEqual(self.game.save("level = ", "speed = 2 level = "), "")
        self.assertEqual(self.heights(), "0.5 2.0")
        self.assertEqual(self.game.value("wall.alive, crate.properties.hp, #sinew.physics.bodies()"), "true 1 6")
        self.game.save('"level.glb"', '"level.glb", { position = { 0, 1, 0 } }')
        self.assertEqual(self.game.value("wall.alive, crate.body.position.y, #sinew.physics.bodies()"), "false 4.0 6")


class Namesakes(SceneTest):
    def export(self, rooms, rocks=(0, 1, 2), key_parent=None):
        level = Level()
        for i in rooms:
            room = level.empty(f"Room{i}", (9 * i, 0, 0))
            level.box("Crate-col", (0, 1, 0), parent=room)
            level.keys(level.box("Fan", (0, 4, 0), parent=room), "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN])
            if i == key_parent:
                level.box("Key", parent=room)
        if key_parent is None:
            level.box("Key")
        for i in rocks:
            level.box("Rock", (3 * i, 0, 9))
        self.write("game/level.glb", level.binary())

    def test_each_keeps_its_own_state_as_others_come_and_go(self):
        self.export([0, 1, 2])
        game = LiveGame(self, """
            level = sinew.scene("level.glb")
            function label(node) return ("%s %s"):format(node.name, node.position) end
            for _, node in ipairs(level:all()) do node.properties.was = label(node) end
            key = level:get("Key")
            function strangers()
              local count = 0
              for _, node in ipairs(level:all()) do
                local was = node.properties.was
                assert(not was or was == label(node) or node == key, was)
                count = count + (was and 0 or 1)
              end
              return count
            end""", "--threads", 1)
        for rooms, rocks, key_parent, strangers in ([1, 2], [1, 2], 1, 0), ([2], [2], 2, 0), ([3, 2], [5, 2], None, 4):
            self.export(rooms, rocks, key_parent)
            game.do(":reload")
            self.assertEqual(game.do("level:play('Room2/Fan', { clip = 'FanAction' })"), "")
            self.assertEqual(game.value("strangers(), level:get('Key') == key, level:get('Room2/Fan').position.x"),
                             f"{strangers} true 18.0")


class Optimised(SceneTest):
    def packed(self, level, *options):
        if not shutil.which("gltfpack"):
            self.skipTest("needs gltfpack")
        children = {child for node in level.json["nodes"] for child in node.get("children", [])}
        level.json["scenes"] = [{"nodes": [i for i in range(len(level.json["nodes"])) if i not in children]}]
        self.run_command("gltfpack", "-i", self.write("plain.glb", level.binary()), "-o", "packed.glb", *options)
        return (self.folder / "packed.glb").read_bytes()

    def test_a_packed_level_is_the_plain_one(self):
        level = Level()
        for i, name in enumerate(["Plain", "A-colonly", "B-convcol", "C-noimp"]):
            level.box(name, (4 * i, 0, 0))
        level.box("Fog", (16, 0, 0), body="none")
        level.box("Zone", (20, 0, 0), body="sensor")
        level.box("Ball", (24, 0, 0), (1, 1, 1), body="dynamic", shape="sphere", mass=7, gravity_scale=0)
        level.box("Lid", (0, 2, 0), parent=level.box("Crate-rigid", (28, 0, 0), (-2, 1, 3), gravity_scale=0))
        level.box("Turf", (32, 0, 0), mesh=level.turf(), friction=0.05)
        level.keys(level.box("Lift", (36, 0, 0)), "translation", [0, 1], [(36, 0, 0), (36, 2, 0)])
        level.empty("Trigger", (40, 0, 0), body="sensor")
        for options in ["-cc"], ["-noq"]:
            warnings = self.check(self.packed(level, "-kn", "-ke", *options), """
                local plain = sinew.scene("plain.glb", { position = { 0, 0, 20 } })
                t:step(30)
                t:equal(#level:all(), #plain:all())
                local function facts(node)
                  local body = node.body
                  return { #node.children, #node.materials, body and { body.type, body.sensor, body.visible, body.friction } }
                end
                for _, expected in ipairs(plain:all()) do
                  local node = level:get(expected.name)
                  t:equal(facts(node), facts(expected), node.name)
                  if node.body then t:near(node.body.mass, expected.body.mass, 1e-3 * expected.body.mass + 1e-6) end
                end
                for x = 0, 40, 4 do
                  local hit, expected = from_above(x + 0.1, 0), from_above(x + 0.1, 20)
                  t:equal(hit ~= nil, expected ~= nil)
                  if hit and expected then
                    t:near(hit.point.y, expected.point.y, 0.005)
                    t:equal(level:node_at(hit).name, plain:node_at(expected).name)
                  end
                end
                t:equal(level:node_at(from_above(32, 0)).material.properties.sound, "grass")""")
            self.assertEqual(warnings, "")

    def test_the_pieces_of_a_mesh_and_its_properties_go_to_the_named_parent(self):
        level = Level()
        wall = level.empty("Wall", wet=1)
        level.box("", (0, 1, 0), parent=wall, mesh=level.mesh(CORNERS, indices=level.accessor(TOP[:3], UNSIGNED_SHORT)))
        level.box("", (0, 1, 0), parent=wall, mesh=level.turf())
        copies = level.empty("Copies")
        for x in 4, 8:
            level.box("", (x, 0, 0), parent=copies)
        self.check(level, """
            local wall = level:get("Wall")
            t:equal({ wall.properties, #wall.children, #level:get("Copies").children }, { { kind = "turf", wet = 1 }, 0, 2 })
            local side = level:node_at(physics.raycast({ 0, 1, 9 }, { 0, 0, -1 }, 20))
            t:equal({ side.name, side.material.name }, { "Wall", "Earth" })""")

    def test_packing_a_level_while_it_runs_keeps_its_nodes_and_bodies(self):
        level = Level()
        level.box("Crate-rigid", mass=3)
        packed = self.packed(level, "-kn", "-ke")
        self.write("game/level.glb", level.binary())
        game = LiveGame(self, 'level = sinew.scene("level.glb") body = level:get("Crate").body', "--threads", 1)
        self.write("game/level.glb", packed)
        game.do(":reload")
        self.assertEqual(game.value("#level.model:nodes(), #level:all(), level:get('Crate').body == body"), "2 1 true")

    def test_lost_names_get_a_warning(self):
        level = Level()
        level.box("Crate-rigid")
        self.assertIn("-kn -ke", self.check(self.packed(level), 't:equal(level:find("Crate"), nil)'))


if __name__ == "__main__":
    main()
