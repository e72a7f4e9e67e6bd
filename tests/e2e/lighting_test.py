"""Lights, the sky and what is done to the finished picture, against the formulas that define them."""

import math
import random
import shutil

from gltf import Gltf, unit
from levels import Level
from pictures import Picture
from studio import MIDDLE, OPENGL_ES, StudioTest, dot, image, linear, lit_by, minus, pixel_of, point_of, square
from support import SHARED, main

PIXELS = [MIDDLE, (40, 25), (10, 12), (55, 50), (20, 44)]
MATTE = '{ color = "#fff", roughness = 1 }'


def radiance_file(rows):
    """Rows of grey levels that are powers of two."""
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {len(rows)} +X {len(rows[0])}\n".encode()
    return header + b"".join(bytes([128] * 3 + [129 + int(math.log2(level))] if level else 4) for row in rows for level in row)


class Lights(StudioTest):
    def test_a_point_light_on_metal_and_plastic_is_as_the_specification_has_it(self):
        self.open("""
            paint = slab{ color = "#e08040" }.material
            sinew.light{ position = { 0.5, 0.5, 2 }, intensity = 4, range = 4, color = "#c0ffff" }
        """)
        color = [linear(0xe0), linear(0x80), linear(0x40)]
        for metallic, roughness in (0, 1), (0, 0.4), (1, 0.6), (0.5, 0.3):
            picture = self.picture(f"paint.metallic, paint.roughness = {metallic}, {roughness}")
            for pixel in PIXELS:
                red, green, blue = lit_by(point_of(pixel), (0.5, 0.5, 2), 4, 4, color, metallic, roughness)
                self.assert_light(picture[pixel], (red * linear(0xc0), green, blue), note=(metallic, roughness, pixel))

    def test_a_floor_has_no_shadow_along_the_edges_of_its_triangles(self):
        self.open(f"""
            slab({MATTE}, {{ 0, 19, 0 }}, 8, 0.2, 8)
            camera.position, camera.target = {{ 0, 20, 4 }}, {{ 0, 19, 0 }}
            gfx.environment{{ shadows = true }}
            lamp = sinew.light{{ position = {{ 0, 21, 0 }}, intensity = 6, range = 20, shadows = true }}
        """)
        shadowed, bare = self.picture(), self.picture("lamp.shadows = false")
        self.assertGreater(bare[MIDDLE][0], 100)
        self.assertLessEqual(max(bare[x, y][0] - shadowed[x, y][0] for x in range(65) for y in range(65)), 2)

    def test_a_file_gives_its_spot_in_candela_and_its_sun_in_lux(self):
        gltf = square(pbrMetallicRoughness={"metallicFactor": 0})
        gltf.json["extensionsRequired"] = gltf.json["extensionsUsed"] = ["KHR_lights_punctual"]
        gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [
            {"type": "spot", "intensity": 683 * 9, "range": 50, "color": [1, 0.25, 0],
             "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.6}},
            {"type": "directional", "intensity": 683 * 2}]}}
        for light in 0, 1:
            gltf.add("nodes", translation=[0, 0, 2.5], extensions={"KHR_lights_punctual": {"light": light}})
        self.open("""
            model = sinew.model("lit.glb")
            spot = sinew.light(model:nodes()[2].light)
            function sinew.draw() gfx.model(model, { 0, 0, 0 }) end
        """, {"lit.glb": gltf.binary()})
        picture = self.picture()
        for x in range(32, 65, 4):
            point = point_of((x, 32))
            cosine = dot((0, 0, -1), unit(minus(point, (0, 0, 2.5))))
            beam = min(max((cosine - math.cos(0.6)) / (math.cos(0.2) - math.cos(0.6)), 0), 1) ** 2
            light = lit_by(point, (0, 0, 2.5), 9 * beam, 50)[0]
            self.assert_light(picture[x, 32], (light, light / 4, 0), note=x)
        picture = self.picture("spot:destroy()", "gfx.environment(model:nodes()[3].sun)")
        self.assert_light(picture[MIDDLE], lit_by((0, 0, 0), (0, 0, 1), 2))

    def test_a_levels_sun_follows_its_keyframes(self):
        level = Level()
        sun = level.lamp("Sun", intensity=683 * 2)
        level.json["extensions"]["KHR_lights_punctual"]["lights"][0]["type"] = "directional"
        level.keys(sun, "rotation", [0, 2], [(0, 0, 0, 1), (0, math.sin(1), 0, math.cos(1))])
        self.open(f'slab{MATTE} sinew.scene("sun.glb")', {"sun.glb": level.binary()})
        self.assert_light(self.picture(":step 60")[MIDDLE], lit_by((0, 0, 0), (math.sin(1), 0, math.cos(1)), 2))

    def test_the_day_comes_back_when_the_next_level_has_a_sun(self):
        night, day = Level(), Level()
        night.lamp("Lamp")
        day.lamp("Sun", (0, 0, 0), (2, 2, 2), None, (-0.6, 0, 0, 0.8))
        day.json["extensions"]["KHR_lights_punctual"]["lights"][0]["type"] = "directional"
        self.game = self.play({"main.lua": "sinew.config{ width = 65, height = 65 } sinew.camera.target = { 0, 9, 0 }",
                               "night.glb": night.binary(), "day.glb": day.binary()})
        sky = self.picture()[MIDDLE]
        self.assertLess(self.picture('sinew.scene("night.glb"):destroy()')[MIDDLE][2], sky[2] / 2)
        for got, expected in zip(self.picture('level = sinew.scene("day.glb")')[MIDDLE], sky):
            self.assertAlmostEqual(got, expected, delta=25)

    def test_the_viewer_shows_a_model_by_its_own_lights(self):
        level = Level()
        level.box("Table", size=(2, 0.1, 2))
        level.lamp("Lamp", (0, 1, 0), intensity=1500)
        level.json["extensions"]["KHR_lights_punctual"]["lights"][0]["color"] = [1, 0, 0]
        self.write("lamp.glb", level.binary())
        self.sinew("view", "lamp.glb", "--headless", "--ticks", 1, "--screenshot", "view.png")
        red, green, _ = Picture(self.folder / "view.png")[640, 360]
        self.assertGreater(red, green + 60)

    def test_hundreds_of_lights_add_up_on_opengl_es_too(self):
        chance = random.Random(1)
        lights = [(chance.uniform(-2.5, 2.5), chance.uniform(-2.5, 2.5), chance.uniform(0.2, 0.6)) for _ in range(500)]
        self.environment.update(OPENGL_ES)
        self.open(f"slab{MATTE}\n" + "".join(
            f"sinew.light{{ position = {{ {x}, {y}, {z} }}, intensity = 0.01, range = 0.9 }}\n" for x, y, z in lights))
        picture = self.picture()
        for pixel in ((x, y) for x in range(2, 65, 9) for y in range(2, 65, 9)):
            total = sum(lit_by(point_of(pixel), position, 0.01, 0.9)[0] for position in lights)
            self.assert_light(picture[pixel], [total] * 3, note=pixel)

    def test_an_orthographic_view_shows_the_same_light_at_any_distance(self):
        self.open(f"""
            slab{MATTE}
            for x = -1.5, 1.5, 3 do sinew.light{{ position = {{ x, x, 0.4 }}, intensity = 0.3, range = 0.9 }} end
            camera.orthographic = 4
        """)
        for distance in 1, 60:
            picture = self.picture(f"camera.position = {{ 0, 0, {distance} }}")
            for pixel in (56, 8), (62, 3), (50, 12), (8, 56), (3, 60), MIDDLE:
                total = sum(lit_by(point_of(pixel), (x, x, 0.4), 0.3, 0.9)[0] for x in (-1.5, 1.5))
                self.assert_light(picture[pixel], [total] * 3, note=(distance, pixel))

    def test_a_shadow_falls_away_from_its_light_in_every_direction_and_follows_its_caster(self):
        self.open(f"""
            slab{MATTE}
            light = sinew.light{{ position = {{ 0, 0, 1 }}, intensity = 3, range = 100, radius = 0 }}
            block = slab({MATTE}, {{ 0, 0, 9 }}, 0.2)
        """)
        for x, y in (1.6, 0), (-1.6, 0), (0, 1.6), (0, -1.6), (0.9, 0.1), (1.2, 1.2):
            picture = self.picture(f"block.position = {{ {x / 2}, {y / 2}, 0.5 }}")
            self.assertEqual(picture[pixel_of(x, y)], (0, 0, 0), (x, y))
            opposite = tuple(map(int, pixel_of(-x, -y)))
            self.assert_light(picture[opposite], lit_by(point_of(opposite), (0, 0, 1), 3))
        for change in "light.shadows = false", "light.shadows = true; block.material.shadows = false":
            self.assertGreater(self.picture(change)[pixel_of(1.2, 1.2)][0], 50)

    def test_the_nearest_lights_keep_their_shadows_among_many(self):
        self.open(f"""
            slab{MATTE}
            for i = 1, 30 do sinew.light{{ position = {{ 0, 0, -i }}, range = 100 }} end
            sinew.light{{ position = {{ 0, 0, 1 }} }}
            slab({MATTE}, {{ 0.8, 0, 0.5 }}, 0.2)
        """)
        picture = self.picture()
        self.assertEqual(picture[pixel_of(1.6, 0)], (0, 0, 0))
        self.assertGreater(picture[pixel_of(-1.6, 0)][0], 100)

    def test_a_closed_room_is_dark_under_the_sun_and_beside_a_lamp(self):
        self.open("""
            gfx.environment{ sun_strength = 1, ambient = 1, sky_color = "#3f86d8", horizon_color = "#fff", shadows = true }
            camera.fov = 1.9
            slab(nil, { 0, -2, 0 }, 60, 0.2, 60)
            roof = slab(nil, { 0, 2, 1 }, 6.2, 0.2, 8.2)
            for side = -1, 1, 2 do
              slab(nil, { 3 * side, 0, 1 }, 0.2, 4, 8.2)
              slab(nil, { 0, 0, 1 + 4 * side }, 6.2, 4, 0.2)
            end
            sinew.light{ position = { 4, 0, 0 }, intensity = 100 }
        """)
        self.assertEqual(self.picture().find(lambda *pixel: max(pixel) > 2), [])
        self.assertGreater(min(self.picture("gfx.environment{ sky_shadows = false }")[MIDDLE]), 60)
        open_to_the_sky = self.picture("gfx.environment{ sky_shadows = true, sun_strength = 0 }", "roof:destroy()")
        self.assertGreater(min(open_to_the_sky[MIDDLE]), 60)

    def test_a_room_of_sheets_is_dark_into_its_corners(self):
        self.open("""
            gfx.environment{ lighting = "physical", ambient = 1, sky_color = "#fff", horizon_color = "#fff" }
            camera.fov = 1.9
            for side = -1, 1, 2 do
              slab(nil, { 0, 2 * side, 1 }, 6, 0.01, 8)
              slab(nil, { 3 * side, 0, 1 }, 0.01, 4, 8)
              slab(nil, { 0, 0, 1 + 4 * side }, 6, 4, 0.01)
            end
        """)
        self.assertEqual(self.picture().find(lambda *pixel: max(pixel) > 2), [])

    def test_the_floor_of_an_alley_is_lit_by_the_sky_that_it_sees_from_wall_to_wall(self):
        self.open(f"""
            gfx.environment{{ sky_image = "even.png", ambient = 1 }}
            slab({MATTE}, {{ 0, -0.5, 0 }}, 200, 1, 200)
            walls = {{ slab(nil, nil, 6, 20, 200), slab(nil, nil, 6, 20, 200) }}
            function build(width, height)
              for i, wall in ipairs(walls) do wall.position = {{ (2 * i - 3) * (3 + width / 2), height - 10, 0 }} end
              camera.position, camera.target = {{ 0, width, 0.001 }}, {{ 0, 0, 0 }} -- the floor fills the picture
            end
        """, {"even.png": image([(255, 255, 255)])})
        for width, height in (1.6, 4), (0.6, 2), (4, 2), (8, 12):
            picture = self.picture(f"build({width}, {height})")
            for x in range(1, 64, 2):
                aside = width * (x + 0.5) / 65
                share = sum(math.sin(math.atan2(gap, height)) for gap in (aside, width - aside)) / 2
                # The walls pass on some light, which at most trebles that which comes straight from the sky.
                light = linear(picture[x, 32][1])
                self.assertTrue(share < light < 3 * share, (width, height, x, share, light))

    def test_an_attached_light_shines_from_its_joint(self):
        self.open(f"""
            slab{MATTE}
            hero = sinew.character{{ model = require("sinew.mannequin"), controller = false, visible = false,
                                    position = {{ 1, 0, 1 }} }}
            hero:attach(sinew.light{{ intensity = 1, range = 100 }}, "hand_r")
        """)
        hand = [float(part) for part in self.game.value("(hero:joint('hand_r')):unpack()").split()]
        picture = self.picture()
        for pixel in PIXELS:
            self.assert_light(picture[pixel], lit_by(point_of(pixel), hand, 1))

    def test_the_dungeon_is_lit_as_blender_lights_it(self):
        files = SHARED / "cases/files"
        if not ((files / "dungeon.glb").exists() and shutil.which("convert")):
            self.skipTest("needs dungeon.glb and ImageMagick")
        self.open("""
            sinew.config{ width = 128, height = 72 }
            gfx.environment{ sky_image = "night.png", ambient = 1, shadows = true, tone_mapping = "soft" }
            local level = sinew.model("dungeon.glb")
            for _, node in ipairs(level:nodes()) do
              local view = node.camera
              if node.light then sinew.light(node.light) end
              if view then camera.position, camera.target, camera.fov = view.position, view.position + view.forward, view.fov end
            end
            function sinew.draw() gfx.model(level, { 0, 0, 0 }) end
        """, {"dungeon.glb": (files / "dungeon.glb").read_bytes(), "night.png": image([(0x40, 0x42, 0x5f)])})
        picture = self.picture()
        self.run_command("convert", files / "dungeon_in_blender.jpg", "-scale", "128x72", "png24:shot.png")
        blender = Picture(self.folder / "shot.png")
        errors = [abs(a - b) for x in range(128) for y in range(72) for a, b in zip(picture[x, y], blender[x, y])]
        self.assertLess(sum(errors) / len(errors), 0.04 * 255)


