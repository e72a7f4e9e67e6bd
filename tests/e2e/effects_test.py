"""Particles, billboards and trails."""

import math

from studio import MIDDLE, OPENGL_ES, StudioTest, image, linear, pixel_of
from support import main

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
FILES = {"white.png": image([WHITE]), "four.png": image([RED, GREEN], [BLUE, WHITE])}


def covered(picture):
    return picture.find(lambda *pixel: max(pixel) > 187)  # half the light of white


def middle_of(points):
    return [sum(axis) / len(points) for axis in zip(*points)]


def all_of(picture):
    return [picture[x, y] for x in range(picture.width) for y in range(picture.height)]


class Particles(StudioTest):
    def test_a_particle_flies_as_gravity_and_drag_say_and_changes_over_its_life(self):
        self.open("""
            sparks = sinew.particles{ position = { -1.5, 0, 0 }, direction = { 3, 4, 0 }, spread = 0, speed = 5, lifetime = 1.6,
              gravity = { 0, -9, 0 }, size = 0.25, end_size = 0.75, color = "#f00", end_color = "#0f0", image = "white.png" }
        """, FILES)
        for drag in 0, 0.05, 2:
            self.game.do(f"sparks.drag = {drag}; sparks:burst(1); sparks.speed = 0", ":step 48")
            position, velocity = [-1.5, 0], [3, 4]
            for _ in range(8000):
                velocity = [v + (a - drag * v) * 1e-4 for v, a in zip(velocity, (0, -9))]
                position = [p + v * 1e-4 for p, v in zip(position, velocity)]
            picture = self.picture()
            seen = picture.find(lambda r, g, b: r > 135)
            self.assertLess(math.dist(middle_of(seen), pixel_of(*position)), 0.75, drag)
            self.assertAlmostEqual(math.sqrt(len(seen)), 0.5 / 4 * 65, delta=1)
            self.assert_light(picture[pixel_of(*position)], (0.5, 0.5, 0))
            self.game.do("sparks.speed = 5", ":step 50")
            self.assertEqual(covered(self.picture()), [])

    def test_a_rewind_shows_them_as_they_were_and_no_hash_holds_them(self):
        self.open("""
            ball = physics.body{ shape = physics.sphere(0.1), velocity = { 1, 3, 0 }, visible = false }
            smoke = sinew.particles{ parent = ball, rate = 300, lifetime = { 0.2, 0.6 }, size = 0.3, spin = { -3, 3 },
                                     radius = 0.2, image = "four.png" }
            function sinew.update() if sinew.tick() % 10 == 0 and smoke.alive then smoke:burst(20) end end
        """, FILES)
        self.game.do(":step 25")
        before = all_of(self.picture())
        self.game.do(":step 45")
        later, world = all_of(self.picture()), self.game.value("sinew.hash()")
        self.game.do(":rewind 45")
        self.assertEqual(all_of(self.picture()), before)
        self.assertGreater(sum(a != b for a, b in zip(before, later)), 300)
        self.game.do("smoke:destroy()", ":step 45")
        self.assertEqual((self.game.value("sinew.hash()"), set(all_of(self.picture()))), (world, {BLACK}))

    def test_they_are_mixed_from_far_to_near_with_what_is_see_through_and_hidden_by_what_is_not(self):
        self.environment.update(OPENGL_ES)
        self.open("""
            local dust = sinew.particles{ speed = 0, size = 2, image = "white.png" }
            for _, puff in ipairs{ { "#ff000080", 0.5 }, { "#00ff0080", -0.5 }, { "#00000080", 0 } } do
              dust.color = puff[1]
              dust:burst(1, { 0, 0, puff[2] })
            end
            slab({ color = "#0000ff80", unlit = true }, { 0, 0, 1 }, 1)
            slab({ color = "#fff", unlit = true }, { 0.25, 0, 2 }, 0.2)
            sinew.particles{ speed = 0, size = 0.5, image = "white.png", color = "#f00", brightness = 0.25,
                             blend = "additive", position = { -1, 1, 1 } }:burst(3)
        """, FILES)
        picture, share = self.picture(), 128 / 255
        self.assert_light(picture[MIDDLE], (share * (1 - share), share * (1 - share) ** 3, share))
        self.assertEqual(picture[pixel_of(0.25, 0, 2)], WHITE)
        self.assert_light(picture[pixel_of(-1.1, 1.1, 1)], (0.75, 0, 0))

    def test_a_large_pane_covers_what_is_behind_it_and_no_more_wherever_its_middle_is(self):
        self.open("""
            water = slab({ color = "#0000ff80", unlit = true }, { 0, 0, 0 }, 60)
            local dust = sinew.particles{ speed = 0, size = 0.5, image = "white.png", color = "#f00" }
            for x, z in pairs{ [-1] = 0.5, [1] = -0.5 } do
              dust:burst(1, { x, 1, z })
              slab({ color = "#ff0000fe", unlit = true }, { x, 0, z }, 0.5)
            end
            function sinew.draw()
              for x, z in pairs{ [-1] = 0.5, [1] = -0.5 } do
                gfx.billboard("white.png", { x, -1, z }, { size = 0.5, color = "#f00" })
              end
            end
        """, FILES)
        share = 128 / 255
        for change in "", "water.position = { 20, 0, 0 }", "camera.orthographic = 4":
            picture = self.picture(change)
            for y in -1, 0, 1:
                self.assert_light(picture[pixel_of(-1, y, 0.5)], (1, 0, 0 if y else share / 255), note=(change, y))
                self.assert_light(picture[pixel_of(1, y, -0.5)], (1 - share, 0, share), note=(change, y))

    def test_a_streak_trails_behind_and_frames_run_through_the_image(self):
        self.open("""
            sinew.particles{ position = { 0, 1, 0 }, direction = { 1, 0, 0 }, spread = 0, speed = 2, stretch = 0.5, size = 0.5,
                             image = "white.png", end_color = "#fff" }:burst(1)
            sinew.particles{ position = { 0, -1, 0 }, speed = 0, size = 0.5, image = "four.png", frames = { 2, 2 },
                             nearest = true, end_color = "#fff" }:burst(1)
        """, FILES)
        self.game.do(":step 36")
        picture = self.picture()
        xs = [x for x, y in covered(picture) if y < 32]
        self.assertAlmostEqual(min(xs), pixel_of(1.2 - 1.25, 0)[0], delta=1.5)
        self.assertAlmostEqual(max(xs), pixel_of(1.2 + 0.25, 0)[0], delta=1.5)
        self.assertEqual(picture[pixel_of(0, -1)], BLUE)

    def test_lit_ones_are_dark_without_a_light(self):
        self.open('sinew.particles{ speed = 0, size = 0.3, lit = true }:burst(1)')
        self.assertEqual(self.picture()[MIDDLE], BLACK)
        picture = self.picture("lamp = sinew.light{ position = { 0, 2, 0 }, intensity = 8 * math.pi, range = 100 }")
        self.assert_light(picture[MIDDLE], [8 / 4 / 4] * 3)

    def test_too_many_at_once_give_one_warning(self):
        self.open("sparks = sinew.particles{}")
        said = self.game.do("for _ = 1, 4 do sparks:burst(100000) end")
        self.assertRegex(said, r"\Asinew: warning: there are too many particles: the limit is 250000 at once.*\Z")
        self.assertEqual(self.game.value("sparks.count"), "250000")
        self.game.do(":step 61", "sparks:burst(250000)")
        self.assertEqual(self.game.value("sparks.count"), "250000")


