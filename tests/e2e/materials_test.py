"""Materials, from glTF and from scripts, and games' own shaders."""

import re

from gltf import unit
from studio import MIDDLE, OPENGL_ES, StudioTest, image, linear, lit_by, pixel_of, point_of, square
from support import SOURCE, main

LAMP = (1, 0.5, 2)
SHOW_FILE = """
    lamp = sinew.light{ position = { 1, 0.5, 2 }, intensity = 5, range = 100 }
    function sinew.draw() gfx.model(sinew.model(FILE), { 0, 0, 0 }, TURN, { material = MATERIAL }) end
"""
PLASTIC = {"metallicFactor": 0}
LEFT, RIGHT = (16, 32), (48, 32)


class FromFiles(StudioTest):
    def show(self, name, gltf, *lines):
        self.write(f"game/{name}.glb", gltf.binary())
        return self.picture(f"FILE = '{name}.glb'", *lines)

    def test_a_normal_map_bends_the_light_with_tangents_or_without(self):
        self.open(SHOW_FILE)
        x, y, z = [level / 255 * 2 - 1 for level in (190, 160, 230)]
        mirrored = [(1, 1), (0, 1), (1, 0), (0, 0)]
        for name, attributes, scale, normal in (
                ("plain", {}, 1, (x, y, z)), ("scaled", {}, 0.5, (x / 2, y / 2, z)),
                ("mirrored", {"TEXCOORD_0": mirrored}, 1, (-x, y, z)),
                ("given", {"TANGENT": [(0, 1, 0, 1)] * 4}, 1, (-y, x, z)),
                ("left_handed", {"TANGENT": [(1, 0, 0, -1)] * 4}, 1, (x, -y, z))):
            gltf = square([image([(190, 160, 230)])], attributes, pbrMetallicRoughness=PLASTIC,
                          normalTexture={"index": 0, "scale": scale})
            self.assert_light(self.show(name, gltf)[LEFT], lit_by(point_of(LEFT), LAMP, 5, normal=unit(normal)), note=name)

        # A node that mirrors takes the tangents with it, and the back of a surface has the opposite normal.
        gltf = square([image([(190, 160, 230)])], {"TANGENT": [(1, 0, 0, 1)] * 4}, pbrMetallicRoughness=PLASTIC,
                      normalTexture={"index": 0}, doubleSided=True)
        picture = self.show("back", gltf, "TURN = { 0, 1, 0, 0 }")
        self.assert_light(picture[LEFT], lit_by(point_of(LEFT), LAMP, 5, normal=unit((x, -y, z))))
        gltf.json["nodes"][0]["scale"] = [-1, 1, 1]
        picture = self.show("mirroring", gltf, "TURN = nil")
        self.assert_light(picture[LEFT], lit_by(point_of(LEFT), LAMP, 5, normal=unit((-x, y, z))))

    def test_roughness_is_green_and_metalness_blue_and_both_are_linear(self):
        self.open(SHOW_FILE)
        picture = self.show("a", square([image([(9, 255, 0), (9, 160, 200)])], pbrMetallicRoughness={
            "baseColorFactor": [0.8, 0.4, 0.2, 1], "metallicFactor": 0.9, "roughnessFactor": 0.8,
            "metallicRoughnessTexture": {"index": 0}}))
        for pixel, metallic, roughness in (LEFT, 0, 0.8), (RIGHT, 0.9 * 200 / 255, 0.8 * 160 / 255):
            self.assert_light(picture[pixel], lit_by(point_of(pixel), LAMP, 5, 100, (0.8, 0.4, 0.2), metallic, roughness))

    def test_occlusion_dims_the_sky_alone_and_may_have_coordinates_of_its_own(self):
        self.open(SHOW_FILE + 'gfx.environment{ sky_image = "even.png", ambient = 0.25 }', {"even.png": image([(255,) * 3])})
        picture = self.show("a", square([image([(51, 0, 0), (255, 0, 0)])], {"TEXCOORD_1": [(1, 1), (0, 1), (1, 0), (0, 0)]},
                                        pbrMetallicRoughness=PLASTIC,
                                        occlusionTexture={"index": 0, "texCoord": 1, "strength": 0.5}))
        for pixel, share in (LEFT, 1), (RIGHT, 1 + 0.5 * (0.2 - 1)):
            self.assert_light(picture[pixel], [part + 0.25 * share for part in lit_by(point_of(pixel), LAMP, 5)])

    def test_emission_is_srgb_and_each_image_has_its_own_transform(self):
        self.open(SHOW_FILE + "lamp.enabled = false")

        def moved(**transform):
            return {"index": 0, "extensions": {"KHR_texture_transform": transform}}

        picture = self.show("a", square(
            [image([(128, 64, 200), (0, 0, 0)])], emissiveFactor=[1, 0.5, 0.25], emissiveTexture=moved(offset=[0.5, 0]),
            pbrMetallicRoughness={"baseColorTexture": moved(scale=[3, 2], rotation=1, offset=[0.3, 0.1])},
            extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 2}}))
        self.assert_light(picture[RIGHT], (2 * linear(128), linear(64), 0.5 * linear(200)))
        self.assertEqual(picture[LEFT], (0, 0, 0))

    def test_stripes_stay_apart_at_a_grazing_angle(self):
        """The floor's image is squeezed sixteenfold along the view, and not across it."""
        self.open("""
            local stripes = { image = "stripes.png", unlit = true, tiling = { 1, 12 } }
            slab(stripes, { 0, -1, 0 }, 4, 0.02, 4)
        """, {"stripes.png": image(*[([(255,) * 3] * 4 + [(0,) * 3] * 4) * 2] * 16)})
        picture = self.picture()
        row = [picture[x, int(pixel_of(0, -1)[1])][0] for x in range(4, 61)]
        self.assertGreater(max(row) - min(row), 150)