class Sky(StudioTest):
    def test_a_white_ball_vanishes_under_an_even_sky(self):
        self.open("""
            gfx.environment{ sky_image = "even.png", ambient = 1, sky_shadows = false }
            paint = sinew.material{ color = "#fff" }
            function sinew.draw() gfx.shape(physics.sphere(1.5), { 0, 0, 0 }, nil, { material = paint }) end
        """, {"even.png": image([(200, 150, 100)])})
        for metallic, roughness in (0, 0), (0, 1), (1, 0.1), (1, 0.5), (1, 1):
            picture = self.picture(f"paint.metallic, paint.roughness = {metallic}, {roughness}")
            for x in range(0, 65, 4):
                self.assert_light(picture[x, 32], map(linear, (200, 150, 100)), note=(metallic, roughness, x))

    def test_half_a_sky_lights_by_the_angle_and_turns_and_is_mirrored(self):
        """The half towards +X has a radiance of 4, which an 8-bit image could not hold."""
        self.open("""
            gfx.environment{ sky_image = "half.hdr", ambient = 1, sky_shadows = false, exposure = 0.125 }
            wall = slab({ color = "#fff", roughness = 1, metallic = 0 }, nil, 2)
        """, {"half.hdr": radiance_file([[0] * 64 + [4] * 64] * 4)})
        picture = self.picture()
        self.assert_light(picture[2, 32], [0] * 3)
        self.assert_light(picture[62, 32], [0.5] * 3)
        for turn in 0, 0.7, -math.pi / 2:  # a turn anticlockwise from above takes +X away from +Z
            picture = self.picture(f"gfx.environment{{ sky_rotation = {turn} }}")
            self.assert_light(picture[MIDDLE], [0.5 * (1 - math.sin(turn)) / 2] * 3, 3, turn)
        picture = self.picture("gfx.environment{ sky_rotation = 0 }", "wall.material.metallic, wall.material.roughness = 1, 0")
        self.assert_light(picture[20, 32], [0] * 3)
        self.assert_light(picture[44, 32], [0.5] * 3)

    def test_a_damaged_sky_is_refused(self):
        whole = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n" + (b"\2\2\0\x08" + b"\x88\x80" * 4) * 2
        flat = radiance_file([[1, 1], [1, 1]])
        cut = [whole[:size] for size in range(2, len(whole))] + [flat[:-1]]
        self.open("", {"whole.hdr": whole, **{f"{i}.hdr": content for i, content in enumerate(cut)}})
        self.assertEqual(self.game.do("gfx.environment{ sky_image = 'whole.hdr' }"), "")
        for i in range(len(cut)):
            self.assertIn(f'cannot load the sky image "{i}.hdr"', self.game.do(f"gfx.environment{{ sky_image = '{i}.hdr' }}"))