class InDraw(StudioTest):
    def test_a_billboard_faces_the_camera_from_any_side_and_is_hidden_by_walls(self):
        self.open("""
            STYLE = { size = 2, nearest = true }
            function sinew.draw() gfx.billboard("four.png", { 0, 0, 0 }, STYLE) end
        """, FILES)

        def quarters(line):
            picture = self.picture(line)
            return [picture[x, y] for y in (24, 40) for x in (24, 40)], round(len(covered(picture)) / (65 / 4) ** 2)

        for eye in "4, 0, 0", "0, 3.2, -2.4", "0, 0, 4":
            self.assertEqual(quarters(f"camera.position = {{ {eye} }}"), ([RED, GREEN, BLUE, WHITE], 4))
        self.assertEqual(quarters("STYLE.rotation = math.pi / 2"), ([BLUE, RED, WHITE, GREEN], 4))
        self.assertEqual(quarters("STYLE = { source = { 0, 1, 2, 1 }, width = 2, nearest = true }")[1], 2)
        self.assertEqual(quarters("wall = slab(nil, { -1, 0, 1 }, 2)")[1], 1)
        self.assertEqual(quarters("STYLE.upright = true; camera.position = { 0, 4, 0.01 }")[1], 0)

    def test_a_trail_narrows_and_fades_by_its_length(self):
        self.open("""
            POINTS = { { -2, 0, 0 }, { -1.8, 0, 0 }, { -1.8, 0, 0 }, { 2, 0, 0 } }
            function sinew.draw() gfx.trail(POINTS, { width = 2, end_width = 0, color = "#c00", image = IMAGE }) end
        """, FILES)
        picture = self.picture("IMAGE = 'white.png'")
        self.assert_light(picture[MIDDLE], (linear(0xcc) / 2, 0, 0))
        self.assertAlmostEqual(sum(picture[32, y][0] > 100 for y in range(65)), 65 / 4, delta=1.5)
        picture = self.picture("IMAGE = nil")
        self.assertTrue(picture[32, 32][0] > picture[32, 38][0] > 0)
        self.assertEqual(set(all_of(self.picture("POINTS = { { 0, 0, 0 } }"))), {BLACK})


if __name__ == "__main__":
    main()