class FromScripts(StudioTest):
    def test_blending_adds_mixes_and_cuts_in_linear_light(self):
        self.open("""
            slab{ color = { 0.5, 0.5, 0.5 }, unlit = true }
            front = slab({ image = "a.png", unlit = true, nearest = true }, { 0, 0, 1 }, 3).material
        """, {"a.png": image([(160, 0, 0, 102), (160, 0, 0, 255)])})
        grey, red = linear(127.5), linear(160)
        for blend, left, right in (("opaque", (red, 0, 0), (red, 0, 0)), ("mask", [grey] * 3, (red, 0, 0)),
                                   ("alpha", (0.4 * red + 0.6 * grey, 0.6 * grey, 0.6 * grey), (red, 0, 0)),
                                   ("additive", (0.4 * red + grey, grey, grey), (red + grey, grey, grey))):
            picture = self.picture(f"front.blend = '{blend}'")
            self.assert_light(picture[LEFT], left, note=blend)
            self.assert_light(picture[RIGHT], right, note=blend)

    def test_an_image_stands_upright_on_each_kind_of_shape(self):
        red, green, blue, white = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
        self.open("""
            paint = sinew.material{ image = "a.png", unlit = true, nearest = true }
            function sinew.draw() gfx.shape(SHAPE, { 0, 0, 0 }, TURN, { material = paint }) end
        """, {"a.png": image([red, green], [blue, white])})
        for shape in "box(2, 2, 2)", "sphere(1)", "cylinder(1, 2)", "box(2, 2, 2); TURN = { 0, 1, 0, 1 }":
            picture = self.picture(f"SHAPE = physics.{shape}")
            self.assertEqual([picture[x, y] for y in (24, 40) for x in (24, 40)], [red, green, blue, white], shape)

    def test_a_material_goes_on_a_character_a_named_mesh_or_a_mesh_of_a_definition(self):
        self.open("""
            function flat(color) return sinew.material{ color = color, unlit = true } end
            local function panel(name, x, material)
              return { name = name, material = material, joint = "root", triangles = { { 1, 2, 3 } },
                       positions = { { x - 1, -1, 0 }, { x + 1, -1, 0 }, { x, 2, 0 } } }
            end
            own = flat("#00f")
            model = sinew.model{ joints = { { name = "root" } }, meshes = { panel("left", -1, own), panel("right", 1) } }
            thing = sinew.character{ model = model, controller = false }
        """)
        black, red, green, blue = (0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)
        for line, left, right in (
                ("", blue, black), ("thing.material = flat('#f00')", red, red),
                ("thing.material = { right = flat('#0f0') }", blue, green),
                ("thing.material = { flat('#f00'), left = flat('#0f0') }", green, red),
                ("thing.material.left:destroy()", black, red),
                ("thing:destroy(); physics.body{ shape = physics.sphere(1), model = model, material = { right = own } }", blue, blue)):
            picture = self.picture(line)
            self.assertEqual((picture[LEFT], picture[RIGHT]), (left, right), line)

    def test_a_material_with_no_colour_keeps_the_meshs_own(self):
        gltf = square([image([(200, 100, 0)])], name="Paint", pbrMetallicRoughness={"baseColorTexture": {"index": 0}})
        self.open(SHOW_FILE + 'FILE, MATERIAL = "a.glb", { Paint = sinew.material{ unlit = true, emission = "#00f" } }',
                  {"a.glb": gltf.binary()})
        self.assertEqual(self.picture()[MIDDLE], (200, 100, 255))

    def test_a_save_edits_in_place_and_a_rewind_undoes_it(self):
        self.open("""
            paint = sinew.material{ name = "paint", color = "#f00", unlit = true, uniforms = { a = 1 } }
            lamp = sinew.light{ name = "lamp", position = { 0, 0, 1 }, range = 3 }
            sparks = sinew.particles{ name = "sparks", rate = 60, position = { 0, 0, -9 } }
            function sinew.draw() gfx.shape(physics.box(1, 1, 1), { 0, 0, 0 }, nil, { material = paint }) end
        """)
        self.game.do(":step 10", "was = { paint, lamp, sparks }; lamp.intensity = 3")
        for old, new in ("#f00", "#0f0"), (", uniforms = { a = 1 }", ""), (", range = 3", ""), ("rate = 60", "rate = 30"):
            self.assertEqual(self.game.save(old, new), "")
        self.assertEqual(self.game.value("was[1] == paint, was[2] == lamp, was[3] == sparks"), "true true true")
        self.assertEqual(self.game.value("paint.uniforms.a, lamp.range, lamp.intensity, sparks.rate, sparks.count"),
                         "nil nil 3.0 30.0 10")
        self.game.do(":step 5", "paint.color = '#00f'", ":step 5")
        self.assertEqual(self.picture()[MIDDLE], (0, 0, 255))
        self.game.do(":rewind 8")
        self.assertEqual(self.picture()[MIDDLE], (0, 255, 0))