class Finishing(StudioTest):
    def test_exposure_and_tone_mapping_follow_their_curves(self):
        self.open('slab{ color = "#000", unlit = true, emission = "#f00", emission_strength = 3 }')
        peak = 1 - 0.24**2 / (1.5 + 0.24 - 0.76)
        greying = 1 - 1 / (0.15 * (1.5 - peak) + 1)
        for name, exposure, light in (("none", 0.1, (0.3, 0, 0)), ("soft", 0.2, (0.6, 0, 0)), ("soft", 0.5, (0.9375, 0, 0)),
                                      ("neutral", 0.5, (peak, peak * greying, peak * greying)),
                                      ("filmic", 0.5, (0.9 * (2.51 * 0.9 + 0.03) / (0.9 * (2.43 * 0.9 + 0.59) + 0.14), 0, 0))):
            picture = self.picture(f"gfx.environment{{ tone_mapping = '{name}', exposure = {exposure} }}")
            self.assert_light(picture[MIDDLE], light, 1, name)

    def test_bloom_spreads_the_light_beyond_white_and_no_other(self):
        self.environment.update(OPENGL_ES)
        self.open("""
            glow = slab({ color = "#000", unlit = true, emission = "#fff", emission_strength = 0.4 }, nil, 0.5).material
            gfx.environment{ bloom = 0.1 }
        """)
        dim = self.picture()
        self.assertEqual(dim[32, 40], (0, 0, 0))
        picture = self.picture("glow.emission_strength = 9")
        halo = [picture[32, y][0] for y in (38, 41, 44, 50)]
        self.assertTrue(halo[0] > halo[1] > halo[2] > halo[3] and halo[2] > 0, halo)
        self.assertAlmostEqual(picture[32, 40][0], picture[24, 32][0], delta=3)
        spread = sum(linear(picture[x, y][0]) for x in range(65) for y in range(65) if dim[x, y][0] == 0)
        excess = 0.1 * (9 - 1) * (0.5 / 4 * 65) ** 2
        self.assertTrue(0.3 * excess < spread < excess, (spread, excess))


