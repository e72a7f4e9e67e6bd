"""A dark, tiny scene for checking pixels, and the formulas of the glTF 2.0 specification to check them against."""

import math
import textwrap

from gltf import Gltf, unit
from live_game import LiveTest
from pictures import Picture, encode_png

SIZE, EYE = 65, (0, 0, 4)
MIDDLE = (SIZE // 2, SIZE // 2)

# The picture shows the plane z = 0 from -2 to 2.
PRELUDE = """\
physics, gfx, camera = sinew.physics, sinew.gfx, sinew.camera
sinew.config{ width = 65, height = 65 }
camera.position, camera.target, camera.fov = { 0, 0, 4 }, { 0, 0, 0 }, 2 * math.atan(0.5)
gfx.environment{ sun_strength = 0, ambient = 0, sky_color = "#000", horizon_color = "#000", fog_distance = 0,
                 shadows = false, tone_mapping = "none" }
function slab(material, position, width, height, depth)
  return physics.body{ type = "static", shape = physics.box(width or 4, height or width or 4, depth or 0.02),
                       position = position or { 0, 0, -0.01 }, material = material and sinew.material(material) }
end
"""
OPENGL_ES = dict(MESA_GL_VERSION_OVERRIDE="2.1", MESA_GLES_VERSION_OVERRIDE="3.0")


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def minus(a, b):
    return [p - q for p, q in zip(a, b)]


def linear(level):
    level /= 255
    return level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4


def shown(light):
    return [255 * (12.92 * part if part <= 0.0031308 else 1.055 * min(part, 1) ** (1 / 2.4) - 0.055) for part in light]


def point_of(pixel):
    return (4 * (pixel[0] + 0.5) / SIZE - 2, 2 - 4 * (pixel[1] + 0.5) / SIZE, 0)


def pixel_of(x, y, z=0):
    zoom = EYE[2] / (EYE[2] - z)
    return ((x * zoom + 2) / 4 * SIZE, (2 - y * zoom) / 4 * SIZE)


def brdf(color, metallic, roughness, n, v, light):
    """Appendix B, times the cosine of the light's angle."""
    h, a2 = unit([p + q for p, q in zip(v, light)]), roughness**4
    nl, nv, nh = max(dot(n, light), 0), abs(dot(n, v)), max(dot(n, h), 0)
    distribution = a2 / (math.pi * (nh * nh * (a2 - 1) + 1) ** 2)
    visibility = 1 / (nl + math.sqrt(a2 + (1 - a2) * nl * nl)) / (nv + math.sqrt(a2 + (1 - a2) * nv * nv))
    specular, schlick = distribution * visibility, (1 - abs(dot(v, h))) ** 5
    fresnel = 0.04 + 0.96 * schlick
    return [nl * ((1 - metallic) * ((1 - fresnel) * part / math.pi + fresnel * specular)
                  + metallic * specular * (part + (1 - part) * schlick)) for part in color]


def lit_by(point, position, intensity, reach=math.inf, color=(1, 1, 1), metallic=0, roughness=1, normal=(0, 0, 1)):
    """A point light, as KHR_lights_punctual has it, on a surface that the eye sees."""
    distance = math.dist(point, position)
    irradiance = intensity * max(1 - (distance / reach) ** 4, 0) / distance**2
    return [irradiance * part for part in brdf(color, metallic, roughness, normal, unit(minus(EYE, point)),
                                               unit(minus(position, point)))]


class StudioTest(LiveTest):
    def open(self, script, files=None):
        self.environment.update(LIBGL_ALWAYS_SOFTWARE="1", MESA_DEBUG="1")
        self.game = self.play({"main.lua": PRELUDE + textwrap.dedent(script), **(files or {})}, "--threads", 1)

    def picture(self, *lines, says=""):
        said = self.game.do(*lines, ":screenshot shot.png").splitlines()
        said = "\n".join(line for line in said if "shot.png" not in line and not line.startswith("sinew: tick"))
        self.assertRegex(said, says or r"\A\Z")
        return Picture(self.folder / "shot.png")

    def assert_light(self, actual, light, tolerance=2, note=""):
        expected = shown(light)
        self.assertLessEqual(max(abs(a - b) for a, b in zip(actual, expected)), tolerance, f"{actual} {expected} {note}")


def image(*rows):
    return encode_png([[(*pixel, 255)[:4] for pixel in row] for row in rows])


def square(images=(), attributes=None, **material):
    """A glTF that fills the picture, with a texture for each image. Its coordinates run from the top left."""
    gltf = Gltf()
    for content in images:
        gltf.add("textures", source=gltf.add("images", bufferView=gltf.view(content), mimeType="image/png"),
                 sampler=gltf.add("samplers", magFilter=9728))
    rows = {"NORMAL": [(0, 0, 1)] * 4, "TEXCOORD_0": [(0, 1), (1, 1), (0, 0), (1, 0)], **(attributes or {})}
    mesh = gltf.mesh([(-2, -2, 0), (2, -2, 0), (-2, 2, 0), (2, 2, 0)],
                     {name: gltf.accessor(values) for name, values in rows.items()},
                     mode=5, material=gltf.add("materials", **material))
    gltf.add("nodes", mesh=mesh, name="Square")
    return gltf