# Its names are those that the engine's own shaders use.
SURFACE = """\
uniform vec3 color;
uniform float eye, unset;
uniform sampler2D base_image;
struct Light { float eye; };
#define HALF(x) tone_map(x)
float tone_map(float x) { return Light(x).eye / 2.0; }
void surface(inout Surface s) {
  s.color.rgb = color * HALF(eye) + unset;
  s.emission = vec3(0.0, time, texture(base_image, s.uv).b);
}
"""


class Shaders(StudioTest):
    def open_surface(self, text, options=""):
        self.open(f'paint = slab({{ unlit = true, color = "#fff", shader = "a.glsl", {options} }}, nil, 2).material',
                  {"a.glsl": text, "a.png": image([(0, 0, 51)])})

    def test_a_surface_shader_gets_its_uniforms_and_the_time(self):
        self.open_surface(SURFACE, 'uniforms = { color = "#c00", eye = 1, base_image = "a.png" }')
        self.game.do(":step 30")
        self.assert_light(self.picture()[MIDDLE], (linear(0xcc) / 2, 0.5, 0.2))
        self.assert_light(self.picture("paint.uniforms.color = { 0.5, 0, 0 }")[MIDDLE], (0.25, 0.5, 0.2))
        self.picture("paint.uniforms.eyes = 1", says=r'\Asinew: a.glsl has no uniform "eyes" \(did you mean "eye"\?\)\Z')
        self.picture("paint.uniforms.eye = { 1, 2 }", says=r'\Asinew: a.glsl: the uniform "eye" needs a number')
        self.picture()

    def check_saves(self):
        self.open_surface("// é\nvoid surface(inout Surface s) {\n  s.color.rgb = vec3(1.0, 0.0, 0.0);\n}\n")
        self.assertEqual(self.picture()[MIDDLE], (255, 0, 0))
        for old, new, says, color in (
                ("1.0, 0.0", "0.0, 1.0", "", (0, 255, 0)),
                ("0.0, 1.0", "0.0, wrong", r"\Asinew: a.glsl:3: .*wrong.*\Z", (0, 255, 0)),
                ("wrong", "0.0; 1.0", r"\Asinew: a.glsl:3: .*syntax error.*\Z", (0, 255, 0)),
                (None, "void surfce(inout Surface s) {}", r"\Asinew: a.glsl: it must define `void surface", (0, 255, 0)),
                (None, "void surface(Surface s, int i) {}", r"\Asinew: a.glsl: it must define `void surface", (0, 255, 0)),
                (None, "void surface(inout Surface s) { s.color.rg *= 0.0; }", "", (0, 0, 255))):
            self.game.save(old, new, "a.glsl")
            self.assertEqual(self.picture(says=says)[MIDDLE], color, new)
            self.picture()

    def test_a_save_reloads_it_and_an_error_names_its_line_and_keeps_the_last_good_one(self):
        self.check_saves()

    def test_saves_are_the_same_on_opengl_es(self):
        self.environment.update(OPENGL_ES)
        self.check_saves()

    def test_the_manuals_shaders_compile_on_opengl_es(self):
        blocks = re.findall(r"```glsl\n(// (\S+), for (.*?)\n.*?)```", (SOURCE / "docs/lighting.md").read_text(), re.DOTALL)
        self.environment.update(OPENGL_ES)
        self.open("wall = slab()\ngfx.environment{ ambient = 1 }", {name: text for text, name, _ in blocks})
        self.assertEqual(len(blocks), 2)
        for _, _, use in blocks:
            before = self.picture()[10, 10]
            self.assertNotEqual(self.picture(f"wall.material = {use} or wall.material")[10, 10], before)

    def test_one_that_never_compiled_leaves_the_plain_material(self):
        self.open_surface("\n\nnonsense")
        self.assertEqual(self.picture(says=r"\Asinew: a.glsl:\d: .*\Z")[MIDDLE], (255, 255, 255))

    def test_displacing_and_discarding_shape_the_mesh_and_its_shadow(self):
        self.open("""
            slab{ color = "#fff", roughness = 1 }
            sinew.light{ position = { 0, 0, 2 }, radius = 0 }
            slab({ color = "#f00", unlit = true, shader = "a.glsl" }, { 0, 0, 1 }, 0.4)
        """, {"a.glsl": """
            vec3 displace(vec3 position, vec3 normal, vec2 uv) { return position + vec3(0.8, 0.0, 0.0); }
            void surface(inout Surface s) {
              if (s.local_position.y < 0.0) discard; else s.roughness = fwidth(s.uv.x) + gl_FragCoord.z;
            }
        """})
        picture = self.picture()
        self.assertEqual((picture[pixel_of(0.8, 0.1, 1)], picture[pixel_of(1.7, 0.2)]), ((255, 0, 0), (0, 0, 0)))
        for clear in MIDDLE, pixel_of(0.8, -0.1, 1), pixel_of(1.7, -0.2):
            self.assertGreater(picture[clear][1], 100)

    def test_an_effect_reads_the_picture_and_its_depth_and_leaves_2d_alone(self):
        self.environment.update(OPENGL_ES)
        self.open("""
            slab({ color = "#c00", unlit = true }, { 0, 0.75, 0.99 }, 3, 1.5)
            gfx.environment{ effect = "a.glsl", uniforms = { tint = "#003" } }
            function sinew.draw() gfx.rect(0, 0, 4, 4, { color = "#0f0" }) end
        """, {"a.glsl": """
            uniform vec3 tint;
            vec3 effect(vec2 uv) {
              uv.y = 1.0 - uv.y;
              return vec3(scene(uv).r, min(scene_depth(uv) / 15.0, 0.4), 0.0) + tint;
            }
        """})
        picture = self.picture()
        self.assertEqual((picture[32, 50], picture[32, 14], picture[1, 1]), ((0xcc, 51, 0x33), (0, 102, 0x33), (0, 255, 0)))
        self.game.save("scene(uv).r", "scene(uv).w", "a.glsl")
        self.assertEqual(self.picture(says=r"\Asinew: a.glsl:4: ")[32, 50], (0xcc, 51, 0x33))
        self.assertEqual(self.picture("gfx.environment{ effect = false }")[32, 14], (0xcc, 0, 0))


if __name__ == "__main__":
    main()