class Files(StudioTest):
    def test_a_required_extension_that_only_affects_looks_is_a_warning(self):
        gltf = square(name="Paint", extras={"sound": "wood"})
        gltf.json["extensionsRequired"] = gltf.json["extensionsUsed"] = ["KHR_materials_clearcoat"]
        gltf.add("nodes", camera=gltf.add("cameras", type="perspective", perspective={"yfov": 0.5, "znear": 1}),
                 translation=[1, 2, 3], rotation=[0, 1, 0, 0])
        self.open("", {"paint.glb": gltf.binary()})
        self.assertRegex(self.game.do("nodes = sinew.model('paint.glb'):nodes()"), r"\A.*warning.*clearcoat is ignored\Z")
        self.assertEqual(self.game.value("nodes[1].materials[1].name, nodes[1].materials[1].properties.sound"), "Paint wood")
        self.assertEqual(self.game.value("nodes[2].camera.fov, nodes[2].camera.position.y, nodes[2].camera.forward.z"), "0.5 2.0 1.0")

    def test_a_faulty_light_is_refused_and_a_dim_one_is_a_warning(self):
        self.open("")
        for name, light, index, text in (("a", {"type": "point", "intensity": -1}, 0, "negative"),
                                         ("b", {"type": "point"}, 1, "refers to light 1"),
                                         ("c", {"type": "point"}, 0, "will hardly show")):
            gltf = Gltf({"asset": {"version": "2.0"}, "extensions": {"KHR_lights_punctual": {"lights": [light]}}})
            gltf.add("nodes", extensions={"KHR_lights_punctual": {"light": index}})
            self.write(f"game/{name}.glb", gltf.binary())
            self.assertIn(text, self.game.do(f"sinew.model('{name}.glb')"))


if __name__ == "__main__":
    main()
