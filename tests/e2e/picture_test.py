"""Screenshots, taken without a display, show what is true of the scene."""

import math
from pathlib import Path

from gltf import Gltf
from pictures import Picture, encode_png
from support import SinewTest, main

PRELUDE = """
local physics, gfx, camera = sinew.physics, sinew.gfx, sinew.camera
sinew.config{ width = 320, height = 200 }
function ground()
  physics.body{ type = "static", shape = physics.box(100, 1, 100), position = { 0, -0.5, 0 }, color = "#bbb" }
  gfx.environment{ grid = false }
end
"""


def is_red(r, g, b):
    return r > 2 * g + 30 and r > 2 * b + 30


def middle_of(points):
    return tuple(sum(axis) / len(points) for axis in zip(*points))


class PictureTest(SinewTest):
    def open_game(self, script):
        self.write("main.lua", PRELUDE + script)
        self.game = self.start("run", ".", "--headless", "--console")

    def picture(self):
        self.game.send(":screenshot shot.png")
        self.game.evaluate("1")
        return Picture(self.folder / "shot.png")

    def pixel_of(self, point):
        return tuple(map(float, self.game.evaluate(f"sinew.camera.to_screen(({point}))").split()))

    def assert_color(self, actual, expected, tolerance=2):
        self.assertLessEqual(max(abs(a - b) for a, b in zip(actual, expected)), tolerance, f"{actual} {expected}")

    def test_each_character_is_drawn_and_casts_its_shadow_at_its_own_morph_weights(self):
        self.open_game("""
            ground()
            gfx.environment{ sun_direction = { -1, 1, 0 } }
            local slide = { 0, 0, -2 }
            local model = sinew.model{ meshes = { {
              positions = { { -0.5, 1, -0.5 }, { -0.5, 1, 0.5 }, { 0.5, 1, 0.5 }, { 0.5, 1.1, -0.5 } }, color = "#f00",
              triangles = { { 1, 2, 3 }, { 1, 3, 4 } }, morphs = { slide = { slide, slide, slide, slide } },
            } } }
            for x, weight in ipairs{ 1, 0, -1 } do
              sinew.character{ model = model, controller = false, position = { 3 * x - 6, 0, 0 } }:set_morph("slide", weight)
            end
            camera.position, camera.target = { 0, 9, 3 }, { 0, 0, 0 }
        """)
        picture = self.picture()
        lit = sum(picture[self.pixel_of("{ -1, 0, 1 }")])
        for x, place in (-3, -2), (0, 0), (3, 2):
            for z in -2, 0, 2:
                self.assertEqual(is_red(*picture[self.pixel_of(f"{{ {x}, 1, {z} }}")]), z == place, (x, z))
                self.assertEqual(sum(picture[self.pixel_of(f"{{ {x + 1.25}, 0, {z} }}")]) < 0.8 * lit, z == place, (x, z))

    def test_a_morphed_mesh_is_shaded_as_one_that_was_made_in_that_shape(self):
        normals, turns, moves = [(0, 0, 1)] * 3, [(0.9, 0, -0.3), (0, 0.8, 0), (-0.7, 0, 0)], [(0, 0, 0), (0, 0, 1), (0, 0, 0)]
        for has_normals, scale in (True, (3, 2, 0.5)), (False, (3, 2, 0.5)), (False, (-3, 2, 0.5)):
            pictures = []
            for default, weight in (0.75, "nil"), (0.25, 0.75):
                gltf = Gltf()
                target = {"POSITION": gltf.accessor(moves), "NORMAL": gltf.accessor(turns)}
                mesh = gltf.mesh(attributes={"NORMAL": gltf.accessor(normals)} if has_normals else None, targets=[target])
                gltf.add("nodes", mesh=mesh, weights=[default], scale=scale)
                self.write("model.gltf", gltf.text())
                self.open_game(f"""
                    sinew.character{{ model = sinew.model("model.gltf"), controller = false }}:set_morph("#0", {weight})
                    camera.position, camera.target = {{ 0, 1, 6 }}, {{ 0, 1, 0 }}
                """)
                picture = self.picture()
                pictures.append([picture[self.pixel_of(f"{{ {x * scale[0]}, {y}, 0 }}")]
                                 for x, y in [(0.1, 0.2), (0.7, 0.2), (0.1, 1.4)]])
                self.game.finish()
            for morphed, made in zip(*pictures):
                self.assert_color(morphed, made)

    def test_a_follow_camera_with_no_room_does_not_show_the_inside_of_its_subject(self):
        self.open_game("""
            ground()
            hero = sinew.character{ model = require("sinew.mannequin"), color = "#f00" }
            wall = physics.body{ type = "static", shape = physics.box(9, 9, 1), position = { 0, 4, -0.82 } }
            physics.body{ type = "static", shape = physics.box(9, 1, 2), position = { 0, 2.35, 0 } }
            camera.follow(hero, { pitch = 0 })
        """)
        self.game.send(":step 30")
        self.assertLess(float(self.game.evaluate('sinew.camera.position:distance((hero:joint("head")))')), 0.2)
        self.assertEqual(self.picture().find(is_red), [])
        self.game.send("wall:destroy()")
        self.game.send(":step 120")
        self.assertNotEqual(self.picture().find(is_red), [])

    def test_a_shadow_falls_away_from_the_sun_and_holds_still_as_the_camera_moves(self):
        self.open_game("""
            ground()
            gfx.environment{ sun_direction = { 1, 1, 0 } }
            physics.body{ type = "static", shape = physics.box(1, 0.02, 1), position = { 1, 2, 0 }, color = "#f00" }
            camera.position, camera.target = { 0, 6, 3 }, { 0, 0, 0 }
        """)
        picture = self.picture()
        lit = picture[self.pixel_of("{ -1, 0, 1 }")]
        self.assertTrue(is_red(*picture[self.pixel_of("{ 1, 2, 0 }")]))
        self.assertLess(sum(picture[self.pixel_of("{ -1, 0, 0 }")]), 0.8 * sum(lit))
        for outside in ("{ -1.65, 0, 0 }", "{ -0.35, 0, 0 }", "{ -1, 0, -0.65 }", "{ 1, 0, 1 }"):
            self.assert_color(picture[self.pixel_of(outside)], lit)

        # Through a lens so long that one pixel is under a millimetre, a swimming edge would change its shade.
        shades = []
        for step in range(4):
            self.game.send(f"local c = sinew.camera; c.fov = 0.02; c.position = {{ {step * 0.0031}, 6, 3 }}; "
                           "c.target = { -0.5, 0, 0 }")
            shades.append(self.picture()[160, 100])
        for shade in shades:
            self.assert_color(shade, shades[0])

    def test_a_cut_out_casts_the_shadow_of_what_is_drawn_and_fades_with_its_tint(self):
        square = [(-1, 0, -1), (-1, 0, 1), (1, 0, -1), (1, 0, 1)]
        self.write("faint.png", encode_png([[(255, 255, 255, 160)]]))
        for name, alpha, texture in ("solid", 1, None), ("clear", 0.4, None), ("both", 0.7, {"index": 0}):
            gltf = Gltf()
            gltf.add("textures", source=gltf.add("images", uri="faint.png"))
            material = gltf.add("materials", alphaMode="MASK", pbrMetallicRoughness={
                "baseColorFactor": [1, 0, 0, alpha], "baseColorTexture": texture})
            gltf.add("nodes", mesh=gltf.mesh(square, mode=5, material=material))
            self.write(name + ".glb", gltf.binary())
        self.open_game("""
            ground()
            gfx.environment{ sun_direction = { 1, 1, 0 } }
            camera.position, camera.target = { 0, 7, 3 }, { 0, 0, 0 }
            function sinew.draw() gfx.model(sinew.model(FILE), { 1.5, 3, 0 }, nil, { color = { 1, 1, 1, TINT } }) end
        """)
        for name, tint, drawn, shadow in (("solid", 1, True, True), ("clear", 1, False, False),
                                          ("both", 1, False, False), ("solid", 0.45, True, False)):
            self.game.send(f"FILE, TINT = '{name}.glb', {tint}; sinew.model(FILE)")
            picture = self.picture()
            lit, (red, green, _) = picture[self.pixel_of("{ -4, 0, 0 }")], picture[self.pixel_of("{ 1.5, 3, 0 }")]
            self.assertEqual((red > green + 25, sum(picture[self.pixel_of("{ -1.5, 0, 0 }")]) < 0.8 * sum(lit)),
                             (drawn, shadow), (name, tint))

    def test_the_skinned_hand_is_where_its_joint_is(self):
        self.open_game("""
            gfx.environment{ shadows = false }
            hero = sinew.character{ model = require("sinew.mannequin"), controller = false, color = "#f00",
                                    yaw = math.pi / 2 }
            camera.position, camera.target = { 0, 1.1, 2.2 }, { 0, 1.1, 0 }
        """)
        resting = self.picture()
        self.game.send("hero:play('idle'); hero:ik{ type = 'two_bone', root = 'upper_arm_r', tip = 'hand_r', "
                       "target = { 0.45, 1.6, 0.2 } }")
        self.game.send(":step 2")
        hand, reaching = self.pixel_of("hero:joint('hand_r')"), self.picture()
        self.assertLess(reaching[hand][2], 80)  # the red figure has no blue, and the sky much
        self.assertGreater(resting[hand][2], 150)
        farthest = max(x for x, _ in reaching.find(is_red))
        self.assertLess(farthest - hand[0], self.pixel_of("{ 0.25, 0, 0.2 }")[0] - 160)

    def test_see_through_shapes_blend_in_linear_light_whatever_their_order(self):
        self.open_game("""
            gfx.environment{ sun_strength = 0, ambient = 0, sky_color = "#ccc", horizon_color = "#ccc", fog_distance = 0 }
            camera.position, camera.target = { 0, 0, 5 }, { 0, 0, 0 }
            function sinew.draw()
              gfx.shape(physics.box(2, 2, 0.01), { 0.6, 0, 1 }, nil, { color = { 0, 0, 0, 0.5 } })
              gfx.shape(physics.box(2, 2, 0.01), { -0.6, 0, 0 }, nil, { color = { 0, 0, 0, 0.5 } })
            end
        """)
        picture = self.picture()
        for point, share in (((5, 100), 1), (self.pixel_of("{ 1.2, 0, 1 }"), 0.5), ((160, 100), 0.25)):
            expected = 255 * (1.055 * (share * ((0.8 + 0.055) / 1.055) ** 2.4) ** (1 / 2.4) - 0.055)
            self.assert_color(picture[point], [expected] * 3, 3)

    def test_figures_and_images_land_on_their_pixels_and_a_saved_image_is_replaced(self):
        red, green, blue, clear = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
        self.write("tiles.png", encode_png([[red, green], [blue, clear]]))
        self.open_game("""
            function sinew.draw()
              gfx.rect(0, 0, 320, 200, { color = "#000" })
              gfx.rect(10, 20, 30, 40, { color = "#cc8877" })
              gfx.image("tiles.png", 100, 20, { width = 40, nearest = true })
              gfx.image("tiles.png", 200, 20, { source = { 1, 0, 1, 1 }, height = 10, nearest = true })
              gfx.circle(50, 150, 20, { color = "#ff0" })
              gfx.polygon({ { 100, 100 }, { 140, 100 }, { 140, 130 }, { 100, 160 } }, { color = "#0ff" })
              gfx.line_2d(200, 150, 260, 150, { color = "#f0f", width = 4 })
            end
        """)
        picture = self.picture()

        def area_of(*color):
            return picture.find(lambda *pixel: all(abs(a - b) < 128 for a, b in zip(pixel, color)))

        rectangle = picture.find(lambda *pixel: pixel == (0xcc, 0x88, 0x77))
        self.assertEqual((len(rectangle), middle_of(rectangle)), (30 * 40, (25, 40)))
        self.assertEqual([picture[point] for point in ((110, 30), (130, 30), (110, 50), (130, 50), (205, 25))],
                         [red[:3], green[:3], blue[:3], (0, 0, 0), green[:3]])
        self.assertAlmostEqual(len([1 for _, y in area_of(255, 255, 0) if y > 100]), math.pi * 20**2, delta=20)
        self.assertAlmostEqual(len(area_of(0, 255, 255)), 40 * 45, delta=20)
        self.assertEqual(len(area_of(255, 0, 255)), 64 * 4)

        self.write("tiles.png", encode_png([[blue, blue], [blue, blue]]))
        self.game.send(":reload")
        self.assertEqual(self.picture()[110, 30], blue[:3])
        self.write("tiles.png", b"half a save")
        self.game.send(":reload")
        self.game.expect('cannot load the image "tiles.png"')

    def test_text_fills_the_room_that_it_measures(self):
        self.open_game("""
            TEXT = "Жä€ %s%n H"
            function sinew.draw()
              gfx.rect(0, 0, 320, 200, { color = "#000" })
              gfx.text(TEXT, 300, 50, { size = 30, align = "right", color = "#f00" })
            end
        """)
        width, height = map(float, self.game.evaluate("sinew.gfx.text_size(TEXT, { size = 30 })").split())
        xs, ys = zip(*self.picture().find(is_red))
        self.assertAlmostEqual(min(xs), 300 - width, delta=4)
        self.assertAlmostEqual(max(xs), 300, delta=4)
        self.assertTrue(50 < min(ys) < 60 and 70 < max(ys) < 50 + height, (min(ys), max(ys)))

    def test_contacts_are_marked_where_they_are_and_on_a_rewound_tick(self):
        self.open_game("""
            ground()
            ball = physics.body{ shape = physics.sphere(0.5), position = { -2, 0.5, 0 }, velocity = { 3, 0, 0 },
                                 friction = 0, color = "#44f" }
            camera.position, camera.target = { 0, 2, 5 }, { 0, 0, 0 }
            sinew.debug.show("contacts", true)
        """)
        for command in (":step 70", ":rewind 55"):
            self.game.send(command)
            foot = self.pixel_of("ball.position - sinew.vec3(0, 0.5, 0)")
            marks = self.picture().find(lambda r, g, b: r > 240 and g > 180 and b < 40)
            self.assertLess(math.dist(middle_of(marks), foot), 5)

    def test_a_font_file_is_drawn_with(self):
        fonts = list(Path("/usr/share/fonts").rglob("DejaVuSansMono.ttf"))
        if not fonts:
            self.skipTest("needs DejaVuSansMono.ttf")
        self.write("own.ttf", fonts[0].read_bytes())
        self.open_game("function sinew.draw() gfx.text('illicit', 9, 9, { font = FONT, size = 40, color = '#f00' }) end")
        drawn = {}
        for font in ("sans", "mono", "own.ttf"):
            self.game.send(f"FONT = '{font}'")
            drawn[font] = self.picture().find(is_red)
        self.assertEqual(drawn["own.ttf"], drawn["mono"])
        self.assertNotEqual(drawn["own.ttf"], drawn["sans"])

    def test_feet_leave_red_streaks_only_when_they_slide(self):
        self.open_game("""
            ground()
            hero = sinew.character{ model = require("sinew.mannequin"), position = { -1.5, 0, 0 }, yaw = math.pi / 2 }
            hero:play("walk")
            camera.position, camera.target = { 0, 2, 3 }, { 0, 0.5, 0 }
            sinew.debug.show("motion")
            function sinew.update() hero:move({ SPEED, 0, 0 }) end
        """)
        red = []
        for speed in (1.4, 2.2):
            for line in (":restart", f"SPEED = {speed}", ":step 100", ":rewind 10"):
                self.game.send(line)
            red.append(len(self.picture().find(is_red)))
        self.assertGreater(red[1], 100 + 4 * red[0])

    def test_frames_are_saved_in_order(self):
        self.write("main.lua", PRELUDE + """
            function sinew.draw() gfx.rect(0, 0, 320, 200, { color = { sinew.tick() / 255, 0, 0 } }) end
        """)
        self.sinew("run", ".", "--headless", "--ticks", 6, "--fps", 30, "--frames", "film")
        self.assertEqual([Picture(path)[0, 0][0] for path in sorted((self.folder / "film").iterdir())], [2, 4, 6])

    def test_opengl_es_3_0_draws_what_opengl_3_3_does(self):
        self.write("main.lua", PRELUDE + """
            ground()
            sinew.character{ model = require("sinew.mannequin"), color = "#f00" }
            physics.body{ shape = physics.sphere(0.5), position = { 1, 0.5, 0 }, color = "#00f8" }
            camera.position, camera.target = { 0, 2, 3 }, { 0, 1, 0 }
            function sinew.draw() gfx.text("ES", 5, 5); gfx.line({ -1, 0, 0 }, { -1, 2, 0 }) end
        """)
        es = dict(MESA_GL_VERSION_OVERRIDE="2.1", MESA_GLES_VERSION_OVERRIDE="3.0")
        no_floats = dict(MESA_EXTENSION_OVERRIDE="-GL_EXT_color_buffer_float -GL_EXT_color_buffer_half_float")
        pictures = []
        for settings in {"LIBGL_ALWAYS_SOFTWARE": "1", "MESA_DEBUG": "1"}, es, no_floats:
            self.environment.update(settings)
            result = self.sinew("run", ".", "--headless", "--ticks", 1, "--screenshot", "shot.png")
            self.assertNotIn("User error", result.stderr)
            pictures.append(Picture(self.folder / "shot.png"))
        self.assertGreater(len(pictures[0].find(is_red)), 500)
        # Near black, one step of ten linear bits is 3.2 levels of sRGB, and the scene is rounded three times.
        for picture, tolerance in zip(pictures[1:], (1, 10)):
            for point in ((x, y) for x in range(0, 320, 3) for y in range(0, 200, 3)):
                self.assert_color(picture[point], pictures[0][point], tolerance)

    def test_what_is_far_towards_the_sun_still_casts_its_shadow(self):
        self.open_game("""
            ground()
            gfx.environment{ sun_direction = { 0, 1, 0 } }
            physics.body{ type = "static", shape = physics.box(2, 1, 2), position = { 0, 400, 0 } }
            camera.position, camera.target = { 0, 6, 3 }, { 0, 0, 0 }
        """)
        picture = self.picture()
        self.assertLess(sum(picture[160, 100]), 0.8 * sum(picture[self.pixel_of("{ 2, 0, 0 }")]))

    def test_without_opengl_3_3_it_says_so(self):
        self.write("main.lua", "")
        self.environment.update(MESA_GL_VERSION_OVERRIDE="2.1", MESA_GLES_VERSION_OVERRIDE="2.0", LIBGL_ALWAYS_SOFTWARE="1")
        result = self.sinew("run", ".", "--headless", "--ticks", 1, "--screenshot", "shot.png", code=1)
        self.assertIn("OpenGL 3.3", result.stderr)

    def test_the_viewer_gives_one_line_for_a_damaged_model(self):
        self.write("broken.glb", b"glTF")
        result = self.sinew("view", "broken.glb", "--headless", code=1)
        self.assertRegex(result.stderr, r"\Asinew: \S*broken.glb: .*\n\Z")

    def test_the_viewer_shows_a_model_and_drops_it(self):
        self.game = self.start("view", self.shared_model("khronos_fox.glb"), "--headless", "--console")
        self.game.send(":step 5")
        self.assertEqual(self.game.evaluate("sinew.characters()[1].state"), "Survey")
        self.game.send("sinew.input.press('down')")
        self.game.send(":step 5")
        self.assertEqual(self.game.evaluate("sinew.characters()[1].state"), "Walk")
        self.game.send("sinew.input.press('d')")
        self.game.send(":step 400")
        self.assertEqual(self.game.evaluate("sinew.characters()[1].settled"), "true")


if __name__ == "__main__":
    main()
